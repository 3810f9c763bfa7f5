// SPDX-License-Identifier: MIT
/* What the atomic operations do to a value in memory. */
#pragma once

#include "isa/core/wave.h"

/* One lane's part in an atomic instruction. */
struct update {
	void *host;
	uint64_t data;
	uint64_t second;
	uint64_t old; /* the value that was there */
};

/* Applies @updates in order. @shared says that other threads may reach the same memory. */
void atomic_apply(const struct wave *wave, const struct operation *op, struct update *updates,
		  unsigned int count, bool shared);

#define ATOMIC_ROW(name, size, function, kind) \
	{ name, .bytes = (size), .detail = (kind), .flags = LOADS | STORES, .execute = (function) }

/* The thirteen atomics that scalar and vector memory instructions both have. */
#define ATOMIC_ROWS(prefix, suffix, size, function)                                  \
	ATOMIC_ROW(prefix "swap" suffix, size, function, ATOMIC_SWAP),               \
		ATOMIC_ROW(prefix "cmpswap" suffix, size, function, ATOMIC_CMPSWAP), \
		ATOMIC_ROW(prefix "add" suffix, size, function, ATOMIC_ADD),         \
		ATOMIC_ROW(prefix "sub" suffix, size, function, ATOMIC_SUB),         \
		ATOMIC_ROW(prefix "smin" suffix, size, function, ATOMIC_SMIN),       \
		ATOMIC_ROW(prefix "umin" suffix, size, function, ATOMIC_UMIN),       \
		ATOMIC_ROW(prefix "smax" suffix, size, function, ATOMIC_SMAX),       \
		ATOMIC_ROW(prefix "umax" suffix, size, function, ATOMIC_UMAX),       \
		ATOMIC_ROW(prefix "and" suffix, size, function, ATOMIC_AND),         \
		ATOMIC_ROW(prefix "or" suffix, size, function, ATOMIC_OR),           \
		ATOMIC_ROW(prefix "xor" suffix, size, function, ATOMIC_XOR),         \
		ATOMIC_ROW(prefix "inc" suffix, size, function, ATOMIC_INC),         \
		ATOMIC_ROW(prefix "dec" suffix, size, function, ATOMIC_DEC)
