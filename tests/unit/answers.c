// SPDX-License-Identifier: MIT
/* Which addresses find a remembered answer. Through the API, one that is missed only costs time. */
#include "fmm/answers.h"
#include "support/suite.h"

#define PAGE 4096UL
#define BASE (1UL << 40)
#define SIZE (8 * PAGE)

static struct answers answers;

static void set_up(void)
{
	ck_assert_int_eq(answers_init(&answers), 0);
}

static uint32_t put(uint64_t start, uint32_t slot)
{
	HsaPointerInfo info = { .GPUAddress = start, .SizeInBytes = SIZE };

	return answers_put(&answers, start, slot, &info);
}

/* 0 without an answer. */
static uint64_t start_of(uint64_t address)
{
	HsaPointerInfo info;

	return answers_get(&answers, address, &info) ? info.GPUAddress : 0;
}

START_TEST(one_answer_serves_each_page_that_is_led_to_it)
{
	uint32_t slot = put(BASE, 0), other = put(BASE + SIZE, 0);

	ck_assert_uint_eq(start_of(BASE + PAGE - 1), BASE);
	ck_assert(!answers_hint(&answers, BASE + SIZE - 1, other, BASE));
	ck_assert(answers_hint(&answers, BASE + SIZE - 1, slot, BASE));
	ck_assert_uint_eq(start_of(BASE + SIZE - PAGE), BASE);

	if (_i)
		answers_forget_all(&answers);
	else
		answers_forget(&answers, slot);
	ck_assert_uint_eq(start_of(BASE + SIZE - PAGE), 0);
	ck_assert(!answers_hint(&answers, BASE, slot, BASE));

	ck_assert_uint_eq(put(BASE, slot), slot);
	ck_assert_uint_eq(start_of(BASE + SIZE - PAGE), BASE);
}
END_TEST

START_TEST(a_slot_that_has_passed_on_is_left_to_its_new_range)
{
	uint32_t slot = put(BASE, 0);
	uint64_t heir = BASE + SIZE;

	while (put(heir, 0) != slot)
		heir += SIZE;
	ck_assert_uint_eq(start_of(BASE), 0);
	ck_assert_uint_ne(put(BASE, slot), slot);
	ck_assert_uint_eq(start_of(heir), heir);
}
END_TEST

START_TEST(a_grown_table_holds_all_ranges)
{
	const uint64_t count = 5000, stride = SIZE << _i;

	ck_assert_uint_eq(answers_better_size(&answers, count), 0);
	for (uint64_t i = 0; i < 100; i++)
		put(BASE + i * stride, 0);
	ck_assert(answers_move(&answers, answer_table_new(answers_better_size(&answers, count))));
	ck_assert_uint_eq(answers_better_size(&answers, count), 0);

	for (uint64_t i = 0; i < count; i++)
		put(BASE + i * stride, 0);
	for (uint64_t i = 0; i < count; i++)
		verify(start_of(BASE + i * stride) == BASE + i * stride);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("answers");
	TCase *tcase = add_case(suite, "answers");

	tcase_add_checked_fixture(tcase, set_up, NULL);
	tcase_add_loop_test(tcase, one_answer_serves_each_page_that_is_led_to_it, 0, 2);
	tcase_add_test(tcase, a_slot_that_has_passed_on_is_left_to_its_new_range);
	tcase_add_loop_test(tcase, a_grown_table_holds_all_ranges, 0, 10);
	return suite;
}
