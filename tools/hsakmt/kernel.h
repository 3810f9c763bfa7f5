// SPDX-License-Identifier: MIT
/* The small kernel that shows that a GPU computes. Its source is kernel.s. */
#pragma once

#include <stdint.h>

#define KERNEL_GROUP_SIZE 64

/* What the GPU reads: the code object's descriptor of a kernel, and then its instructions. */
struct kernel_image {
	uint32_t segment_sizes[2];
	uint32_t argument_bytes;
	uint32_t reserved;
	int64_t code_offset;
	uint32_t unused[6];
	uint32_t resources[2]; /* COMPUTE_PGM_RSRC1 and 2 */
	uint32_t properties;
	uint32_t padding[49];
	uint32_t code[15];
};

/* NULL for a target, such as "gfx1030", that it was not assembled for. */
const struct kernel_image *kernel_for(const char *target);

/* What it stores at @index, having loaded @word from there. */
static inline uint32_t kernel_result(uint32_t word, uint32_t index)
{
	return word * 37 ^ index;
}
