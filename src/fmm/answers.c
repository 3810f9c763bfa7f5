// SPDX-License-Identifier: MIT
#include "fmm/answers.h"

#include <errno.h>
#include <stdlib.h>

#include "util/util.h"

/* A hint has 16 bits. The largest table takes 6 MiB. */
#define LEAST_SLOTS    16
#define MOST_SLOTS     65536
#define HINTS_PER_SLOT 16

#define publish(field, value) atomic_store_explicit(&(field), value, memory_order_release)

struct answer_table *answer_table_new(uint32_t slot_count)
{
	/* Odd, so that buffers which lie a power of two apart share no hint. */
	uint32_t hint_count = HINTS_PER_SLOT * slot_count - 3;
	size_t size = (slot_count + 1) * sizeof(struct answer) + hint_count * sizeof(uint16_t);
	/* Unlike aligned_alloc() and memset(), this touches no page of a large table. */
	struct answer_table *table = calloc(1, sizeof(*table) + size);

	if (table) {
		table->slots = (void *)align_up((uintptr_t)(table + 1), sizeof(struct answer));
		table->hints = (void *)(table->slots + slot_count);
		table->slot_count = slot_count;
		table->hint_count = hint_count;
	}
	return table;
}

int answers_init(struct answers *answers)
{
	answers->table = answer_table_new(LEAST_SLOTS);
	return answers->table ? 0 : -ENOMEM;
}

bool answers_hint(const struct answers *answers, uint64_t address, uint32_t slot, uint64_t start)
{
	const struct answer_table *table = answers->table;
	const struct answer *answer = &table->slots[slot];

	if (answer->start != start || answer->serial <= answers->last_forgotten)
		return false;
	publish(*hint_for(table, address), slot);
	return true;
}

uint32_t answers_put(struct answers *answers, uint64_t address, uint32_t slot,
		     const HsaPointerInfo *info)
{
	const struct answer_table *table = answers->table;
	struct answer *answer;

	if (table->slots[slot].start != info->GPUAddress)
		slot = answers->last_slot = (answers->last_slot + 1) % table->slot_count;
	answer = &table->slots[slot];

	publish(answer->serial, 0);
	publish(answer->type, info->Type);
	publish(answer->node, info->Node);
	publish(answer->flags, info->MemFlags.Value);
	publish(answer->has_cpu_address, info->CPUAddress != NULL);
	publish(answer->start, info->GPUAddress);
	publish(answer->size, info->SizeInBytes);
	publish(answer->registered_count, info->NRegisteredNodes);
	publish(answer->mapped_count, info->NMappedNodes);
	publish(answer->registered_nodes, info->RegisteredNodes);
	publish(answer->mapped_nodes, info->MappedNodes);
	publish(answer->user_data, info->UserData);
	publish(answer->serial, ++answers->last_serial);
	publish(*hint_for(table, address), slot);
	return slot;
}

void answers_forget(struct answers *answers, uint32_t slot)
{
	const struct answer_table *table = answers->table;

	publish(table->slots[slot].serial, 0);
}

void answers_forget_all(struct answers *answers)
{
	publish(answers->last_forgotten, answers->last_serial);
}

static uint32_t present_size(const struct answers *answers)
{
	const struct answer_table *table = answers->table;

	return table->slot_count;
}

uint32_t answers_better_size(const struct answers *answers, size_t count)
{
	uint32_t size = present_size(answers);

	/* A program that has seldom asked needs no more room, however many ranges it has. */
	if (answers->last_serial < LEAST_SLOTS)
		return 0;
	while (size < MOST_SLOTS && size < 2 * count)
		size *= 4;
	return size > present_size(answers) ? size : 0;
}

bool answers_move(struct answers *answers, struct answer_table *table)
{
	if (table->slot_count <= present_size(answers))
		return false;
	answers_forget_all(answers);
	table->outgrown = answers->table;
	answers->table = table;
	return true;
}
