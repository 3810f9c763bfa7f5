// SPDX-License-Identifier: MIT
/*
 * kernel.s as LLVM assembles it, which tests/command/kernel.sh checks. Like ROCr's own copy
 * kernels it uses waves of 64 everywhere. That avoids an erratum in how some gfx11 start waves
 * of 32.
 */
#include "kernel.h"

#include <stddef.h>
#include <string.h>

#define DESCRIPTOR(first_resources)                                               \
	.argument_bytes = 16, .code_offset = offsetof(struct kernel_image, code), \
	.resources = { first_resources, 0x84 }, .properties = 0x8

static const struct kernel_image gfx9 = {
	DESCRIPTOR(0x00ac0040),
	.code = { 0xc00a0100, 0x00000000, 0xd1fd0000, 0x04010c02, 0x24020082, 0xbf8cc07f,
		  0xdc508000, 0x02040001, 0xbf8c0f70, 0xd2850002, 0x00014b02, 0x2a040102,
		  0xdc708000, 0x00060201, 0xbf810000 },
};

static const struct kernel_image gfx11 = {
	DESCRIPTOR(0x60ac0000),
	.code = { 0xf4080100, 0xf8000000, 0xd6460000, 0x04010c02, 0x30020082, 0xbf89fc07,
		  0xdc520000, 0x02040001, 0xbf8903f7, 0xd72c0002, 0x00014b02, 0x3a040102,
		  0xdc6a0000, 0x00060201, 0xbfb00000 },
};

/* gfx940 and gfx941 are missing because their stores need other cache bits. */
static const struct {
	const char *target;
	const struct kernel_image *image;
} kernels[] = {
	{ "gfx900", &gfx9 },   { "gfx902", &gfx9 },   { "gfx904", &gfx9 },   { "gfx906", &gfx9 },
	{ "gfx908", &gfx9 },   { "gfx909", &gfx9 },   { "gfx90a", &gfx9 },   { "gfx90c", &gfx9 },
	{ "gfx942", &gfx9 },   { "gfx950", &gfx9 },   { "gfx1100", &gfx11 }, { "gfx1101", &gfx11 },
	{ "gfx1102", &gfx11 }, { "gfx1103", &gfx11 }, { "gfx1150", &gfx11 }, { "gfx1151", &gfx11 },
	{ "gfx1152", &gfx11 }, { "gfx1153", &gfx11 },
};

const struct kernel_image *kernel_for(const char *target)
{
	for (size_t i = 0; i < sizeof(kernels) / sizeof(*kernels); i++)
		if (!strcmp(kernels[i].target, target))
			return kernels[i].image;
	return NULL;
}
