#!/usr/bin/env bash
# hsakmt selftest passes where all is well, and catches faults that are planted in the library.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

# passes MACHINE DRIVER SKIPPED [ARGUMENTS...]: exactly those checks are skipped.
passes() {
	exits 0 "$HSAKMT" sim --machine "$1" --driver "$2" -- "$HSAKMT" selftest --quick "${@:4}"
	same "$1: $(awk '$NF ~ /^-+$/ { print $(NF - 1) }' err | xargs)" "$1: $3"
	same "$(grep -v '^\[' err)" ""
	has out " 0 failed"
}

test_every_family_passes() {
	local machine
	for machine in gfx900 raven gfx90a gfx942 gfx950 gfx1100 gfx1151 gfx1201; do
		passes "$machine" 1.17 peers
	done
	passes gfx1250 1.23 peers
	for machine in tonga fiji; do
		passes "$machine" 1.17 "compute-queue visible-vram svm peers"
	done
	passes raven 1.11 "vram visible-vram dma-buf sharing svm peers"
	for machine in kaveri carrizo; do
		passes "$machine" 1.11 "compute-queue vram visible-vram dma-buf sharing svm peers"
	done
}

test_every_driver_passes_with_several_gpus() {
	passes gfx90a-x2 1.11 "dma-buf sharing"
	passes gfx942-x2 1.23 ""
	passes gfx90a-pcie-x2 dkms ""
	passes gfx90a-pcie-x2 1.17 peers peers
	passes mi300x-x8 1.17 "" peers
}

test_large_pages_and_no_svm() {
	HSAKMT_SIM_PAGE_SIZE=64K passes gfx90a 1.17 "" copy-queue pointers registration sharing
	HSA_USE_SVM=0 passes gfx90a 1.17 "" registration fork
}

test_a_longer_run_repeats_and_ends() {
	exits 0 on gfx90a-x2 "$HSAKMT" selftest --seconds 2 VRAM
	[ "$(awk '$1 == "vram" { print $4 }' out)" -gt 2 ] || fail "there was one round on each GPU"
	has out "2 passed, 0 failed and 0 skipped"
}

test_the_report_names_no_machine() {
	local id ids
	editable gfx90a-x2 machine
	exits 0 on machine env HSA_TOOLS_LIB=/home/private "$HSAKMT" selftest --quick events
	has out "on SIMULATED GPUs" "AMD Instinct MI210" gfx90a HSA_TOOLS_LIB
	ids=$(sed -n 's/^\(unique\|hive\)_id \([1-9]\)/\2/p' "machine/$topology"/nodes/*/properties)
	[ -n "$ids" ] || fail "the machine has no serial numbers"
	for id in $ids; do
		lacks out "$id"
		lacks out "$(printf %x "$id")"
	done
	lacks out private
}

test_no_gpu_is_a_failure() {
	exits 1 on cpu "$HSAKMT" selftest
	has err "hsakmt doctor"
}

# with_fault FAULT ARGUMENTS...: the command must fail.
with_fault() {
	# shellcheck disable=SC2016
	FAULT=$1 exits 1 on gfx90a-x2 sh -c 'ulimit -c 0; LD_PRELOAD=$FAULTS:$LD_PRELOAD exec "$0" "$@"' \
		"$HSAKMT" "${@:2}"
}

# catches FAULT CHECK MESSAGE
catches() {
	with_fault "$1" selftest --quick "$2"
	grep -q "^$2, round 1: node 1 .*$3" out || fail "$1 was not caught as '$3'"
}

test_each_check_catches_a_fault() {
	catches no-pause copy-queue "a paused queue"
	catches no-pause compute-queue "a paused queue"
	catches wrong-arithmetic compute-queue "wrong data after a kernel"
	catches no-reset events "an event that was reset"
	catches any-for-all events "both of two events"
	catches dirty-pages system-memory "after allocating paged memory: 1 of"
	catches read-only-vram vram "faulted at"
	catches leak vram "memory that was freed"
	catches detached-vram visible-vram "after the CPU wrote to visible VRAM"
	catches crash scratch "Segmentation fault"
	catches no-alignment pointers "for an alignment of"
	catches wrong-size pointers "which a query gives as"
	catches lost-offset registration "wrong data after a registration"
	catches no-queue-in-thread threads "in a second thread"
	catches wrong-import dma-buf "wrong data after importing"
	catches wrong-import sharing "wrong data after an import.*in a second process"
	catches child-inherits fork "its parent's buffer"
	catches fork-moves-pages fork "wrong data after the CPU wrote"
	catches no-attributes svm "but has none"
	catches no-peer-mapping peers "faulted at"
}

test_it_goes_on_after_a_crash_but_not_after_a_gpu_fault() {
	with_fault crash selftest --quick scratch pointers
	has out "2 passed, 2 failed"
	with_fault read-only-vram selftest --quick vram pointers
	has out "0 passed, 1 failed" "the other 3 were not run"
}

test_the_doctor_sees_a_gpu_that_copies_but_miscalculates() {
	with_fault wrong-arithmetic doctor --no-runtimes
	has out "node 1 copied" "node 1 gave wrong data after a kernel" "No GPU works"
}

run_tests
