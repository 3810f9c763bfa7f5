#!/usr/bin/env bash
# hsakmt sim --virtio, and hsakmt doctor in a guest.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/../command/common.sh"

# examines STATUS CAUSES [SED_SCRIPT]: runs the doctor in a guest whose render node is so changed.
examines() {
	# shellcheck disable=SC2016
	exits "$1" "$HSAKMT" sim --virtio --machine gfx90a-x2 -- sh -c \
		'sed -i "$1" "$HSAKMT_SIM_ROOT/dev/dri/renderD128" && "$0" doctor --json' "$HSAKMT" "${3:-}"
	query '[.findings[].cause // empty] | join(" ")' "\"$2\""
	same "$(cat err)" ""
}

test_guest_has_only_a_virtio_node() {
	exits 0 "$HSAKMT" sim --virtio -- sh -c 'ls /dev/dri; ! ls /dev/kfd /sys/class/kfd'
	same "$(cat out)" renderD128
}

test_host_ends_with_the_program() {
	local root
	# shellcheck disable=SC2016
	root=$("$HSAKMT" sim --virtio -- sh -c 'echo "$HSAKMT_SIM_ROOT"' 2>&1)
	for _ in {1..300}; do
		grep -qsaF -f <(echo "$root/host-socket") /proc/[0-9]*/cmdline || return 0
		sleep 0.1
	done
	fail "the host of $root still runs"
}

test_doctor_finds_the_hosts_gpus() {
	examines 0 ""
	query '[.gpus, .working_gpus]' '[2,2]'
}

test_doctor_names_a_missing_capset() {
	examines 1 "no-capset no-driver" /rocm/d
}

test_doctor_names_a_kernel_that_cannot_register() {
	examines 1 no-userptr /userptr/d
}

test_doctor_names_a_device_without_memory() {
	examines 1 "host-failed no-driver" /host_visible/d
}

run_tests
