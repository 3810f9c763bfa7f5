// SPDX-License-Identifier: MIT
/* A row is one 32-bit register across the lanes. A mask has a bit for each lane. */
#pragma once

#include <stddef.h>

#include "isa/core/number.h"

#define MIN_LANES 32
#define MAX_LANES 64

typedef uint32_t row_t[MAX_LANES] __attribute__((aligned(64)));

#define for_each_lane(lane, mask)                                                               \
	for (uint64_t left_ = (mask), (lane); left_ && ((lane) = __builtin_ctzll(left_), true); \
	     left_ &= left_ - 1)

#ifdef __clang__
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/*
 * The loop that compilers vectorise, over 32 or 64 lanes. Its body may write a row that it reads,
 * but no lane may read what another writes.
 */
#define for_all_lanes(lane, count)                                                         \
	for (size_t first_ = 0, count_ = (count); first_ < count_; first_ += MIN_LANES)    \
	LANES_ARE_INDEPENDENT for (size_t index_ = 0, (lane) = first_; index_ < MIN_LANES; \
				   index_++, (lane)++)

/* How many lanes such a loop needs to reach all of @mask. */
static inline unsigned int lanes_to_cover(uint64_t mask)
{
	return mask >> MIN_LANES ? MAX_LANES : MIN_LANES;
}

#define FOUR_BITS(n)	1U << (n), 2U << (n), 4U << (n), 8U << (n)
#define SIXTEEN_BITS(n) FOUR_BITS(n), FOUR_BITS((n) + 4), FOUR_BITS((n) + 8), FOUR_BITS((n) + 12)

/* With this table in place of shifts, the loops between masks and rows vectorise on every host. */
static const uint32_t lane_bit[MIN_LANES] = { SIXTEEN_BITS(0), SIXTEEN_BITS(16) };

static inline void row_from_mask(uint32_t *row, uint64_t mask, unsigned int count)
{
	for_all_lanes(lane, count) row[lane] = ((uint32_t)(mask >> first_) & lane_bit[index_]) != 0;
}

static inline uint64_t mask_from_row(const uint32_t *row, unsigned int count)
{
	uint64_t mask = 0;

	for (size_t first = 0; first < count; first += MIN_LANES) {
		uint32_t bits = 0;

		for (size_t i = 0; i < MIN_LANES; i++)
			bits |= -(uint32_t)(row[first + i] != 0) & lane_bit[i];
		mask |= (uint64_t)bits << first;
	}
	return mask;
}

static inline void row_fill(uint32_t *row, uint32_t value, unsigned int count)
{
	for_all_lanes(lane, count) row[lane] = value;
}

static inline void row_write(uint32_t *row, const uint32_t *values, uint64_t mask)
{
	for_all_lanes(lane, lanes_to_cover(mask))
	{
		uint32_t value = values[lane], old = row[lane];

		row[lane] = (uint32_t)(mask >> first_) & lane_bit[index_] ? value : old;
	}
}

/* A 64-bit value lies in two rows, one after the other. */
static inline uint64_t row_pair(const uint32_t *rows, size_t lane)
{
	return rows[lane] | (uint64_t)rows[MAX_LANES + lane] << 32;
}

static inline void row_set_pair(uint32_t *rows, size_t lane, uint64_t value)
{
	rows[lane] = value;
	rows[MAX_LANES + lane] = value >> 32;
}
