// SPDX-License-Identifier: MIT
/*
 * Remembers the answers to pointer queries, so that a query which comes again takes no lock and
 * writes no shared memory. Each range has at most one answer, in a slot that its object knows. A
 * hint leads from the page of an address to a slot, whose answer may turn out to be another's.
 *
 * Any thread may call answers_get() and answers_hint() at any time. For the other functions, the
 * owner lets in one thread at a time.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hsakmt/hsakmttypes.h"

/* The least size of a page. */
#define HINT_SPAN 4096

/* An HsaPointerInfo, in one cache line. It holds for every address of its range. */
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
	struct answer *slots;
	_Atomic uint16_t *hints;
	uint32_t slot_count, hint_count;
	struct answer_table *outgrown; /* never freed, since a reader may still be in it */
};

struct answers {
	_Atomic(struct answer_table *) table;
	_Atomic uint64_t last_forgotten; /* serials up to this one are void */
	uint64_t last_serial;
	uint32_t last_slot; /* they are taken in turn */
};

int answers_init(struct answers *answers);

static inline _Atomic uint16_t *hint_for(const struct answer_table *table, uint64_t address)
{
	return &table->hints[(uint32_t)(address / HINT_SPAN) % table->hint_count];
}

/* It may write to @info even when it has no answer. */
static inline bool answers_get(const struct answers *answers, uint64_t address,
			       HsaPointerInfo *info)
{
	const struct answer_table *table = answers->table;
	/* As a bare subscript, GCC 12 would not load it atomically. */
	const struct answer *answer = &table->slots[atomic_load(hint_for(table, address))];
	uint64_t serial = answer->serial, start = answer->start, size = answer->size;

	if (address - start >= size)
		return false;
	info->Type = answer->type;
	info->Node = answer->node;
	info->MemFlags.Value = answer->flags;
	info->CPUAddress = answer->has_cpu_address ? (void *)start : NULL;
	info->GPUAddress = start;
	info->SizeInBytes = size;
	info->NRegisteredNodes = answer->registered_count;
	info->NMappedNodes = answer->mapped_count;
	info->RegisteredNodes = answer->registered_nodes;
	info->MappedNodes = answer->mapped_nodes;
	info->UserData = answer->user_data;
	return answer->serial == serial && serial > answers->last_forgotten;
}

/* Leads later queries of @address to @slot, if that has an answer for the range at @start. */
bool answers_hint(const struct answers *answers, uint64_t address, uint32_t slot, uint64_t start);

/*
 * Returns the range's slot. @slot is the one that it had last, or 0. The CPU address of @info is
 * its GPU address, or NULL.
 */
uint32_t answers_put(struct answers *answers, uint64_t address, uint32_t slot,
		     const HsaPointerInfo *info);

/* If @slot has passed to another range, it is that one's answer that goes. */
void answers_forget(struct answers *answers, uint32_t slot);
void answers_forget_all(struct answers *answers);

/* The number of slots in a better table for @count answers, or 0. */
uint32_t answers_better_size(const struct answers *answers, size_t count);

/* NULL if there is no memory. */
struct answer_table *answer_table_new(uint32_t slot_count);

/* Forgets all and moves to @table, unless that is no larger. Then the caller must free it. */
bool answers_move(struct answers *answers, struct answer_table *table);
