// SPDX-License-Identifier: MIT
/*
 * How much stack each function uses, libc's and libdrm's share included. The stack is painted
 * beforehand, and again after each visit to the simulator, whose frames a kernel would not add.
 */
#include <dlfcn.h>
#include <pthread.h>

#include "robustness/calls.h"
#include "robustness/trial.h"

#define MAX_STACK  (8 * KIB)
#define STACK_SIZE (256 * KIB)
#define PAINT	   0x5a5a5a5a5a5a5a5aULL

/* What is left unpainted below a frame, for those of the two functions that follow. */
#define SLACK 512

static const struct host hosts[] = {
	{ FULL_HOST },
	{ "gfx1151", "1.17", "HSA_USE_UDMABUF", "1" },
	{ "raven", "1.11", NULL, NULL },
};

static const struct call *call;
static volatile uint64_t *stack, *deepest;
static _Thread_local bool measuring;

static void paint_below(const char *frame)
{
	for (volatile uint64_t *word = stack; (char *)word < frame - SLACK; word++)
		*word = PAINT;
}

static void note_depth(void)
{
	volatile uint64_t *word = stack;

	while (word < deepest && *word == PAINT)
		word++;
	deepest = word;
}

/* Each has at most six arguments, all of them integers or pointers. */
#define STAND_BEFORE(name)                                                                        \
	__attribute__((visibility("default"))) long before_##name(long a, long b, long c, long d, \
								  long e, long f) __asm__(#name); \
	long before_##name(long a, long b, long c, long d, long e, long f)                        \
	{                                                                                         \
		bool outermost = measuring;                                                       \
		long (*next)(long, ...), result;                                                  \
                                                                                                  \
		if (outermost) {                                                                  \
			note_depth();                                                             \
			measuring = false;                                                        \
		}                                                                                 \
		next = (long (*)(long, ...))dlsym(RTLD_NEXT, #name);                              \
		result = next(a, b, c, d, e, f);                                                  \
		if (outermost) {                                                                  \
			paint_below(__builtin_frame_address(0));                                  \
			measuring = true;                                                         \
		}                                                                                 \
		return result;                                                                    \
	}                                                                                         \
	struct call

STAND_BEFORE(ioctl);
STAND_BEFORE(mmap);
STAND_BEFORE(munmap);
STAND_BEFORE(mremap);
STAND_BEFORE(mprotect);
STAND_BEFORE(madvise);
STAND_BEFORE(open);
STAND_BEFORE(openat);
STAND_BEFORE(read);
STAND_BEFORE(close);
STAND_BEFORE(fcntl);
STAND_BEFORE(access);
STAND_BEFORE(memfd_create);
STAND_BEFORE(mbind);
STAND_BEFORE(get_mempolicy);

static void *measure_call(void *unused)
{
	char *frame = __builtin_frame_address(0);

	deepest = (uint64_t *)frame;
	paint_below(frame);
	measuring = true;
	call_make(call, NO_MISTAKE);
	measuring = false;
	note_depth();
	return (void *)(frame - (char *)deepest);
}

static void measure_in_thread(void)
{
	pthread_attr_t attributes;
	pthread_t thread;
	void *used;

	stack = user_pages(STACK_SIZE);
	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, (void *)stack, STACK_SIZE);
	ck_assert(!pthread_create(&thread, &attributes, measure_call, NULL));
	pthread_join(thread, &used);
	if ((size_t)used > MAX_STACK)
		trial_fail("it uses %zu bytes of stack", (size_t)used);
}

static void try_call(void)
{
	trial_describe("hsaKmt%s%s", call->function, call->arguments);
	trial_log_everything();
	world_build(call->needs);
	/* An acquire then reads the whole topology again, and has something to report. */
	setenv("HSA_OVERRIDE_GFX_VERSION", "10.3.0", 1);
	measure_in_thread();
}

START_TEST(no_call_but_open_needs_much_stack)
{
	use_host(&hosts[_i]);
	for (call = calls; call < calls + call_count; call++)
		if (!(call->needs & UNOPENED))
			trial_run(try_call);
	assert_trials_passed();
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("stack");
	TCase *tcase = add_case(suite, "stack");

	add_table_test(tcase, no_call_but_open_needs_much_stack, hosts);
	return suite;
}
