#!/usr/bin/env bash
# hsakmt run, and the doctor's word on ROCr, with small stand-ins for each kind of ROCr. The real
# ones are in tests/clients.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"
stand_in=$(realpath "$(dirname "$0")/stand_in.c")
# It may lead to a real ROCr, which would hide the stand-ins.
unset LD_LIBRARY_PATH

# rocr KIND [CC_ARGUMENT...]: builds KIND/libhsa-runtime64.so.1, and KIND/program linked to it.
rocr() {
	mkdir -p "$1"
	"$CC" -shared -fPIC "$stand_in" "${@:2}" -Wl,-soname,libhsa-runtime64.so.1 \
		-o "$1/libhsa-runtime64.so.1"
	# shellcheck disable=SC2016
	echo 'int hsa_init(void); int main(void) { return hsa_init(); }' |
		"$CC" -xc - -xnone "$1/libhsa-runtime64.so.1" -Wl,-rpath,'$ORIGIN' -o "$1/program"
}

# One that loads the AMD library beside it, and insists on that with an RPATH.
rocr_6_1() {
	mkdir 6.1
	"$CC" -shared -fPIC "$stand_in" -DTHUNK -DONLY_THUNK -Wl,-soname,libhsakmt.so.1 -o 6.1/libhsakmt.so.1
	# shellcheck disable=SC2016
	rocr 6.1 6.1/libhsakmt.so.1 -Wl,--disable-new-dtags,-rpath,'$ORIGIN'
}

rocr_6_4() { rocr 6.4 -DTHUNK; }
rocr_7() { rocr 7 -DTHUNK -DDTIF; }
rebuilt_rocr_7() { rocr rebuilt -DDTIF "$LIBRARY" -Wl,-rpath,"${LIBRARY%/*}"; }

# Runs a command on the simulator, without the library that "hsakmt sim" preloads.
bare() {
	# shellcheck disable=SC2016
	on gfx90a sh -c 'LD_PRELOAD=$(echo "$LD_PRELOAD" | tr : "\n" | grep -v libhsakmt.so) exec "$@"' - "$@"
}

served() {
	HSAKMT_DEBUG_LEVEL=7 exits 0 bare "$HSAKMT" run -- "$@"
	has err "hsaKmtOpenKFD = SUCCESS"
	lacks out "AMD's thunk"
}

refused() {
	exits 125 bare "$HSAKMT" run -- "${@:2}"
	has err "$1"
	lacks out "AMD's thunk"
}

test_without_it_each_runs_on_amds_thunk() {
	rocr_6_1 && rocr_6_4 && rocr_7
	for release in 6.1 6.4 7; do
		exits 0 bare $release/program
		has out "AMD's thunk"
	done
}

test_a_loaded_thunk_is_replaced() {
	rocr_6_1
	served 6.1/program
	PATH=$PWD/6.1:$PATH served program
}

test_rocr_7_gets_libdtif() {
	rocr_7
	served 7/program
	has out "through libdtif"
	HSA_ENABLE_DTIF=0 served 7/program
	served sh -c 'LD_LIBRARY_PATH=/nowhere 7/program'
}

test_a_rebuilt_rocr_7_keeps_its_interrupts() {
	rebuilt_rocr_7
	served rebuilt/program
	lacks out "through libdtif"
	LD_LIBRARY_PATH=$PWD/rebuilt served sh -c rebuilt/program
	lacks out "through libdtif"
}

test_amds_thunk_is_never_used_in_silence() {
	rocr_6_4 && rocr_7
	refused "6.4/libhsa-runtime64.so.1 has AMD's thunk built in, and can load no other: rebuild" \
		6.4/program
	refused "about to use AMD's thunk: rebuild" sh -c 'exec 6.4/program'
	refused "set HSA_ENABLE_DTIF=1" env -u HSA_ENABLE_DTIF 7/program

	echo 'int hsa_init(void); int main(void) { return hsa_init(); }' >main.c
	"$CC" main.c "$stand_in" -DTHUNK -o inside
	PATH=$PWD:$PATH refused "inside was about to use AMD's thunk" inside
	"$CC" main.c "$stand_in" -DTHUNK -static -o static
	refused "linked statically" ./static
	chmod u+s 7/program
	refused "sudo hsakmt run" 7/program
}

test_it_becomes_the_program_as_env_does() {
	# shellcheck disable=SC2016
	exits 3 "$HSAKMT" run sh -c 'umask 022; echo "$$ $0" >made; exit 3' 'a b'
	has made " a b"
	same "$(stat -c %a made)" 644
	exits 127 "$HSAKMT" run -- no-such-program
	exits 126 "$HSAKMT" run -- ./made
	exits 125 "$HSAKMT" run
	has err "name a program"
}

test_it_works_from_a_directory_with_spaces() {
	rocr_7
	mkdir "my tools"
	cp -a "${HSAKMT%/*}" "${LIBRARY%/*}" "my tools"
	HSAKMT="$PWD/my tools/bin/hsakmt" HSAKMT_DEBUG_LEVEL=7 exits 0 bare "my tools/bin/hsakmt" run 7/program
	has err "hsaKmtOpenKFD = SUCCESS"
	has out "through libdtif"
}

# doctor KIND [VARIABLE=VALUE...]
doctor() {
	exits 0 bare env "LD_LIBRARY_PATH=$PWD/$1" "${@:2}" "$HSAKMT" doctor
}

test_the_doctor_says_which_thunk_rocr_uses() {
	rocr_6_1 && rocr_6_4 && rocr_7 && rebuilt_rocr_7
	doctor 6.1
	has out "6.1/libhsakmt.so.1, and not this library" "hsakmt run"
	doctor 6.1 "$HSAKMT" run
	has out "loads this library"
	doctor rebuilt
	has out "loads this library"
	doctor 7
	has out "has AMD's thunk built in" "hsakmt run"
	doctor 7 "$HSAKMT" run
	has out "uses this library" "dtif/libdtif.so"
	doctor 7 HSA_ENABLE_DTIF=1
	has out "libdtif.so, which the loader does not find"

	# Here this library is preloaded, to no effect.
	LD_LIBRARY_PATH=$PWD/6.4 exits 0 on gfx90a "$HSAKMT" doctor
	has out "has AMD's thunk built in" "rebuild it"
	lacks out "loads this library"

	rocr ours -Wl,--whole-archive "${LIBRARY%/*}/libhsakmt.a" -Wl,--no-whole-archive -ldrm \
		-ldrm_amdgpu -lnuma
	doctor ours
	has out "has a copy of this library built in"
}

run_tests
