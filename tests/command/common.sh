# shellcheck shell=bash
# For tests that are scripts. Each function named test_* runs in a subshell, in a new directory.
# HSAKMT is the command to test.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset "${!HSA_@}" HSAKMT_DEBUG_LEVEL {ROCR,HIP,CUDA}_VISIBLE_DEVICES NO_COLOR SUDO_USER

fail() {
	echo "$*" >&2
	[ ! -e out ] || tail -n 40 out err >&2
	exit 1
}

# exits STATUS COMMAND...: runs it, and keeps what it printed in the files out and err.
exits() {
	local status=0
	"${@:2}" >out 2>err || status=$?
	[ "$status" = "$1" ] || fail "'${*:2}' exited with $status, not $1"
}

# has FILE TEXT...
has() {
	local text
	for text in "${@:2}"; do
		grep -qF -- "$text" "$1" || fail "$1 lacks '$text'"
	done
}

lacks() {
	! grep -rqF -- "$2" "$1" || fail "$1 has '$2'"
}

same() {
	[ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# query FILTER EXPECTED: asks jq about the last output.
query() {
	same "$(jq -c "$1" out)" "$2"
}

# on MACHINE COMMAND...
on() {
	"$HSAKMT" sim --machine "$1" -- "${@:2}"
}

# refuses MESSAGE ARGUMENTS...: hsakmt sim says that, and starts nothing.
refuses() {
	exits 125 "$HSAKMT" sim "${@:2}"
	has err "$1"
}

# Where a machine directory keeps its topology.
export topology=sys/devices/virtual/kfd/kfd/topology

# editable MACHINE DIR [DRIVER]: copies a built-in machine, serial numbers and all.
editable() {
	# shellcheck disable=SC2016
	"$HSAKMT" sim --machine "$1" --driver "${3:-1.17}" -- sh -c 'cp -R "$HSAKMT_SIM_ROOT" "$0"' "$2"
}

bare_tree() {
	editable gfx90a-x2 whole
	mv "whole/$topology" "bare tree"
}

# set_property DIR NODE NAME VALUE
set_property() {
	sed -i "s/^$3 .*/$3 $4/" "$1/$topology/nodes/$2/properties"
}

run_tests() {
	local test failed=0
	for test in $(compgen -A function test_); do
		mkdir "$scratch/$test"
		# Not under "if" or "||", where bash would ignore set -e.
		(
			set -euo pipefail
			cd "$scratch/$test"
			"$test"
		)
		case $? in
		0) echo "passed: $test" ;;
		*) echo "FAILED: $test" && failed=1 ;;
		esac
	done
	return "$failed"
}
