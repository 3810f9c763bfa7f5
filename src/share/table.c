// SPDX-License-Identifier: MIT
#include "share/table.h"

#include <stdlib.h>

#include "util/util.h"

#define FIRST_CAPACITY 16

struct slot {
	const struct share *share;
	uint32_t next_free;
};

static struct table {
	struct slot *slots;
	uint32_t capacity;
	uint32_t count;
	uint32_t first_free; /* the capacity, if there is none */
} table;

static int grow(void)
{
	uint32_t capacity = MAX(2 * table.capacity, FIRST_CAPACITY);
	struct slot *slots = reallocarray(table.slots, capacity, sizeof(*slots));

	if (!slots)
		return -ENOMEM;
	for (uint32_t i = table.capacity; i < capacity; i++)
		slots[i] = (struct slot){ .next_free = i + 1 };
	table.slots = slots;
	table.capacity = capacity;
	return 0;
}

int share_table_add(struct share *share)
{
	uint32_t index = table.first_free;
	int err = index < table.capacity ? 0 : grow();

	if (err)
		return err;
	share->ticket.slot = index;
	table.slots[index].share = share;
	table.first_free = table.slots[index].next_free;
	table.count++;
	return 0;
}

void share_table_remove(const struct share *share)
{
	table.slots[share->ticket.slot] = (struct slot){ .next_free = table.first_free };
	table.first_free = share->ticket.slot;
	if (!--table.count)
		share_table_clear(true);
}

bool share_table_is_empty(void)
{
	return !table.count;
}

/* Takes the same time wherever they differ, so that a secret cannot be guessed piece by piece. */
static bool are_equal(const struct share_ticket *a, const struct share_ticket *b)
{
	unsigned char difference = 0;

	for (size_t i = 0; i < sizeof(*a); i++)
		difference |= ((const unsigned char *)a)[i] ^ ((const unsigned char *)b)[i];
	return !difference;
}

const struct share *share_table_find(const struct share_ticket *ticket)
{
	const struct share *share =
		ticket->slot < table.capacity ? table.slots[ticket->slot].share : NULL;

	return share && are_equal(&share->ticket, ticket) ? share : NULL;
}

void share_table_clear(bool freed)
{
	if (freed)
		free(table.slots);
	table = (struct table){ 0 };
}
