#!/usr/bin/env bash
# The survey finds code wherever it lies, and names what the interpreter would refuse.
#
#   survey.sh SURVEY LLVM_PROGRAMS
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/../../command/common.sh"
survey=$1 llvm=$2

# assemble GPU INSTRUCTION...
assemble() {
	printf '%s\n' "${@:2}" | "$llvm/llvm-mc" -triple amdgcn-amd-amdhsa -mcpu "$1" -filetype obj -o "$1.o"
}

test_code_within_another_file() {
	assemble gfx900 'v_mov_b32 v0, 0x12345' s_endpgm
	assemble gfx942 s_endpgm
	{ echo odd && cat gfx900.o gfx942.o; } >library
	exits 0 "$survey" library
	has out 'gfx900: 2 instructions, 0 kinds' 'gfx942: 1 instructions, 0 kinds'
}

test_a_refusal_in_a_compressed_bundle() {
	assemble gfx90a 'v_cubeid_f32 v0, v1, v2, v3' 'v_cubeid_f32 v4, v1, v2, v3' s_endpgm
	"$llvm/clang-offload-bundler" --compress --type bc --targets hip-amdgcn-amd-amdhsa--gfx90a \
		--input gfx90a.o --output bundle
	exits 1 "$survey" bundle
	has out 'gfx90a: 3 instructions, 1 kinds' ' 2 v_cubeid_f32'
}

test_no_code_is_no_success() {
	exits 2 "$survey" "$survey"
}

run_tests
