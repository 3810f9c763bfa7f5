// SPDX-License-Identifier: MIT
#include "fmm/answers.h"

#include <errno.h>
#include <stdlib.h>

#include "util/util.h"

/* Primes, so that evenly spaced buffers share no entry. The last table takes 8 MiB. */
static const uint32_t sizes[] = { 31, 127, 509, 2039, 8191, 32749, 131071 };

#define publish(field, value) atomic_store_explicit(&(field), value, memory_order_release)

struct answer_table *answer_table_new(uint32_t size)
{
	/* Unlike aligned_alloc() and memset(), this touches no page of a large table. */
	struct answer_table *table = calloc(1, sizeof(*table) + (size + 1) * sizeof(struct answer));

	if (table) {
		table->entries = (void *)align_up((uintptr_t)(table + 1), sizeof(struct answer));
		table->size = size;
	}
	return table;
}

int answers_init(struct answers *answers)
{
	answers->table = answer_table_new(sizes[0]);
	return answers->table ? 0 : -ENOMEM;
}

void answers_put(struct answers *answers, const HsaPointerInfo *info)
{
	struct answer *answer = answer_for(answers, info->GPUAddress);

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
}

void answers_forget(struct answers *answers, uint64_t start)
{
	publish(answer_for(answers, start)->serial, 0);
}

void answers_forget_all(struct answers *answers)
{
	publish(answers->last_forgotten, answers->last_serial);
}

static uint32_t present_size(const struct answers *answers)
{
	const struct answer_table *table = answers->table;

	return table->size;
}

uint32_t answers_better_size(const struct answers *answers, size_t count)
{
	size_t level = 0;

	/* A program that has seldom asked needs no more room, however many ranges it has. */
	if (answers->last_serial < sizes[0])
		return 0;
	while (level < ARRAY_SIZE(sizes) - 1 && sizes[level] < 2 * count)
		level++;
	return sizes[level] > present_size(answers) ? sizes[level] : 0;
}

bool answers_move(struct answers *answers, struct answer_table *table)
{
	if (table->size <= present_size(answers))
		return false;
	answers_forget_all(answers);
	table->outgrown = answers->table;
	answers->table = table;
	return true;
}
