// SPDX-License-Identifier: MIT
/* Every function, with each system call and allocation that it makes failing in turn. */
#include <amdgpu_drm.h>

#include "robustness/calls.h"
#include "robustness/footprint.h"
#include "robustness/heap.h"
#include "robustness/trial.h"

#define HEAP SIM_CALL_KINDS

static const struct fault {
	const char *name;
	enum sim_call kind;
	int error;
	unsigned long request;
} faults[] = {
	{ "ioctl", SIM_IOCTL, ENOMEM, SIM_ANY },
	/* Not the query of the version, whose failure crashes libdrm. */
	{ "DRM query", SIM_DRM_IOCTL, ENOMEM, DRM_IOCTL_AMDGPU_INFO },

	{ "mmap", SIM_MMAP, ENOMEM, SIM_ANY },
	{ "madvise", SIM_MADVISE, ENOMEM, SIM_ANY },
	{ "mbind", SIM_MBIND, ENOMEM, SIM_ANY },
	{ "open", SIM_OPEN, EMFILE, SIM_ANY },
	{ "read", SIM_READ, ENOMEM, SIM_ANY },
	{ "dup", SIM_DUP, EMFILE, SIM_ANY },
	{ "memfd", SIM_MEMFD, EMFILE, SIM_ANY },
	{ "allocation", HEAP, ENOMEM, SIM_ANY },
};

/* Between them they take every path to memory: userptr, SVM, udmabuf, a reservation, and none. */
static const struct host hosts[] = {
	{ FULL_HOST },
	{ "gfx1151", "1.17", "HSA_USE_UDMABUF", "1" },
	{ "fiji", "1.11", NULL, NULL },
	{ "carrizo", "1.11", NULL, NULL },
};

/* How the call goes when nothing fails. */
static struct outcome {
	HSAKMT_STATUS status;
	unsigned int gpus;
	struct footprint footprint;
	uint64_t reached[ARRAY_SIZE(faults)];
} *undisturbed;

static const struct call *call;
static const struct fault *fault;
static unsigned int nth;

static uint64_t attempts(const struct fault *of)
{
	return of->kind == HEAP ? heap_requests() : sim_calls(of->kind, of->request);
}

static void prepare(const char *what)
{
	trial_describe("hsaKmt%s%s, %s %u", call->function, call->arguments, what, nth);
	footprint_start();
	world_build(call->needs);
}

/* What a failure left for later is gone once the library has been used again and released. */
static void conclude(struct outcome *outcome)
{
	if (!outcome->status && call->undo)
		call->undo();
	outcome->gpus = world_check();
	hsaKmtReleaseSystemProperties();
	outcome->footprint = footprint_take();
}

static void expect_undisturbed(HSAKMT_STATUS status)
{
	struct outcome outcome = { .status = status };
	const char *excess;

	if (status != undisturbed->status)
		trial_fail("it ends with status %d, not %d", status, undisturbed->status);
	conclude(&outcome);
	if (outcome.gpus != undisturbed->gpus)
		trial_fail("a GPU is lost");
	excess = footprint_excess(&outcome.footprint, &undisturbed->footprint);
	if (excess)
		trial_fail("it leaks %s", excess);
}

static void run_undisturbed(void)
{
	prepare("run");
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		undisturbed->reached[i] = attempts(&faults[i]);
	undisturbed->status = call_make(call, NO_MISTAKE);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		undisturbed->reached[i] = attempts(&faults[i]) - undisturbed->reached[i];
	conclude(undisturbed);
}

static void run_with_fault(void)
{
	HSAKMT_STATUS status;

	prepare(fault->name);
	if (fault->kind == HEAP)
		heap_fail(nth);
	else
		sim_fail(fault->kind, fault->request, nth, fault->error);
	status = call_make(call, NO_MISTAKE);
	heap_fail(0);
	sim_clear_failures();

	expect_undisturbed(status ? call_make(call, NO_MISTAKE) : status);
}

static void run_interrupted(void)
{
	HSAKMT_STATUS status;

	prepare("signals at each ioctl:");
	sim_interrupt(SIM_ANY, nth);
	status = call_make(call, NO_MISTAKE);
	if (sim_failures_fired() < undisturbed->reached[0] * nth)
		trial_fail("an ioctl was not interrupted");
	sim_clear_failures();
	expect_undisturbed(status);
}

START_TEST(a_failure_leaks_nothing_and_a_retry_succeeds)
{
	use_host(&hosts[_i]);
	undisturbed = trial_share(sizeof(*undisturbed));
	for (call = calls; call < calls + call_count; call++) {
		nth = 1;
		if (!trial_run(run_undisturbed))
			continue;
		for (fault = faults; fault < faults + ARRAY_SIZE(faults); fault++)
			for (nth = 1; nth <= undisturbed->reached[fault - faults]; nth++)
				trial_run(run_with_fault);
		nth = 3;
		if (undisturbed->reached[0])
			trial_run(run_interrupted);
	}
	assert_trials_passed();
}
END_TEST

START_TEST(a_render_node_that_gives_no_version_is_kept_from_libdrm)
{
	HsaAMDGPUDeviceHandle handle;

	use_host(&hosts[0]);
	sim_fail(SIM_DRM_IOCTL, DRM_IOCTL_VERSION, SIM_ALWAYS, ENODEV);
	open_and_acquire();
	assert_status(hsaKmtGetAMDGPUDeviceHandle(GPU_NODE, &handle), INVALID_HANDLE);
}
END_TEST

START_TEST(a_wait_on_64_events_allocates_nothing)
{
	uint64_t ages[MANY_EVENTS] = { 0 };
	HSAKMT_STATUS small, large;
	size_t requests;

	use_host(&hosts[0]);
	world_build(EVENTS);
	heap_watch();
	small = hsaKmtWaitOnMultipleEvents_Ext(world.events, 64, true, 0, ages);
	requests = heap_requests();
	heap_fail(1);
	large = hsaKmtWaitOnMultipleEvents_Ext(world.events, 65, true, 0, ages);

	assert_ok(small);
	ck_assert_uint_eq(requests, 0);
	assert_status(large, NO_MEMORY);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sweep");
	TCase *failures = add_case(suite, "failures");

	add_table_test(failures, a_failure_leaks_nothing_and_a_retry_succeeds, hosts);
	tcase_add_test(failures, a_render_node_that_gives_no_version_is_kept_from_libdrm);
	tcase_add_test(failures, a_wait_on_64_events_allocates_nothing);
	return suite;
}
