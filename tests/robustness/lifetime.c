// SPDX-License-Identifier: MIT
/* Long use, many threads, and little address space. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "robustness/calls.h"
#include "robustness/footprint.h"
#include "robustness/trial.h"
#include "support/work.h"

/* Check's own assertions write to a file even when they pass, which would serialise threads. */
#define require(condition) ((condition) ? (void)0 : ck_abort_msg("failed: %s", #condition))

static const struct host hosts[] = {
	{ FULL_HOST },
	{ "gfx90a", "1.17", NULL, NULL },
	{ "fiji", "1.11", NULL, NULL },
};

static struct ring ring;
static char *common_pages;

static void use_buffer(unsigned int dice)
{
	HsaMemFlags flags = FLAGS(.NonPaged = dice & 1, .HostAccess = !(dice & 1));
	uint64_t size = (1 + dice / 2 % 600) * PAGE;
	HsaPointerInfo info;
	char *memory;

	require(!hsaKmtAllocMemory(GPU_NODE, size, flags, (void **)&memory));
	require(!hsaKmtMapMemoryToGPU(memory, size, NULL));
	require(!hsaKmtQueryPointerInfo(memory + size - 1, &info));
	require(info.GPUAddress == (uintptr_t)memory && info.SizeInBytes == size);
	require(!hsaKmtUnmapMemoryToGPU(memory));
	require(!hsaKmtFreeMemory(memory, size));
}

/* Threads meet on the same few ranges. */
static void use_registration(unsigned int dice)
{
	char *start = common_pages + dice % 3 * PAGE;
	HSAuint64 alias;

	require(!hsaKmtRegisterMemory(start, PAGE));
	require(!hsaKmtMapMemoryToGPU(start, PAGE, &alias));
	require(!hsaKmtUnmapMemoryToGPU(start));
	require(!hsaKmtDeregisterMemory(start));
}

static bool is_success_or(HSAKMT_STATUS status, HSAKMT_STATUS other)
{
	return !status || status == other;
}

/* Each thread also uses the handle that another made last, which that one may be destroying. */
static void use_queue(unsigned int dice)
{
	static _Atomic HSA_QUEUEID latest;
	HsaQueueResource resource = { 0 };
	uint32_t mask = 0xf;
	HSA_QUEUEID other;

	require(!try_queue(&ring, dice & 1 ? HSA_QUEUE_COMPUTE : HSA_QUEUE_COMPUTE_AQL, NULL,
			   &resource));
	other = atomic_exchange(&latest, resource.QueueId);
	require(is_success_or(hsaKmtSetQueueCUMask(other, 32, &mask),
			      HSAKMT_STATUS_INVALID_PARAMETER));
	require(!hsaKmtDestroyQueue(resource.QueueId));
}

static void use_event(unsigned int dice)
{
	static HsaEvent *_Atomic latest;
	HsaEventDescriptor descriptor = { 0 };
	HsaEvent *event, *other;

	require(!hsaKmtCreateEvent(&descriptor, true, false, &event));
	other = atomic_exchange(&latest, event);
	trial_status(hsaKmtSetEvent(other));
	trial_status(hsaKmtWaitOnEvent(other, 0));
	require(!hsaKmtSetEvent(event) && !hsaKmtWaitOnEvent(event, HSA_EVENTTIMEOUT_INFINITE));
	require(!hsaKmtDestroyEvent(event));
}

/* As a second client of the library in the same process would. */
static void use_topology(unsigned int dice)
{
	HsaSystemProperties system;
	HsaNodeProperties props;

	require(is_success_or(hsaKmtOpenKFD(), HSAKMT_STATUS_KERNEL_ALREADY_OPENED));
	require(!hsaKmtAcquireSystemProperties(&system));
	require(is_success_or(hsaKmtGetNodeProperties(GPU_NODE, &props),
			      HSAKMT_STATUS_INVALID_NODE_UNIT));
	require(!hsaKmtReleaseSystemProperties());
	require(!hsaKmtCloseKFD());
}

static void (*const uses[])(unsigned int dice) = {
	use_buffer, use_registration, use_queue, use_event, use_topology,
};

static void start_using(const struct host *host)
{
	use_host(host);
	common_pages = user_pages(3 * PAGE);
	open_and_acquire();
	ring = create_ring(GPU_NODE);
}

static struct footprint after_rounds(unsigned int count)
{
	HsaSystemProperties system;

	for (unsigned int round = 0; round < count; round++) {
		require(!hsaKmtOpenKFD() && !hsaKmtAcquireSystemProperties(&system));
		for (size_t i = 0; i < ARRAY_SIZE(uses); i++)
			uses[i](round);
		require(!hsaKmtReleaseSystemProperties() && !hsaKmtCloseKFD());
	}
	return footprint_take();
}

START_TEST(a_thousand_rounds_cause_no_growth)
{
	struct footprint early, late;

	start_using(&hosts[_i]);
	assert_ok(hsaKmtCloseKFD());
	footprint_start();
	early = after_rounds(10);
	for (int i = 0; i < 99; i++) {
		late = after_rounds(10);
		ck_assert_pstr_eq(footprint_excess(&late, &early), NULL);
	}
}
END_TEST

static void *soak(void *seed)
{
	unsigned int state = (uintptr_t)seed;

	for (int step = 0; step < 500; step++) {
		size_t use = rand_r(&state) % ARRAY_SIZE(uses);

		uses[use](rand_r(&state));
	}
	return NULL;
}

START_TEST(threads_mix_all_kinds_of_call)
{
	struct sim_objects before;
	pthread_t threads[6];

	start_using(&hosts[_i]);
	for (unsigned int dice = 0; dice < 3; dice++)
		for (size_t i = 0; i < ARRAY_SIZE(uses); i++)
			uses[i](dice);
	before = sim_live_objects();

	for (uintptr_t i = 0; i < ARRAY_SIZE(threads); i++)
		ck_assert(!pthread_create(&threads[i], NULL, soak, (void *)i));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);

	assert_ok(hsaKmtReleaseSystemProperties());
	assert_no_leak(before);
}
END_TEST

static pthread_barrier_t start_line;

static void *open_and_create(void *event)
{
	HsaEventDescriptor descriptor = { 0 };

	pthread_barrier_wait(&start_line);
	require(is_success_or(hsaKmtOpenKFD(), HSAKMT_STATUS_KERNEL_ALREADY_OPENED));
	pthread_barrier_wait(&start_line);
	require(!hsaKmtCreateEvent(&descriptor, false, false, event));
	return NULL;
}

START_TEST(threads_race_to_be_first)
{
	pthread_t threads[4];
	HsaEvent *events[4];

	use_host(&hosts[0]);
	sim_delay(AMDKFD_IOC_CREATE_EVENT, 2000);
	pthread_barrier_init(&start_line, NULL, ARRAY_SIZE(threads));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		ck_assert(!pthread_create(&threads[i], NULL, open_and_create, &events[i]));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);

	ck_assert_uint_eq(sim_live_objects().buffers, 1);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++) {
		ck_assert_uint_eq(*(uint64_t *)events[i]->EventData.HWData2, UINT64_MAX);
		assert_ok(hsaKmtCloseKFD());
	}
	assert_status(hsaKmtCloseKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
}
END_TEST

/* As ulimit -v would, but on top of what a sanitizer has taken. */
static void limit_address_space(uint64_t room)
{
	FILE *statm = fopen("/proc/self/statm", "re");
	struct rlimit limit;
	unsigned long pages = 0;

	ck_assert(statm && fscanf(statm, "%lu", &pages) == 1 && !fclose(statm));
	ck_assert(!getrlimit(RLIMIT_AS, &limit));
	limit.rlim_cur = pages * getpagesize() + room;
	ck_assert(!setrlimit(RLIMIT_AS, &limit));
}

START_TEST(a_small_address_space_is_enough)
{
	void *memory;

	limit_address_space(512 * MIB);
	start_using(&hosts[_i]);
	ck_assert(hsaKmtAllocMemory(0, GIB, FLAGS(.HostAccess = 1), &memory));
	assert_status(hsaKmtAllocMemory(GPU_NODE, GIB, FLAGS(.NonPaged = 1), &memory), NO_MEMORY);
	for (size_t i = 0; i < ARRAY_SIZE(uses); i++)
		uses[i](1);
}
END_TEST

START_TEST(an_older_gpu_says_that_it_needs_more)
{
	HSAKMT_STATUS status;
	const char *message;

	use_machine("fiji", "1.17");
	limit_address_space(512 * MIB);
	capture_stderr();
	status = hsaKmtOpenKFD();
	message = captured_stderr();
	assert_status(status, NO_MEMORY);
	ck_assert_msg(strstr(message, "ulimit -v"), "no remedy in: %s", message);

	limit_address_space(6 * GIB);
	open_and_acquire();
	use_buffer(1);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("lifetime");
	TCase *rounds = add_case(suite, "rounds"), *threads = add_case(suite, "threads");
	TCase *limited = add_case(suite, "address space");

	add_table_test(rounds, a_thousand_rounds_cause_no_growth, hosts);
	add_table_test(threads, threads_mix_all_kinds_of_call, hosts);
	tcase_add_test(threads, threads_race_to_be_first);
	tcase_add_loop_test(limited, a_small_address_space_is_enough, 0, 2);
	tcase_add_test(limited, an_older_gpu_says_that_it_needs_more);
	return suite;
}
