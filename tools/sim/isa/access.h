// SPDX-License-Identifier: MIT
/* Loads, stores and atomics, once an instruction's format has worked out their addresses. */
#pragma once

#include "wave.h"

/* Where each active lane's access goes. Lanes in none of the three masks use plain GPU addresses.
 */
struct places {
	uint64_t address[LANES];
	uint64_t in_lds;
	uint64_t out_of_range; /* these read zeros and write nothing */
	uint64_t swizzled;     /* after each dword, these go on @swizzle_stride bytes later */
	unsigned int swizzle_stride;
};

/* A buffer resource descriptor. */
struct buffer_resource {
	uint64_t base;
	uint32_t stride;
	uint32_t records;
	uint32_t index_stride;
	bool swizzled;
	bool adds_lane;
};

struct buffer_resource wave_buffer_resource(const struct wave *wave, unsigned int reg);

enum isa_status isa_fault(struct isa_report *report, uint64_t address, unsigned int access);

/* The host address of a byte and the rest of its page, or NULL after recording the fault. */
void *isa_translate(struct isa_dispatch *dispatch, uint64_t address, unsigned int access);

/* Copies between @data and GPU memory, in the direction that @access gives. */
bool wave_copy(struct wave *wave, uint64_t address, void *data, unsigned int size,
	       unsigned int access);

/* Whether the hardware would raise a memory violation instead of trying the page table. */
bool isa_is_violation(const struct opcode *op, uint64_t address);

void wave_check_watch_points(struct wave *wave, const struct opcode *op, uint64_t address);

/* Applies an atomic opcode to the value at @host, and returns the value that was there. */
uint64_t isa_atomic(const struct opcode *op, void *host, uint64_t data, uint64_t second);

/* Does the instruction's access. An instruction that faults changes no register. */
enum step wave_access(struct wave *wave, const struct instruction *inst,
		      const struct places *places);

enum step wave_flush_cache(struct wave *wave, const struct instruction *inst);

/* The thirteen atomics of the scalar, flat and buffer formats, which number them alike. */
#define ATOMIC_ROW(prefix, name, suffix, base, size, function, kind)                    \
	{                                                                               \
		prefix name suffix, (base) + (kind), .bytes = (size), .detail = (kind), \
						     .flags = LOADS | STORES,           \
						     .execute = (function)              \
	}
#define ATOMIC_ROWS(prefix, suffix, base, size, function)                                    \
	ATOMIC_ROW(prefix, "swap", suffix, base, size, function, ATOMIC_SWAP),               \
		ATOMIC_ROW(prefix, "cmpswap", suffix, base, size, function, ATOMIC_CMPSWAP), \
		ATOMIC_ROW(prefix, "add", suffix, base, size, function, ATOMIC_ADD),         \
		ATOMIC_ROW(prefix, "sub", suffix, base, size, function, ATOMIC_SUB),         \
		ATOMIC_ROW(prefix, "smin", suffix, base, size, function, ATOMIC_SMIN),       \
		ATOMIC_ROW(prefix, "umin", suffix, base, size, function, ATOMIC_UMIN),       \
		ATOMIC_ROW(prefix, "smax", suffix, base, size, function, ATOMIC_SMAX),       \
		ATOMIC_ROW(prefix, "umax", suffix, base, size, function, ATOMIC_UMAX),       \
		ATOMIC_ROW(prefix, "and", suffix, base, size, function, ATOMIC_AND),         \
		ATOMIC_ROW(prefix, "or", suffix, base, size, function, ATOMIC_OR),           \
		ATOMIC_ROW(prefix, "xor", suffix, base, size, function, ATOMIC_XOR),         \
		ATOMIC_ROW(prefix, "inc", suffix, base, size, function, ATOMIC_INC),         \
		ATOMIC_ROW(prefix, "dec", suffix, base, size, function, ATOMIC_DEC)
