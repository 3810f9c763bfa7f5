// SPDX-License-Identifier: MIT
/* Every function, with each wrong argument and at each wrong time. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "robustness/calls.h"
#include "robustness/footprint.h"
#include "robustness/trial.h"
#include "tree.h"

#define FUNCTION_COUNT 115

static const struct host full_host = { FULL_HOST };
static const struct call *call;

/* What a trial has learnt of the mistakes that the call's arguments offer. */
static struct series {
	unsigned int count;
	bool tolerable[128];
} *series;
static unsigned int current;

static void describe(const char *occasion)
{
	trial_describe("hsaKmt%s%s %s", call->function, call->arguments, occasion);
}

static HSAKMT_STATUS make_mistake(unsigned int number)
{
	HSAKMT_STATUS status;

	trial_describe("hsaKmt%s%s with mistake %u", call->function, call->arguments, number);
	status = call_make(call, number);
	trial_describe("hsaKmt%s with %s = %#" PRIx64, call->function, mistake.argument,
		       mistake.value);
	return status;
}

static void expect_correct_call_to_work(void)
{
	HSAKMT_STATUS status = call_make(call, NO_MISTAKE);

	if (status != call->status)
		trial_fail("the correct call then gives %d", status);
}

/* While the driver is not open, no call does anything with its arguments. */
static void list_mistakes(void)
{
	describe("before the first open");
	world_build(UNOPENED);
	if (!call_make(call, NO_MISTAKE) && !call->unopened)
		trial_fail("it succeeds");

	series->count = mistake.offered;
	for (unsigned int i = 0; i < series->count; i++) {
		make_mistake(i);
		series->tolerable[i] = mistake.tolerable;
	}
	world_check();
}

static void make_intolerable_mistakes(void)
{
	struct footprint before, after;

	footprint_start();
	world_build(call->needs);
	for (unsigned int i = 0; i < series->count; i++) {
		if (series->tolerable[i])
			continue;
		if (!make_mistake(i))
			trial_fail("it succeeds");

		/* The first attempt may have made what the process keeps for good. */
		before = footprint_take();
		make_mistake(i);
		after = footprint_take();
		if (footprint_excess(&after, &before))
			trial_fail("it leaks %s", footprint_excess(&after, &before));
	}

	describe("after its mistakes");
	expect_correct_call_to_work();
	describe("made twice");
	if (!call_make(call, NO_MISTAKE) && call->once)
		trial_fail("it succeeds");
	world_check();
}

static void make_tolerable_mistake(void)
{
	world_build(call->needs);
	if (make_mistake(current))
		expect_correct_call_to_work();
	world_check();
}

START_TEST(wrong_arguments_are_refused_and_harm_nothing)
{
	use_host(&full_host);
	series = trial_share(sizeof(*series));
	for (call = calls; call < calls + call_count; call++) {
		if (!trial_run(list_mistakes))
			continue;
		trial_run(make_intolerable_mistakes);
		for (current = 0; current < series->count; current++)
			if (series->tolerable[current])
				trial_run(make_tolerable_mistake);
	}
	assert_trials_passed();
}
END_TEST

static void make_every_mistake(void)
{
	unsigned int number = 0;

	do
		make_mistake(number);
	while (++number < mistake.offered);
}

static void expect_refusal(const char *occasion)
{
	describe(occasion);
	if (!call_make(call, NO_MISTAKE) && !call->unopened)
		trial_fail("it succeeds");
}

static void call_in_child(void)
{
	expect_refusal("in a forked child");
}

static void call_at_wrong_times(void)
{
	world_build(call->needs | UNACQUIRED);
	describe("before acquire");
	call_make(call, NO_MISTAKE);
	if (!trial_run(call_in_child))
		trial_fail("see above");

	world_check();
	hsaKmtReleaseSystemProperties();
	describe("after release");
	call_make(call, NO_MISTAKE);

	while (!hsaKmtCloseKFD())
		;
	expect_refusal("after close");
	world_check();
}

START_TEST(calls_at_the_wrong_time_give_a_status)
{
	use_host(&full_host);
	for (call = calls; call < calls + call_count; call++)
		trial_run(call_at_wrong_times);
	assert_trials_passed();
}
END_TEST

/* These lack features, or take other paths to them, so only survival is certain. */
static const struct host other_hosts[] = {
	{ "gfx90a-x2", "1.17", NULL, NULL },
	{ "fiji", "1.11", NULL, NULL },
	{ "kaveri", "1.11", NULL, NULL },
	{ "cpu", "1.17", NULL, NULL },
};

static void survive_every_mistake(void)
{
	world_build(call->needs);
	make_every_mistake();
	describe("after its mistakes");
	call_make(call, NO_MISTAKE);
	world_check();
}

START_TEST(other_hosts_survive_wrong_arguments)
{
	use_host(&other_hosts[_i]);
	for (call = calls; call < calls + call_count; call++)
		trial_run(survive_every_mistake);
	assert_trials_passed();
}
END_TEST

START_TEST(the_table_has_every_function_of_the_header)
{
	static const char marker[] = "HSAKMT_STATUS HSAKMTAPI";
	char *header = text_read(PUBLIC_HEADER), name[64];
	unsigned int functions = 0;

	ck_assert_ptr_nonnull(header);
	for (char *next = header; (next = strstr(next, marker)); functions++) {
		next += strlen(marker);
		ck_assert_int_eq(sscanf(next, " hsaKmt%63[^(]", name), 1);
		for (call = calls; call->function && strcmp(call->function, name) != 0; call++)
			;
		ck_assert_msg(call->function, "the table lacks hsaKmt%s", name);
	}
	ck_assert_uint_eq(functions, FUNCTION_COUNT);
	free(header);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("misuse");
	TCase *arguments = add_case(suite, "arguments"), *times = add_case(suite, "times");
	TCase *hosts = add_case(suite, "hosts");

	tcase_add_test(arguments, the_table_has_every_function_of_the_header);
	tcase_add_test(arguments, wrong_arguments_are_refused_and_harm_nothing);
	tcase_add_test(times, calls_at_the_wrong_time_give_a_status);
	add_table_test(hosts, other_hosts_survive_wrong_arguments, other_hosts);
	return suite;
}
