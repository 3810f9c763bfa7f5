// SPDX-License-Identifier: MIT
/* Every function, called by a thread whose cancellation is pending. None may act on it. */
#include <pthread.h>

#include "robustness/calls.h"
#include "robustness/trial.h"

static const struct host hosts[] = {
	{ FULL_HOST },
	{ "gfx1151", "1.17", "HSA_USE_UDMABUF", "1" },
};

static const struct call *call;
static bool returned;

static void *call_while_cancelled(void *unused)
{
	pthread_cancel(pthread_self());
	call_make(call, NO_MISTAKE);
	returned = true;
	pthread_testcancel();
	return NULL;
}

static void try_call(void)
{
	pthread_t thread;
	void *result;

	trial_describe("hsaKmt%s%s", call->function, call->arguments);
	trial_log_everything();
	sim_set_bookkeeping_only();
	world_build(call->needs);
	ck_assert(!pthread_create(&thread, NULL, call_while_cancelled, NULL));
	pthread_join(thread, &result);
	if (!returned)
		trial_fail("it is cancelled");
	if (result != PTHREAD_CANCELED)
		trial_fail("it leaves cancellation off");
}

START_TEST(no_call_is_cancelled)
{
	use_host(&hosts[_i]);
	for (call = calls; call < calls + call_count; call++)
		trial_run(try_call);
	assert_trials_passed();
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("cancel");

	add_table_test(add_case(suite, "cancel"), no_call_is_cancelled, hosts);
	return suite;
}
