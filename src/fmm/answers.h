// SPDX-License-Identifier: MIT
/*
 * Remembers the answers to pointer queries, so that a query which comes again takes no lock and
 * writes no shared memory. Any thread may call answers_get() at any time. For the other functions,
 * the owner lets in one thread at a time.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hsakmt/hsakmttypes.h"

/* An answer holds for so many bytes from the start of its range. */
#define ANSWER_SPAN 4096

/* An HsaPointerInfo, in one cache line. */
struct answer {
	/* 0 while it is empty or changing. No other value comes twice. */
	_Alignas(64) _Atomic uint64_t serial;
	_Atomic uint64_t start, size;
	_Atomic(const uint32_t *) registered_nodes, mapped_nodes;
	_Atomic(void *) user_data;
	_Atomic uint32_t flags, node;
	_Atomic uint8_t type, registered_count, mapped_count;
	atomic_bool has_cpu_address;
};

struct answer_table {
	struct answer *entries;
	uint32_t size;
	struct answer_table *outgrown; /* never freed, since a reader may still be in it */
};

struct answers {
	_Atomic(struct answer_table *) table;
	_Atomic uint64_t last_forgotten; /* serials up to this one are void */
	uint64_t last_serial;
};

int answers_init(struct answers *answers);

static inline struct answer *answer_for(const struct answers *answers, uint64_t address)
{
	const struct answer_table *table = answers->table;

	return &table->entries[(uint32_t)(address / ANSWER_SPAN) % table->size];
}

/* It may write to @info even when it has no answer. */
static inline bool answers_get(const struct answers *answers, uint64_t address,
			       HsaPointerInfo *info)
{
	const struct answer *answer = answer_for(answers, address);
	uint64_t serial = answer->serial, start = answer->start;

	if (address - start >= ANSWER_SPAN)
		return false;
	info->Type = answer->type;
	info->Node = answer->node;
	info->MemFlags.Value = answer->flags;
	info->CPUAddress = answer->has_cpu_address ? (void *)start : NULL;
	info->GPUAddress = start;
	info->SizeInBytes = answer->size;
	info->NRegisteredNodes = answer->registered_count;
	info->NMappedNodes = answer->mapped_count;
	info->RegisteredNodes = answer->registered_nodes;
	info->MappedNodes = answer->mapped_nodes;
	info->UserData = answer->user_data;
	return answer->serial == serial && serial > answers->last_forgotten;
}

/* Its CPU address is its GPU address, or NULL. */
void answers_put(struct answers *answers, const HsaPointerInfo *info);

/* Other ranges share the entry, so it may be their answer that goes. */
void answers_forget(struct answers *answers, uint64_t start);
void answers_forget_all(struct answers *answers);

/* The size of a better table for @count answers, or 0. */
uint32_t answers_better_size(const struct answers *answers, size_t count);

/* NULL if there is no memory. */
struct answer_table *answer_table_new(uint32_t size);

/* Forgets all and moves to @table, unless that is no larger. Then the caller must free it. */
bool answers_move(struct answers *answers, struct answer_table *table);
