// SPDX-License-Identifier: MIT
#include "event/event_pool.h"

#include <pthread.h>

#include "support/random.h"
#include "support/suite.h"

#define REST 64

static struct event_pool pool;
static struct event *held[EVENT_POOL_SIZE];

static const uint32_t live_counts[] = { 1, 100, 127, 4000 };

/* A random one of the live events is replaced, again and again. */
START_TEST(an_element_rests_and_the_pool_stays_small)
{
	static uint32_t freed_at[EVENT_POOL_SIZE];
	const uint32_t live = live_counts[_i];
	uint64_t random = 1;

	for (uint32_t i = 0; i < live; i++)
		held[i] = event_pool_take(&pool);
	for (uint32_t now = REST; now < 50000; now++) {
		struct event **victim = &held[random_below(&random, live)];
		size_t index;

		freed_at[*victim - pool.array] = now;
		event_pool_give(&pool, *victim);
		*victim = event_pool_take(&pool);
		index = *victim - pool.array;
		if (now - freed_at[index] < REST || index >= 4 * (size_t)(live + REST))
			ck_abort_msg("element %zu, freed at %u, is taken at %u", index,
				     freed_at[index], now);
	}
}
END_TEST

START_TEST(a_full_pool_gives_the_one_element_that_comes_back)
{
	for (size_t i = 0; i < EVENT_POOL_SIZE; i++)
		held[i] = event_pool_take(&pool);
	ck_assert_ptr_nonnull(held[EVENT_POOL_SIZE - 1]);
	ck_assert_ptr_null(event_pool_take(&pool));
	event_pool_give(&pool, held[1000]);
	ck_assert_ptr_eq(event_pool_take(&pool), held[1000]);
}
END_TEST

static void *take_all(void *unused)
{
	for (size_t i = 0; i < EVENT_POOL_SIZE; i++)
		held[i] = event_pool_take(&pool);
	return event_pool_take(&pool);
}

static void in_another_thread(void *(*run)(void *))
{
	pthread_t thread;
	void *failed;

	ck_assert(!pthread_create(&thread, NULL, run, NULL));
	pthread_join(thread, &failed);
	ck_assert_ptr_null(failed);
}

START_TEST(each_thread_in_turn_can_have_the_whole_pool)
{
	for (uint64_t turn = 1; turn <= 2 * EVENT_LANES; turn++) {
		in_another_thread(take_all);
		for (size_t i = 0; i < EVENT_POOL_SIZE; i++) {
			if (!held[i] || atomic_exchange(&held[i]->key, turn) == turn)
				ck_abort_msg("element %zu is missing, or came twice", i);
			event_pool_give(&pool, held[i]);
		}
	}
}
END_TEST

static void *give_first(void *unused)
{
	event_pool_give(&pool, held[0]);
	return NULL;
}

START_TEST(the_pool_stays_small_when_other_threads_give)
{
	for (int i = 0; i < 4 * REST; i++) {
		held[0] = event_pool_take(&pool);
		ck_assert_int_le(held[0] - pool.array, REST);
		in_another_thread(give_first);
	}
}
END_TEST

static void *take_and_give(void *unused)
{
	for (int i = 0; i < 100000; i++) {
		struct event *event = event_pool_take(&pool);

		if (!event || atomic_exchange(&event->key, 1))
			return &pool;
		event->key = 0;
		event_pool_give(&pool, event);
	}
	return NULL;
}

START_TEST(threads_never_get_the_same_element)
{
	pthread_t threads[4];
	void *failed;

	for (size_t i = 0; i < 4; i++)
		ck_assert(!pthread_create(&threads[i], NULL, take_and_give, NULL));
	for (size_t i = 0; i < 4; i++) {
		pthread_join(threads[i], &failed);
		ck_assert_ptr_null(failed);
	}
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("event_pool");
	TCase *tcase = add_case(suite, "pool");

	add_table_test(tcase, an_element_rests_and_the_pool_stays_small, live_counts);
	tcase_add_test(tcase, a_full_pool_gives_the_one_element_that_comes_back);
	tcase_add_test(tcase, each_thread_in_turn_can_have_the_whole_pool);
	tcase_add_test(tcase, the_pool_stays_small_when_other_threads_give);
	tcase_add_test(tcase, threads_never_get_the_same_element);
	return suite;
}
