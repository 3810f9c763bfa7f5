// SPDX-License-Identifier: MIT
/* Loads, stores and atomics of all lanes, once their addresses are known. */
#pragma once

#include "isa/core/wave.h"

/* Where each active lane's access goes. Lanes in none of the masks use plain GPU addresses. */
struct places {
	row_t address[2]; /* LDS addresses need only the first */
	row_t room;
	uint64_t in_lds;
	uint64_t cut_short; /* past their @room bytes, these read zeros and write nothing */
	uint64_t swizzled;  /* after each dword, these go on @swizzle_stride bytes later */
	unsigned int swizzle_stride;
};

/*
 * Does @inst's access. @data is the first register to load or store, or the destination of an
 * atomic. An access that faults changes no register.
 */
enum step access_memory(struct wave *wave, const struct instruction *inst, unsigned int data,
			const struct places *places);

/* The same for lanes that all use the LDS, at @addresses. */
void access_lds(struct wave *wave, const struct instruction *inst, unsigned int data,
		const uint32_t *addresses);
