// SPDX-License-Identifier: MIT
/* The model backend. The case "portable" also passes on AMD's library. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"
#include "sample_model.h"
#include "support/harness.h"
#include "tree.h"

#define GPU 1

static char root[64];
static struct sample_model *model;

static void use_model_of(const char *machine)
{
	struct tree tree = { .root = root };
	void *library = dlopen(SAMPLE_MODEL, RTLD_NOW);
	char why[512];

	strcpy(root, "/tmp/hsakmt-test-XXXXXX");
	ck_assert_ptr_nonnull(mkdtemp(root));
	ck_assert_msg(!machine_build(machine, "1.17", root, why, sizeof(why)), "%s", why);
	/* AMD's library wants each id to be one more than its node's number. */
	tree_write(&tree, MACHINE_TOPOLOGY "/nodes/1/gpu_id", "2\n");

	setenv("HSA_MODEL_TOPOLOGY", PATH("%s/" MACHINE_TOPOLOGY, root), 1);
	setenv("HSA_MODEL_LIB", SAMPLE_MODEL, 1);
	ck_assert_msg(library, "%s", dlerror());
	model = dlsym(library, "sample_model");
}

static void use_one_gpu(void)
{
	use_model_of("gfx90a");
}

static void use_two_gpus(void)
{
	use_model_of("gfx90a-x2");
}

static void remove_machine(void)
{
	machine_remove(root);
}

static void start_model(void)
{
	HsaSystemProperties system;
	bool enabled = false;

	assert_ok(hsaKmtOpenKFD());
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	assert_ok(hsaKmtModelEnabled(&enabled));
	ck_assert(enabled);
}

static uint32_t *mapped_page(uint32_t node, HsaMemFlags flags)
{
	void *page;

	assert_ok(hsaKmtAllocMemory(node, PAGE, flags, &page));
	assert_ok(hsaKmtMapMemoryToGPU(page, PAGE, NULL));
	return page;
}

static HsaEvent *new_event(HSA_EVENTTYPE type, bool manual_reset)
{
	HsaEvent *event;

	assert_ok(hsaKmtCreateEvent(&(HsaEventDescriptor){ .EventType = type }, manual_reset, false,
				    &event));
	return event;
}

/* Has the model on @node store 42 at @target and then signal an event. */
static void send_fence(uint32_t node, uint32_t *target)
{
	uint32_t *ring = mapped_page(0, FLAGS(.HostAccess = 1));
	HsaEvent *done = new_event(HSA_EVENTTYPE_SIGNAL, true);
	const uint32_t packets[] = {
		SDMA_NOP, SDMA_FENCE, (uintptr_t)target, (uintptr_t)target >> 32,
		42,	  SDMA_TRAP,  done->EventId,
	};
	HSAKMT_STATUS status = HSAKMT_STATUS_WAIT_TIMEOUT;
	HsaQueueResource queue = { 0 };

	memcpy(ring, packets, sizeof(packets));
	assert_ok(hsaKmtCreateQueue(node, HSA_QUEUE_SDMA, 100, 0, ring, PAGE, NULL, &queue));
	ck_assert_int_eq(model->queues, 1);
	atomic_store((_Atomic uint64_t *)queue.Queue_write_ptr_aql, sizeof(packets));
	*queue.Queue_DoorBell_aql = sizeof(packets);

	/* In steps, and with an age, since AMD's library can miss a signal and ignores age 0. */
	for (int step = 0; step < 300 && status; step++)
		status = hsaKmtWaitOnEvent_Ext(done, 100, &(uint64_t){ 1 });
	assert_ok(status);

	assert_ok(hsaKmtDestroyQueue(queue.QueueId));
	ck_assert_int_eq(model->queues, 0);
	assert_ok(hsaKmtDestroyEvent(done));
}

static void run_fence(uint32_t node, uint32_t *target)
{
	send_fence(node, target);
	ck_assert_uint_eq(*target, 42);
}

START_TEST(the_model_runs_a_queue)
{
	start_model();
	ck_assert_int_eq(model->devices, 1);
	run_fence(GPU, mapped_page(0, FLAGS(.HostAccess = 1)));
	run_fence(GPU, mapped_page(GPU, FLAGS(.NonPaged = 1, .HostAccess = 1)));
}
END_TEST

START_TEST(the_model_hears_of_each_buffer)
{
	HSAuint64 before, after;
	int buffers;
	void *vram;

	start_model();
	buffers = model->buffers;
	assert_ok(hsaKmtAvailableMemory(GPU, &before));
	assert_ok(hsaKmtAllocMemory(GPU, 64 * MIB, FLAGS(.NonPaged = 1), &vram));
	assert_ok(hsaKmtMapMemoryToGPU(vram, 64 * MIB, NULL));
	assert_ok(hsaKmtAvailableMemory(GPU, &after));
	ck_assert_uint_eq(before - after, 64 * MIB);
	ck_assert_int_eq(model->buffers, buffers + 1);

	assert_ok(hsaKmtUnmapMemoryToGPU(vram));
	assert_ok(hsaKmtFreeMemory(vram, 64 * MIB));
	ck_assert_int_eq(model->buffers, buffers);
}
END_TEST

START_TEST(an_aql_queue_is_registered)
{
	HsaQueueResource queue = { 0 };

	start_model();
	queue.Queue_write_ptr = mapped_page(0, FLAGS(.HostAccess = 1));
	queue.Queue_read_ptr = queue.Queue_write_ptr + 2;
	assert_ok(hsaKmtCreateQueue(GPU, HSA_QUEUE_COMPUTE_AQL, 100, 0,
				    mapped_page(0, FLAGS(.HostAccess = 1)), PAGE, NULL, &queue));
	ck_assert_int_eq(model->queues, 1);
	assert_ok(hsaKmtDestroyQueue(queue.QueueId));
}
END_TEST

START_TEST(answers_what_a_runtime_asks_of_a_gpu)
{
	HsaAMDGPUDeviceHandle handle = &handle;
	HsaGpuTileConfig tiling = { 0 };
	HsaClockCounters clocks;
	HSAint32 xnack = -1;

	start_model();
	assert_ok(hsaKmtGetAMDGPUDeviceHandle(GPU, &handle));
	ck_assert_ptr_null(handle);
	assert_ok(hsaKmtGetClockCounters(GPU, &clocks));
	ck_assert_uint_eq(clocks.GPUClockCounter, 0);
	assert_ok(hsaKmtGetTileConfig(GPU, &tiling));
	ck_assert_uint_eq(tiling.GbAddrConfig, 0x10000444);
	assert_ok(hsaKmtGetXNACKMode(&xnack));
	ck_assert_int_eq(xnack, 0);
	assert_status(hsaKmtSetXNACKMode(1), NOT_SUPPORTED);
}
END_TEST

START_TEST(memory_can_live_in_a_named_file)
{
	char path[96];

	snprintf(path, sizeof(path), "%s/memory", root);
	setenv("HSA_MODEL_MEMFILE", path, 1);
	start_model();
	run_fence(GPU, mapped_page(0, FLAGS(.HostAccess = 1)));
	ck_assert_int_eq(access(path, F_OK), -1);
}
END_TEST

START_TEST(each_gpu_has_a_model)
{
	start_model();
	ck_assert_int_eq(model->devices, 2);
	run_fence(2, mapped_page(0, FLAGS(.HostAccess = 1)));
}
END_TEST

START_TEST(an_aql_ring_appears_twice)
{
	uint32_t *ring;

	start_model();
	ring = mapped_page(0, FLAGS(.HostAccess = 1, .AQLQueueMemory = 1));
	send_fence(GPU, ring + PAGE / sizeof(*ring));
	ck_assert_uint_eq(ring[0], 42);
}
END_TEST

START_TEST(reopening_keeps_the_model)
{
	uint32_t *page;
	bool enabled;

	start_model();
	page = mapped_page(0, FLAGS(.HostAccess = 1));
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtCloseKFD());
	assert_ok(hsaKmtModelEnabled(&enabled));
	ck_assert(!enabled);

	start_model();
	ck_assert_int_eq(model->devices, 2);
	run_fence(GPU, page);
}
END_TEST

START_TEST(a_child_gets_models_of_its_own)
{
	uint32_t *page;
	int status;

	start_model();
	page = mapped_page(0, FLAGS(.HostAccess = 1));
	if (!fork()) {
		start_model();
		run_fence(GPU, mapped_page(0, FLAGS(.HostAccess = 1)));
		_exit(0);
	}
	ck_assert_int_gt(wait(&status), 0);
	ck_assert_int_eq(status, 0);
	ck_assert_uint_eq(*page, 0);
	run_fence(GPU, page);
}
END_TEST

START_TEST(a_model_may_fork_as_it_starts)
{
	model->forks = true;
	start_model();
	mapped_page(GPU, FLAGS(.NonPaged = 1));
}
END_TEST

START_TEST(what_a_model_cannot_do_gives_a_status)
{
	_Alignas(PAGE) char outside[PAGE];
	HsaQueueResource queue = { 0 };
	void *ring, *memory;
	int fd;

	start_model();
	ring = mapped_page(0, FLAGS(.HostAccess = 1));
	assert_status(hsaKmtRegisterMemory(outside, PAGE), ERROR);
	assert_status(hsaKmtAllocMemory(GPU, 4 * GIB, FLAGS(.NonPaged = 1), &memory), NO_MEMORY);
	assert_status(hsaKmtFreeMemory(ring, PAGE), ERROR);
	assert_status(hsaKmtOpenSMI(GPU, &fd), NOT_SUPPORTED);
	assert_status(hsaKmtCreateQueue(GPU, HSA_QUEUE_COMPUTE, 100, 0, ring, PAGE, NULL, &queue),
		      NOT_SUPPORTED);
	assert_status(hsaKmtCreateQueue(GPU, HSA_QUEUE_SDMA, 100, 0, outside, PAGE, NULL, &queue),
		      ERROR);
	model->refuse_queues = true;
	assert_status(hsaKmtCreateQueue(GPU, HSA_QUEUE_SDMA, 100, 0, ring, PAGE, NULL, &queue),
		      NO_MEMORY);
}
END_TEST

static void *destroy_soon(void *event)
{
	usleep(20000);
	assert_ok(hsaKmtDestroyEvent(event));
	return NULL;
}

START_TEST(events_follow_the_drivers_rules)
{
	HsaEvent *automatic, *events[3];
	pthread_t destroyer;
	uint64_t age = 1;

	start_model();
	events[0] = automatic = new_event(HSA_EVENTTYPE_SIGNAL, false);
	events[1] = new_event(HSA_EVENTTYPE_SIGNAL, true);
	events[2] = new_event(HSA_EVENTTYPE_MEMORY, true);
	assert_status(hsaKmtWaitOnMultipleEvents(events, 3, false, 2), WAIT_TIMEOUT);

	assert_ok(hsaKmtSetEvent(automatic));
	assert_ok(hsaKmtWaitOnEvent(automatic, 0));
	assert_status(hsaKmtWaitOnEvent(automatic, 0), WAIT_TIMEOUT);
	assert_ok(hsaKmtWaitOnEvent_Ext(automatic, 0, &age));
	ck_assert_uint_eq(age, 2);

	assert_ok(hsaKmtSetEvent(events[1]));
	assert_ok(hsaKmtWaitOnMultipleEvents(events, 3, false, 0));
	assert_status(hsaKmtWaitOnMultipleEvents(events, 2, true, 0), WAIT_TIMEOUT);
	assert_ok(hsaKmtWaitOnEvent(events[1], 0));
	assert_ok(hsaKmtResetEvent(events[1]));
	assert_status(hsaKmtWaitOnEvent(events[1], 0), WAIT_TIMEOUT);

	ck_assert(!pthread_create(&destroyer, NULL, destroy_soon, automatic));
	ck_assert_int_ne(hsaKmtWaitOnEvent(automatic, HSA_EVENTTIMEOUT_INFINITE), 0);
	pthread_join(destroyer, NULL);
}
END_TEST

/* Opens, which must fail with one line on stderr that holds @words. */
static void expect_refusal(const char *words)
{
	int ends[2], real_stderr = dup(STDERR_FILENO);
	char message[1024] = "";
	HSAKMT_STATUS status;

	ck_assert_int_ge(real_stderr, 0);
	ck_assert(!pipe(ends) && dup2(ends[1], STDERR_FILENO) >= 0 && !close(ends[1]));
	status = hsaKmtOpenKFD();
	dup2(real_stderr, STDERR_FILENO);
	ck_assert_int_gt(read(ends[0], message, sizeof(message) - 1), 0);

	assert_status(status, KERNEL_IO_CHANNEL_NOT_OPENED);
	ck_assert_msg(strstr(message, words), "no '%s' in: %s", words, message);
	ck_assert_str_eq(strchr(message, '\n'), "\n");
	ck_assert_int_eq(model->devices, 0);
}

#ifdef __GLIBC__
#define LOADERS_WORDS ""
#else
#define LOADERS_WORDS "Error loading shared library "
#endif

static const struct {
	const char *name, *value, *words;
} bad_variables[] = {
	{ "HSA_MODEL_LIB", "", "HSA_MODEL_LIB names no library" },
	{ "HSA_MODEL_LIB", "/nonexistent/model.so",
	  "cannot be loaded: " LOADERS_WORDS "/nonexistent/model.so" },
	{ "HSA_MODEL_LIB", "libm.so.6", "is no model" },
	{ "HSA_MODEL_TOPOLOGY", "/nonexistent", "no topology: /nonexistent/nodes" },
	{ "HSA_MODEL_MEMFILE", "/nonexistent/memory", "HSA_MODEL_MEMFILE=/nonexistent/memory" },
	{ "HSA_MODEL_MEMFILE", SAMPLE_MODEL, "File exists" },
};

START_TEST(a_bad_variable_is_named_and_can_be_mended)
{
	const char *name = bad_variables[_i].name, *good = getenv(name);
	char retyped[256];

	snprintf(retyped, sizeof(retyped), " %s\r\n", good ? good : "");
	setenv(name, bad_variables[_i].value, 1);
	expect_refusal(bad_variables[_i].words);
	setenv(name, retyped, 1);
	start_model();
}
END_TEST

START_TEST(a_model_that_does_not_fit_is_refused)
{
	struct hsakmt_model_functions good = model->functions;

	model->functions.version_minor = 3;
	expect_refusal("version 0.3, where 0.4 is needed");
	model->functions = good;
	model->functions.version_major = 1;
	expect_refusal("version 1.4");
	model->functions = good;
	model->functions.register_queue = NULL;
	expect_refusal("lacks a function");
	model->functions = good;
	model->refuse_devices = true;
	expect_refusal("cannot create a GPU");

	model->refuse_devices = false;
	model->functions.version_minor = 5;
	start_model();
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("model");
	TCase *portable = add_case(suite, "portable"), *ours = add_case(suite, "ours");

	tcase_add_unchecked_fixture(portable, use_one_gpu, remove_machine);
	tcase_add_test(portable, the_model_runs_a_queue);
	tcase_add_test(portable, the_model_hears_of_each_buffer);
	tcase_add_test(portable, an_aql_queue_is_registered);
	tcase_add_test(portable, answers_what_a_runtime_asks_of_a_gpu);
	tcase_add_test(portable, memory_can_live_in_a_named_file);

	tcase_add_unchecked_fixture(ours, use_two_gpus, remove_machine);
	tcase_add_test(ours, each_gpu_has_a_model);
	tcase_add_test(ours, an_aql_ring_appears_twice);
	tcase_add_test(ours, reopening_keeps_the_model);
	tcase_add_test(ours, a_child_gets_models_of_its_own);
	tcase_add_test(ours, a_model_may_fork_as_it_starts);
	tcase_add_test(ours, what_a_model_cannot_do_gives_a_status);
	tcase_add_test(ours, events_follow_the_drivers_rules);
	add_table_test(ours, a_bad_variable_is_named_and_can_be_mended, bad_variables);
	tcase_add_test(ours, a_model_that_does_not_fit_is_refused);
	return suite;
}
