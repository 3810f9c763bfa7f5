#!/usr/bin/env bash
# hsakmt sim: its options, and how it starts a program.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

test_passes_on_status_arguments_and_input() {
	exits 42 "$HSAKMT" sim -- sh -c 'exit 42'
	exits 0 "$HSAKMT" sim printf '%s|' --help "two words" ""
	same "$(cat out)" "--help|two words||"
	same "$(echo typed | "$HSAKMT" sim cat)" typed
	exits 127 "$HSAKMT" sim -- no-such-program
	has err no-such-program
	exits 126 "$HSAKMT" sim -- "$PWD"
	exits 137 "$HSAKMT" sim -- sh -c 'kill -KILL $$'
}

# eventually COMMAND...
eventually() {
	local tries
	for ((tries = 0; tries < 400; tries++)); do
		! "$@" || return 0
		sleep 0.05
	done
	fail "'$*' never held"
}

is_empty() {
	[ -z "$(ls "$1")" ]
}

# What a program can learn of how it was started.
inheritance() {
	# shellcheck disable=SC2016
	env --ignore-signal=CHLD,HUP --block-signal=USR1 "$@" \
		sh -c 'echo $PPID; read -r children <"/proc/$$/task/$$/children"; echo "$children"' >>"$1.log"
	env --ignore-signal=CHLD,HUP --block-signal=USR1 "$@" grep '^Sig[BI]' /proc/self/status >>"$1.log"
}

test_the_program_starts_as_under_env() {
	ln -s "$HSAKMT" hsakmt
	inheritance env
	inheritance ./hsakmt sim
	diff env.log hsakmt.log
}

test_signals_reach_the_program_and_nothing_is_left() {
	local signal status pid
	mkdir tmp
	mkfifo started
	for signal in TERM PIPE ALRM KILL RTMIN; do
		TMPDIR=$PWD/tmp "$HSAKMT" sim -- sh -c 'echo $$ >started; exec sleep 60' &
		read -r pid <started
		same "$pid" $!
		! is_empty tmp || fail "the machine is not in TMPDIR"
		kill -s "$signal" $!
		wait $! 2>/dev/null || status=$?
		same "$(kill -l "$status")" "$signal"
		eventually is_empty tmp
	done
	TMPDIR=$PWD/tmp exits 125 on nothing true
	eventually is_empty tmp
}

is_being_built() {
	compgen -G "tmp/*/sys" >/dev/null
}

test_an_interrupt_while_building_starts_nothing() {
	local status=0
	mkdir tmp
	mkfifo slow.so # holds the command at its last step
	TMPDIR=$PWD/tmp env --default-signal=INT "$HSAKMT" sim --thunk slow.so touch started &
	eventually is_being_built
	kill -INT $!
	wait $! || status=$?
	same "$status" 130
	eventually is_empty tmp
	[ ! -e started ] || fail "the program started"
}

test_a_child_that_outlives_the_program_keeps_the_machine() {
	mkdir tmp
	mkfifo go
	# shellcheck disable=SC2016
	TMPDIR=$PWD/tmp on gfx90a sh -c '(read -r _ <go; "$0" doctor >report; touch over) &' "$HSAKMT"
	TMPDIR=$PWD/tmp on gfx90a sleep 0.2
	echo >go
	eventually test -e over
	has report "1 GPU works."
	eventually is_empty tmp
}

test_a_child_that_closes_its_descriptors_keeps_the_machine() {
	mkdir tmp
	mkfifo go
	"$CC" -D_GNU_SOURCE -xc - -o daemon <<-'END'
		#include <unistd.h>
		int main(int argc, char **argv)
		{
			closefrom(3);
			return fork() ? 0 : execvp(argv[1], argv + 1);
		}
	END
	TMPDIR=$PWD/tmp on gfx90a ./daemon sh -c 'read -r _ <go; ls /dev/dri >seen; touch over'
	TMPDIR=$PWD/tmp on gfx90a sleep 0.2
	echo >go
	eventually test -e over
	has seen renderD128
	eventually is_empty tmp
}

test_a_later_run_removes_what_a_crash_left() {
	mkdir -p tmp/hsakmt-sim.{stale,foreign}/sys
	touch tmp/hsakmt-sim.stale/in-use
	TMPDIR=$PWD/tmp on gfx90a true
	eventually test ! -e tmp/hsakmt-sim.stale
	rm -r tmp/hsakmt-sim.foreign
	eventually is_empty tmp
}

test_mistakes_are_named() {
	refuses "name a program"
	refuses "--machine needs a value" --machine
	refuses "'gfx90b'; the machines are gfx90a, " --machine gfx90b true
	refuses "name is empty" --machine "" true
	refuses "./absent: No such file" --machine ./absent true
	refuses "neither a machine directory" --machine . true
	refuses "'1.12'; choose 1.11, 1.17, 1.23 or dkms" --driver 1.12 true
	refuses "--seed needs a whole number" --seed -1 true
	refuses "--seed needs a whole number" --seed "" true
	refuses "not '18446744073709551616'" --seed 18446744073709551616 true
	refuses "absent.so: No such file" --thunk absent.so true
	refuses "is not a shared library" --thunk . true
	seq 100 >text.so
	refuses "text.so is not a shared library" --thunk text.so true
}

test_names_as_people_type_them() {
	exits 0 "$HSAKMT" sim --machine=$' GFX1100\r' --driver "DKMS " "$HSAKMT" topology --json
	query '.nodes[1].gpu.target' '"gfx1100"'
}

test_the_seed_reaches_the_program() {
	same "$("$HSAKMT" sim --seed " 18446744073709551615" printenv HSAKMT_SIM_SEED)" 18446744073709551615
}

test_thunk_wins_over_an_rpath() {
	local which
	for which in linked "cho sen"; do
		mkdir "$which"
		echo "const char *which(void) { return \"$which\"; }" |
			"$CC" -shared -fPIC -xc - -Wl,-soname,libhsakmt.so.1 -o "$which/libhsakmt.so.1"
	done
	echo 'int puts(const char *); const char *which(void); int main(void) { puts(which()); }' |
		"$CC" -xc - -xnone linked/libhsakmt.so.1 -Wl,--disable-new-dtags,-rpath,"$PWD/linked"
	same "$(./a.out)" linked
	same "$("$HSAKMT" sim --thunk "cho sen/libhsakmt.so.1" ./a.out)" "cho sen"
}

run_tests
