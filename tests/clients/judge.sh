#!/usr/bin/env bash
# Each of the judge's checks can fail.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/../command/common.sh"
# shellcheck source=tests/clients/amds-thunk.sh
. "$(dirname "$0")/amds-thunk.sh"

judge=$(realpath "$(dirname "$0")/judge")
served='echo "hsakmt: hsaKmtAllocMemory = SUCCESS" >&2'

# rejects REASON [--fails] COMMAND...
rejects() {
	exits 1 "$judge" "${@:2}"
	has err "$1"
}

test_a_real_client_on_amds_thunk() {
	rejects "did not serve" "${on_amds_thunk[@]}" rocminfo
	has out gfx90a
}

test_status() {
	exits 0 "$judge" sh -c "$served"
	rejects "exited with 3" sh -c "$served; exit 3"
	rejects "simulator lacks" sh -c "$served; echo 'hsakmt-sim: this is not modelled' >&2"
	rejects "did not fail" --fails sh -c "$served; echo expect: x; echo x"
}

test_expectations() {
	exits 0 "$judge" --fails sh -c "$served; echo expect: 0x10; echo at 0x10; exit 1"
	rejects "no line matches" --fails sh -c "$served; echo expect: 0x10; echo at 0x20; exit 1"
	rejects "no line matches" sh -c "$served; echo expect: hello"
	rejects "what to expect" --fails sh -c "$served; exit 1"
	rejects "did not serve" --fails sh -c "echo expect: 0x10; echo at 0x10; exit 1"
}

run_tests
