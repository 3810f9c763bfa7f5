// SPDX-License-Identifier: MIT
/* Forks while another thread is inside each ioctl of each function. */
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "robustness/calls.h"
#include "robustness/trial.h"

/* ThreadSanitizer itself needs its fork handlers. */
#ifdef __SANITIZE_THREAD__
#define ROUNDS 1
#else
#define ROUNDS 2
#endif

/* Release, Close and Open */
static const char *const orders[] = { "RCO", "ROC", "CRO", "COR", "ORC", "OCR" };

static const struct host host = { FULL_HOST };

/* What the call does when it is left alone. */
static struct survey {
	HSAKMT_STATUS status;
	size_t count;
	unsigned long requests[32];
} *survey;

static const struct call *call;
static pid_t (*spawn)(void);
static unsigned long request;
static size_t first_order, order_count;
static sem_t forked;

/* ThreadSanitizer would have a child answer for threads that ended unjoined before the fork. */
static pthread_barrier_t finish_line;

static void take_survey(void)
{
	bool seen[1 << _IOC_NRBITS] = { false };
	const struct sim_record *record;
	size_t records;

	trial_describe("hsaKmt%s%s", call->function, call->arguments);
	world_build(call->needs);
	sim_trace_start();
	*survey = (struct survey){ .status = call_make(call, NO_MISTAKE) };
	sim_trace_stop(&records);

	for (unsigned int nth = 1; (record = sim_trace_find(SIM_IOCTL, SIM_ANY, nth)); nth++) {
		if (!seen[_IOC_NR(record->request)])
			survey->requests[survey->count++] = record->request;
		seen[_IOC_NR(record->request)] = true;
	}
}

static void *make_call(void *unused)
{
	if (call_make(call, NO_MISTAKE) != survey->status)
		trial_fail("the fork changed the parent's result");
	pthread_barrier_wait(&finish_line);
	return NULL;
}

/* A fork waits for a call that opens or acquires, so that call is let go after a moment. */
static void *resume_call(void *unused)
{
	struct timespec limit;

	clock_gettime(CLOCK_REALTIME, &limit);
	limit.tv_nsec += 30000000;
	limit.tv_sec += limit.tv_nsec / 1000000000;
	limit.tv_nsec %= 1000000000;
	sem_timedwait(&forked, &limit);
	sim_resume();
	pthread_barrier_wait(&finish_line);
	return NULL;
}

static void start_afresh(const char *order)
{
	alarm(30);
	for (const char *step = order; *step; step++) {
		if (*step == 'C')
			trial_status(hsaKmtCloseKFD());
		else if (*step == 'R' ? hsaKmtReleaseSystemProperties() : hsaKmtOpenKFD())
			trial_fail("step %c of %s fails in the child", *step, order);
	}
	while (!hsaKmtCloseKFD())
		;

	/* This takes whichever locks the parent's thread was holding. */
	world_build(call->needs);
	if (call_make(call, NO_MISTAKE) != survey->status)
		trial_fail("after %s the child gets another result", order);
	world_check();
	_exit(0);
}

static void fork_inside_ioctl(void)
{
	/* Without handlers, a thread that runs during the fork may leave the heap locked. */
	const bool resume_first = spawn == fork;
	pthread_t caller, resumer;
	int status;

	trial_describe("hsaKmt%s%s, fork in ioctl %#lx", call->function, call->arguments,
		       _IOC_NR(request));
	world_build(call->needs);
	sem_init(&forked, 0, 0);
	pthread_barrier_init(&finish_line, NULL, 3);
	sim_park(SIM_IOCTL, request);
	ck_assert(!pthread_create(&caller, NULL, make_call, NULL));
	sim_wait_parked();

	if (resume_first)
		ck_assert(!pthread_create(&resumer, NULL, resume_call, NULL));
	for (size_t i = 0; i < order_count; i++)
		if (!spawn())
			start_afresh(orders[(first_order + i) % ARRAY_SIZE(orders)]);
	sem_post(&forked);
	if (!resume_first)
		ck_assert(!pthread_create(&resumer, NULL, resume_call, NULL));
	pthread_barrier_wait(&finish_line);
	pthread_join(resumer, NULL);
	pthread_join(caller, NULL);

	for (size_t i = 0; i < order_count; i++) {
		if (wait(&status) < 0 || WIFSIGNALED(status))
			trial_fail("the child hangs or crashes");
		if (status)
			_exit(WEXITSTATUS(status));
	}
	world_check();
}

/*
 * Each kind of ioctl meets every order once, and after that each use of it meets one. The second
 * round runs no fork handlers, as a raw clone() would not.
 */
START_TEST(a_child_starts_afresh_whatever_its_parent_was_doing)
{
	bool met[1 << _IOC_NRBITS] = { false };

	spawn = _i ? _Fork : fork;
	use_host(&host);
	/* Without a thread for the GPUs, which ThreadSanitizer would not let a child start. */
	sim_set_bookkeeping_only();
	survey = trial_share(sizeof(*survey));
	for (call = calls; call < calls + call_count; call++) {
		if (!trial_run(take_survey))
			continue;
		for (size_t i = 0; i < survey->count; i++, first_order++) {
			request = survey->requests[i];
			order_count = met[_IOC_NR(request)] ? 1 : ARRAY_SIZE(orders);
			met[_IOC_NR(request)] = true;
			trial_run(fork_inside_ioctl);
		}
	}
	assert_trials_passed();
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("fork");

	tcase_add_loop_test(add_case(suite, "fork"),
			    a_child_starts_afresh_whatever_its_parent_was_doing, 0, ROUNDS);
	return suite;
}
