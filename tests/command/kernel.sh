#!/usr/bin/env bash
# The machine code in the command is what LLVM makes of its source.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

sources=$(realpath "$(dirname "$0")/../../tools/hsakmt")

# The linker would fill in where the code starts, and the gap before it is never read.
words() {
	od -An -v -w4 -tx4 "$1" | sed '5s/.*/ 00000100/; 17,64d'
}

assemble() {
	local target=$1 edit=/accum_offset/d
	# LLVM 19 predates these two, to which ROCr gives the copy kernels of their neighbours.
	case $target in
	gfx950) target=gfx942 ;;
	gfx1153) target=gfx1152 ;;
	esac
	case $target in
	gfx90a | gfx942) edit= ;;
	esac
	sed "$edit" "$sources/kernel.s" | "$LLVM_MC" -triple amdgcn-amd-amdhsa -mcpu="$target" \
		-mattr=+wavefrontsize64 -filetype=obj -o kernel.o
	"${LLVM_MC/llvm-mc/llvm-objcopy}" -O binary -j .text kernel.o assembled
}

test_every_target_has_its_own_encoding() {
	local target targets
	"$CC" -I"$sources" "$sources/kernel.c" -xc - -o dump <<-'END'
		#include <stdio.h>
		#include "kernel.h"
		int main(int argc, char **argv)
		{
			const struct kernel_image *image = kernel_for(argv[1]);

			fwrite(image, (char *)(&image->code + 1) - (char *)image, 1, stdout);
			return image->code_offset != 256;
		}
	END
	targets=$(grep -oP '"\Kgfx\w+(?=", &)' "$sources/kernel.c")
	[ "$(wc -l <<<"$targets")" -ge 18 ] || fail "the targets were not found"
	for target in $targets; do
		./dump "$target" >embedded
		assemble "$target"
		diff <(words embedded) <(words assembled) || fail "$target differs"
	done
}

run_tests
