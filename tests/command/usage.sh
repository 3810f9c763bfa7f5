#!/usr/bin/env bash
# The command line as a whole.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

source_dir=$(realpath "$(dirname "$0")/../..")

test_version() {
	exits 0 "$HSAKMT" --version
	same "$(cat out)" "hsakmt ${LIBRARY##*.so.}"
}

test_help_in_every_spelling() {
	local command
	exits 0 "$HSAKMT" --help
	has out doctor selftest topology capture sim
	for command in doctor selftest topology capture sim; do
		exits 0 "$HSAKMT" "$command" --help
		has out "Usage: hsakmt $command" "Exits with"
		same "$("$HSAKMT" help "$command")" "$(cat out)"
		same "$("$HSAKMT" "${command^^}" -h)" "$(cat out)"
	done
}

test_every_option_is_documented() {
	local command option
	for command in doctor selftest topology capture sim; do
		for option in $("$HSAKMT" "$command" --help | grep -oE -- '--[a-z]+'); do
			has "$source_dir/tools/hsakmt/hsakmt.1.in" "${option//-/\\-}"
			has "$source_dir/docs/command.md" "$option"
		done
	done
}

test_every_cause_is_documented() {
	local cause causes
	causes=$(cat "$source_dir"/tools/hsakmt/doctor*.c | tr -d '\n\t' |
		grep -oP '(\] = \{ |report_problem\([^,]+, ?)"\K[a-z-]+')
	[ "$(wc -l <<<"$causes")" -ge 20 ] || fail "the causes were not found"
	for cause in $causes; do
		has "$source_dir/docs/troubleshooting.md" "\`$cause\`"
	done
}

refuses() {
	exits 2 "$HSAKMT" "${@:2}"
	has err "$1" "Usage: hsakmt"
	same "$(cat out)" ""
}

test_mistakes_are_named() {
	refuses "choose a command"
	refuses "unknown command 'docter'" docter
	refuses "unknown option '--jsno'" doctor --jsno
	refuses "unknown option '-j'" doctor -json
	refuses "unknown option '--json=yes'" doctor --json=yes
	refuses "unexpected argument 'json'" topology json
	refuses "either --json or --dot" topology --json --dot
	refuses "unknown check 'vrma'" selftest vrma
	refuses "from 1 to 86400, not '2m'" selftest --seconds 2m
	refuses "name a directory" capture
	refuses "name a directory" capture ""
	refuses "unexpected argument 'report'" capture my report
}

test_lost_output_is_a_failure() {
	! "$HSAKMT" --help >/dev/full 2>err || fail "it succeeded"
	has err "No space left"
}

test_colour_only_on_a_terminal() {
	local doctor
	printf -v doctor '%q ' "$HSAKMT" sim -- "$HSAKMT" doctor
	export TERM=xterm SHELL=$BASH
	exits 0 script -qec "$doctor" /dev/null
	has out $'\e[32m'
	NO_COLOR=1 exits 0 script -qec "$doctor" /dev/null
	lacks out $'\e'
	exits 0 bash -c "$doctor"
	lacks out $'\e'
}

run_tests
