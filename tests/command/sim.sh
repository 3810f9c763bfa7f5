#!/usr/bin/env bash
# hsakmt sim, and the machines that it builds.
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

test_a_later_run_removes_what_a_crash_left() {
	mkdir -p tmp/hsakmt-sim.{stale,foreign}/sys
	touch tmp/hsakmt-sim.stale/in-use
	TMPDIR=$PWD/tmp on gfx90a true
	eventually test ! -e tmp/hsakmt-sim.stale
	rm -r tmp/hsakmt-sim.foreign
	eventually is_empty tmp
}

refuses() {
	exits 125 "$HSAKMT" sim "${@:2}"
	has err "$1"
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

property() {
	"$HSAKMT" sim --machine "$1" --driver "$2" -- sed -n "s/^$4 //p" "/$topology/nodes/$3/properties"
}

test_save_areas_are_those_of_real_kernels() {
	same "$(property gfx950 1.17 1 cwsr_size)" 22687744
	same "$(property gfx1151 1.17 1 cwsr_size)" 19185664
	same "$(property gfx1201 dkms 1 cwsr_size)" 30699520
	same "$(property gfx1201 dkms 1 ctl_stack_size)" 28672
}

test_each_driver_shows_its_own_properties() {
	same "$(property gfx90a 1.11 1 cwsr_size)$(property gfx90a 1.11 1 num_xcc)" ""
	same "$(property gfx90a 1.17 1 capability2)" ""
	same "$(property gfx90a dkms 1 capability2)" 0
	same "$(property carrizo 1.11 0 simd_count)" 32
	same "$(property carrizo 1.17 0 simd_count)" 0
}

bare_tree() {
	editable gfx90a-x2 whole
	mv "whole/$topology" "bare tree"
}

test_a_bare_tree_gets_a_host() {
	bare_tree
	sed -i 's/^cpu_cores_count .*/cpu_cores_count 7/' "bare tree/nodes/0/properties"
	exits 0 on "bare tree/" "$HSAKMT" topology --json
	query '[.nodes[] | .cpus, .gpu.target]' '[7,null,0,"gfx90a",0,"gfx90a"]'
	query '.nodes[0].caches | map(.count)' '[7,7,7,1]'
	same "$(on "bare tree" grep -c ^processor /proc/cpuinfo)" 7
	exits 0 on "bare tree" "$HSAKMT" doctor
}

test_a_tree_from_an_old_kernel() {
	editable gfx900 whole 1.11
	sed -i '/^gfx_target_version/d; /^num_/d; /^p2p/d' "whole/$topology"/nodes/*/properties
	exits 0 on "whole/$topology" "$HSAKMT" capture capture
	lacks "capture/$topology" num_sdma
	exits 0 on capture "$HSAKMT" doctor
}

test_a_tree_that_went_through_windows() {
	bare_tree
	on "bare tree" "$HSAKMT" topology --json >clean
	find "bare tree" -type f -exec sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' {} +
	find "bare tree" -type d -empty -delete
	touch "bare tree/nodes/Thumbs.db"
	exits 0 on "bare tree" "$HSAKMT" topology --json
	cmp clean out
}

# damaged MESSAGE COMMAND...
damaged() {
	rm -rf tree
	cp -R "bare tree" tree
	(cd tree && "${@:2}")
	refuses "$1" --machine tree true
}

test_an_incomplete_tree_is_explained() {
	bare_tree
	damaged "tree/generation_id: No such file" rm generation_id
	damaged "tree/nodes/1/properties: No such file" rm -r nodes/1
	damaged "tree/nodes/2/gpu_id is empty" truncate -s 0 nodes/2/gpu_id
	damaged "tree/nodes/1/caches/3/properties: No such file" rm -r nodes/1/caches/3
	damaged 'no line "max_engine_clk_ccompute NUMBER"' truncate -s 200 nodes/1/properties
	damaged 'no line "simd_count NUMBER"' sed -i 's/^simd_count .*/&x/' nodes/1/properties
	damaged "drm_render_minor is 0" sed -i 's/minor 128/minor 0/' nodes/1/properties
	damaged "the same drm_render_minor" sed -i 's/minor 129/minor 128/' nodes/2/properties
	damaged "has 0 CPUs" sed -i 's/cores_count 4/cores_count 0/' nodes/0/properties
	damaged "has 4000000 CPUs" sed -i 's/cores_count 4/&000000/' nodes/0/properties
	damaged "the limit is 256" mkdir nodes/256
}

run_tests
