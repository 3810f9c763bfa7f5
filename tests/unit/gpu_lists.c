// SPDX-License-Identifier: MIT
/* Sets of GPUs up to the greatest number, which no simulated machine has. */
#include <stdlib.h>

#include "fmm/gpu_lists.h"
#include "support/random.h"
#include "support/suite.h"

/* A run of slots, from which one or two may be missing. */
static gpu_set random_set(uint64_t *seed)
{
	unsigned int first = random_below(seed, 2) ? random_below(seed, MAX_GPUS) : 0;
	unsigned int end = random_below(seed, 4) ? random_below(seed, MAX_GPUS) : MAX_GPUS;
	gpu_set set = 0;

	for (unsigned int slot = first; slot < end; slot++)
		set |= (gpu_set)1 << slot;
	for (unsigned int holes = random_below(seed, 3); holes; holes--)
		set &= ~((gpu_set)1 << random_below(seed, MAX_GPUS));
	return set;
}

static void verify_list(const struct gpu_lists *lists, const struct roster *roster,
			enum gpu_list which, gpu_set set)
{
	const uint32_t *node_ids;
	uint32_t count = gpu_lists_node_ids(lists, roster, which, &node_ids), seen = 0;

	verify(gpu_lists_get(lists, which) == set);
	for (unsigned int slot = 0; slot < MAX_GPUS; slot++)
		if (set >> slot & 1)
			verify(seen < count && node_ids[seen++] == roster->node_ids[slot]);
	verify(seen == count && !count == !node_ids);
}

START_TEST(both_lists_give_back_what_was_stored)
{
	static struct roster roster = { .slot_count = MAX_GPUS };
	struct gpu_lists lists = { 0 };
	gpu_set sets[2] = { 0, 0 };
	uint64_t seed = 1;

	for (unsigned int slot = 0; slot < MAX_GPUS; slot++)
		roster.node_ids[slot] = 1000 + slot;

	for (int step = 0; step < 5000; step++) {
		enum gpu_list which = random_below(&seed, 2);

		sets[which] = random_set(&seed);
		verify(!gpu_lists_prepare(&lists, &roster, sets[which]));
		gpu_lists_store(&lists, &roster, which, sets[which]);
		verify_list(&lists, &roster, GPUS_REGISTERED, sets[GPUS_REGISTERED]);
		verify_list(&lists, &roster, GPUS_MAPPED, sets[GPUS_MAPPED]);
	}
	ck_assert_ptr_nonnull(lists.room);
	free(lists.room);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("GPU lists");

	tcase_add_test(add_case(suite, "model"), both_lists_give_back_what_was_stored);
	return suite;
}
