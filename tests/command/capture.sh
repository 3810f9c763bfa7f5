#!/usr/bin/env bash
# hsakmt capture, and replaying what it saves.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# replays MACHINE COMMAND...: the output is the same but for serial numbers.
replays() {
	rm -rf capture
	exits 0 on "$1" "$HSAKMT" capture capture
	on "$1" "${@:2}" >original || true
	on capture "${@:2}" >replayed || true
	diff <(grep -v Uuid: original) <(grep -v Uuid: replayed)
}

test_rocminfo_is_the_same_but_for_serial_numbers() {
	replays gfx90a-x2 rocminfo
	has replayed gfx90a "AMD Instinct MI210"
	has original GPU-c47d19e2a6035b10
	lacks replayed GPU-c47d19e2a6035b10
	same "$(grep -o 'GPU-[0-9a-f]\{16\}' replayed | sort -u | wc -l)" 2
	replays gfx900 rocminfo
	has replayed gfx900
	replays cpu rocminfo
	has replayed "Agent 2"
}

test_serial_numbers_are_replaced_and_hives_kept() {
	local serial serials
	editable gfx90a-x2 machine
	printf 'Serial\t\t: 10000000a3b2c1d0\n' >>machine/proc/cpuinfo
	echo "private_module 4096 0 - Live 0xffffffffc0a00000" >>machine/proc/modules
	serials=$(sed -nE 's/^(unique|hive)_id ([1-9])/\2/p' "machine/$topology"/nodes/*/properties)
	same "$(wc -l <<<"$serials")" 4
	replays machine "$HSAKMT" topology
	has replayed "XGMI 15"
	for serial in $serials a3b2c1d0 private_module; do
		lacks capture "$serial"
	done
}

test_the_driver_is_remembered() {
	local driver
	for driver in 1.11 1.17 1.23 dkms; do
		"$HSAKMT" sim --driver "$driver" "$HSAKMT" capture "$driver" >/dev/null
		same "$(on "$driver" printenv HSAKMT_SIM_DRIVER)" "$driver"
	done
	same "$("$HSAKMT" sim --machine 1.11 --driver dkms printenv HSAKMT_SIM_DRIVER)" dkms
}

test_problems_are_replayed() {
	editable gfx90a-x2 machine
	echo "open 13 /dev/kfd" >machine/denials
	replays machine "$HSAKMT" doctor
	has replayed no-permission
	echo "open 13 /dev/dri/renderD129" >machine/denials
	replays machine "$HSAKMT" doctor
	has replayed no-permission "1 GPU works"
	echo "hide 128" >machine/denials
	replays machine "$HSAKMT" doctor
	has replayed hidden-gpu "1 GPU works"
	rm -r machine/{denials,dev,sys/module,sys/devices/virtual}
	replays machine "$HSAKMT" doctor
	has replayed no-driver
}

test_a_capture_is_only_files() {
	exits 0 on gfx90a "$HSAKMT" capture "my report"
	same "$(find "my report" -type l -o -type d -empty)" ""
}

test_nothing_is_overwritten() {
	local name
	mkdir empty full
	echo precious | tee file >full/machine
	ln -s nowhere link
	for name in empty full file link; do
		exits 1 on gfx90a "$HSAKMT" capture "$name"
		has err "$name exists already"
	done
	same "$(cat file full/machine; ls empty)" $'precious\nprecious'
	exits 1 on gfx90a "$HSAKMT" capture absent/capture
	has err "cannot create absent/capture"
}

# Release 1.1.0 made these, and healthy.txt is what its "hsakmt topology" said.
test_captures_of_the_first_release_open() {
	tar -xf "$(dirname "$0")/captures-1.1.0.tar.gz"
	on healthy "$HSAKMT" topology | diff healthy.txt -
	exits 0 on healthy "$HSAKMT" doctor
	has out "2 GPUs work."
	exits 1 on denied "$HSAKMT" doctor
	has out hidden-gpu no-permission
}

test_a_denied_file_that_nothing_reads_is_no_error() {
	exits 0 on gfx90a "$HSAKMT" capture capture
	touch "capture/$topology/nodes/1/future"
	echo "read 5 /$topology/nodes/1/future" >capture/denials
	exits 0 on capture true
}

test_the_format_is_checked() {
	exits 0 on gfx90a "$HSAKMT" capture capture
	has capture/machine "format 1"
	sed -i 's/^format 1/format 2/' capture/machine
	exits 125 on capture true
	has err "has format 2"
	rm capture/machine
	exits 125 on capture true
	has err "capture/machine: No such file"
}

run_tests
