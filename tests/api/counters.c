// SPDX-License-Identifier: MIT
/* Counter properties and counter traces. */
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/harness.h"
#include "tree.h"

#define PMU "sys/bus/event_source/devices/amd_iommu_0"

#define SQ_INDEX    14
#define IOMMU_INDEX 24

static HsaCounter *counters_of(HsaCounterBlockProperties *block)
{
	return (void *)((char *)block + offsetof(HsaCounterBlockProperties, Counters));
}

static HsaCounterBlockProperties *next_block(HsaCounterBlockProperties *block)
{
	return (void *)(counters_of(block) + block->NumCounters);
}

static HsaCounterBlockProperties *find_block(uint32_t index)
{
	HsaCounterProperties *properties;
	HsaCounterBlockProperties *block;

	assert_ok(hsaKmtPmcGetCounterProperties(gpu_node(0), &properties));
	block = properties->Blocks;
	for (uint32_t i = 0; i < properties->NumBlocks; i++, block = next_block(block))
		if (counters_of(block)->BlockIndex == index)
			return block;
	return NULL;
}

/* The figures of AMD's library, whose table names counter 159 of Hawaii's TCC twice. */
static const struct family {
	const char *machine;
	uint32_t device_id, gfx_target_version; /* replace the machine's, unless 0 */
	uint32_t blocks, slots, counters;
	uint64_t id_sum;
} families[] = {
	{ "kaveri", 0, 0, 1, 8, 246, 458250 },
	{ "fiji", 0x67b0, 70001, 22, 145, 2502, 2898174 },
	{ "carrizo", 0, 0, 21, 138, 2762, 3266463 },
	{ "fiji", 0, 0, 21, 138, 2826, 3538239 },
	{ "fiji", 0x67df, 80003, 21, 138, 2828, 3548107 },
	{ "gfx90a", 0, 0, 20, 158, 3289, 4761425 },
	{ "gfx900", 0x73bf, 100300, 15, 129, 3390, 6210581 },
};

static void replace_chip(const char *root, const struct family *family)
{
	struct tree tree = { .root = root };
	const char *path = "sys/devices/virtual/kfd/kfd/topology/nodes/1/properties";

	tree_append(&tree, path, "device_id %u\ngfx_target_version %u\n", family->device_id,
		    family->gfx_target_version);
	ck_assert_msg(!tree.failed, "%s", tree.why);
}

START_TEST(each_family_lists_its_counters)
{
	const struct family *family = &families[_i];
	const char *root = use_machine(family->machine, "1.11");
	HsaCounterProperties *properties, *again;
	HsaCounterBlockProperties *block;
	uint64_t count = 0, id_sum = 0, slots = 0;

	if (family->device_id)
		replace_chip(root, family);
	open_and_acquire();
	assert_ok(hsaKmtPmcGetCounterProperties(gpu_node(0), &properties));
	block = properties->Blocks;
	for (uint32_t i = 0; i < properties->NumBlocks; i++, block = next_block(block)) {
		slots += block->NumConcurrent;
		count += block->NumCounters;
		for (HsaCounter *each = counters_of(block);
		     each < counters_of(block) + block->NumCounters; each++)
			id_sum += each->CounterId * (each->BlockIndex + 1);
	}
	ck_assert_uint_eq(properties->NumBlocks, family->blocks);
	ck_assert_uint_eq(properties->NumConcurrent, family->slots);
	ck_assert_uint_eq(slots, family->slots);
	ck_assert_uint_eq(count, family->counters);
	ck_assert_uint_eq(id_sum, family->id_sum);

	assert_ok(hsaKmtPmcGetCounterProperties(gpu_node(0), &again));
	ck_assert_ptr_eq(again, properties);
}
END_TEST

START_TEST(gpu_counters_are_unprivileged)
{
	HsaCounterBlockProperties *block;
	const HsaCounter *counter;

	start("gfx90a", "1.17");
	block = find_block(SQ_INDEX);
	ck_assert_mem_eq(&block->BlockId, &HSA_PROFILEBLOCK_AMD_SQ, sizeof(HSA_UUID));
	counter = counters_of(block);
	ck_assert_int_eq(counter->Type, HSA_PROFILE_TYPE_NONPRIV_IMMEDIATE);
	ck_assert_uint_eq(counter->CounterSizeInBits, 64);
	ck_assert_uint_eq(counter->CounterMask, UINT64_MAX);
	ck_assert_uint_eq(counter->Flags.Value, 1);
	ck_assert_ptr_null(find_block(IOMMU_INDEX));
}
END_TEST

static const char *const unlisted[] = { "tonga", "gfx1100", "gfx1201" };

START_TEST(unlisted_gpu_is_not_supported)
{
	HsaCounterProperties *properties;
	HsaCounter counter = { 0 };
	HsaPmcTraceRoot root;

	start(unlisted[_i], "1.17");
	assert_status(hsaKmtPmcGetCounterProperties(1, &properties), NOT_SUPPORTED);
	assert_status(hsaKmtPmcRegisterTrace(1, 1, &counter, &root), NOT_SUPPORTED);
}
END_TEST

static HSATraceId register_trace(HsaCounter *counters, uint32_t count)
{
	HsaPmcTraceRoot root;

	assert_ok(hsaKmtPmcRegisterTrace(gpu_node(0), count, counters, &root));
	ck_assert_uint_eq(root.NumberOfPasses, 1);
	ck_assert_uint_eq(root.TraceBufferMinSizeBytes, PAGE);
	return root.TraceId;
}

START_TEST(trace_must_fit_the_blocks)
{
	static HsaCounter counters[513];
	HsaPmcTraceRoot root;

	start("gfx90a", "1.17");
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++)
		counters[i].BlockIndex = SQ_INDEX;
	register_trace(counters, 16);
	assert_status(hsaKmtPmcRegisterTrace(1, 17, counters, &root), INVALID_PARAMETER);
	assert_status(hsaKmtPmcRegisterTrace(1, 513, counters, &root), INVALID_PARAMETER);
	assert_status(hsaKmtPmcRegisterTrace(1, 0, counters, &root), INVALID_PARAMETER);

	counters[0].Type = HSA_PROFILE_TYPE_NONPRIV_IMMEDIATE;
	register_trace(counters, 17);
	assert_status(hsaKmtPmcRegisterTrace(1, 1, counters, &root), INVALID_PARAMETER);
	counters[1].BlockIndex = IOMMU_INDEX;
	assert_status(hsaKmtPmcRegisterTrace(1, 2, counters, &root), INVALID_PARAMETER);
	counters[1].BlockIndex = UINT32_MAX;
	assert_status(hsaKmtPmcRegisterTrace(1, 2, counters, &root), INVALID_PARAMETER);
}
END_TEST

START_TEST(trace_id_is_valid_until_unregistered)
{
	HsaCounter counter = { .BlockIndex = SQ_INDEX };
	HSATraceId first, second;

	start("gfx90a-x2", "1.17");
	first = register_trace(&counter, 1);
	second = register_trace(&counter, 1);
	assert_status(hsaKmtPmcUnregisterTrace(gpu_node(1), first), INVALID_NODE_UNIT);
	assert_ok(hsaKmtPmcUnregisterTrace(gpu_node(0), first));
	ck_assert_uint_ne(register_trace(&counter, 1), first);
	assert_status(hsaKmtPmcUnregisterTrace(gpu_node(0), first), INVALID_HANDLE);
	assert_status(hsaKmtPmcQueryTrace(first), INVALID_HANDLE);
	assert_status(hsaKmtPmcQueryTrace(0), INVALID_PARAMETER);
	assert_ok(hsaKmtPmcUnregisterTrace(gpu_node(0), second));
}
END_TEST

START_TEST(trace_of_gpu_counters_says_that_it_cannot_collect)
{
	HsaCounter counter = { .BlockIndex = SQ_INDEX };
	uint64_t value;
	HSATraceId id;

	start("gfx90a", "1.17");
	id = register_trace(&counter, 1);
	assert_status(hsaKmtPmcAcquireTraceAccess(1, id), NOT_SUPPORTED);
	assert_status(hsaKmtPmcStartTrace(id, &value, sizeof(value)), NOT_SUPPORTED);
	assert_status(hsaKmtPmcQueryTrace(id), NOT_SUPPORTED);
	assert_status(hsaKmtPmcStopTrace(id), NOT_SUPPORTED);
	assert_ok(hsaKmtPmcReleaseTraceAccess(1, id));
}
END_TEST

/* The host's software counters stand in for an IOMMU's: a clock, and one that never counts. */
static HSATraceId register_iommu_trace(int second_event)
{
	struct tree tree = { .root = use_machine("raven", "1.11") };
	HsaCounterBlockProperties *block;

	tree_write(&tree, "sys/devices/virtual/kfd/kfd/topology/nodes/0/perf/iommu/max_concurrent",
		   "2\n");
	tree_write(&tree, PMU "/type", "%d\n", PERF_TYPE_SOFTWARE);
	tree_write(&tree, PMU "/events/clock", "csource=0x%02x\n", PERF_COUNT_SW_CPU_CLOCK);
	tree_write(&tree, PMU "/events/second", "csource=0x%02x\n", second_event);
	tree_write(&tree, PMU "/events/damaged", "csource=\n");
	ck_assert_msg(!tree.failed, "%s", tree.why);

	open_and_acquire();
	/* A passing shortage must not be remembered as the lack of an IOMMU. */
	sim_fail(SIM_OPEN, SIM_ANY, 1, EMFILE);
	assert_status(hsaKmtPmcGetCounterProperties(0, &(HsaCounterProperties *){ NULL }), ERROR);
	block = find_block(IOMMU_INDEX);
	ck_assert_ptr_nonnull(block);
	ck_assert_uint_eq(block->NumCounters, 2);
	ck_assert_int_eq(counters_of(block)->Type, HSA_PROFILE_TYPE_PRIVILEGED_IMMEDIATE);
	return register_trace(counters_of(block), block->NumConcurrent);
}

static bool may_count(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .size = sizeof(attr) };
	int fd = syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);

	return fd >= 0 && !close(fd);
}

static int lowest_free_fd(void)
{
	int fd = dup(STDERR_FILENO);

	close(fd);
	return fd;
}

START_TEST(iommu_trace_collects_through_perf)
{
	HSATraceId id = register_iommu_trace(PERF_COUNT_SW_DUMMY);
	uint64_t values[2] = { 0, 1 }, stopped;
	int fd = lowest_free_fd();

	assert_status(hsaKmtPmcStartTrace(id, values, sizeof(values)), UNAVAILABLE);
	if (!may_count()) {
		ck_assert_int_ne(hsaKmtPmcAcquireTraceAccess(0, id), HSAKMT_STATUS_SUCCESS);
		return;
	}
	assert_ok(hsaKmtPmcAcquireTraceAccess(0, id));
	assert_ok(hsaKmtPmcAcquireTraceAccess(0, id));
	assert_status(hsaKmtPmcQueryTrace(id), UNAVAILABLE);
	assert_status(hsaKmtPmcStartTrace(id, values, sizeof(values) - 1), BUFFER_TOO_SMALL);

	assert_ok(hsaKmtPmcStartTrace(id, values, sizeof(values)));
	usleep(1000);
	assert_ok(hsaKmtPmcStopTrace(id));
	assert_ok(hsaKmtPmcQueryTrace(id));
	ck_assert_uint_ge(values[0], 1000000);
	ck_assert_uint_eq(values[1], 0);
	stopped = values[0];
	assert_ok(hsaKmtPmcQueryTrace(id));
	ck_assert_uint_eq(values[0], stopped);

	assert_ok(_i ? hsaKmtPmcUnregisterTrace(0, id) : hsaKmtPmcReleaseTraceAccess(0, id));
	ck_assert_int_eq(lowest_free_fd(), fd);
}
END_TEST

START_TEST(refused_counter_leaves_no_descriptor)
{
	HSATraceId id = register_iommu_trace(0xff);
	int fd = lowest_free_fd();

	ck_assert_int_ne(hsaKmtPmcAcquireTraceAccess(0, id), HSAKMT_STATUS_SUCCESS);
	ck_assert_int_eq(lowest_free_fd(), fd);
	assert_status(hsaKmtPmcStopTrace(id), UNAVAILABLE);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("counters");
	TCase *properties = add_case(suite, "properties"), *traces = add_case(suite, "traces");

	add_table_test(properties, each_family_lists_its_counters, families);
	tcase_add_test(properties, gpu_counters_are_unprivileged);
	add_table_test(properties, unlisted_gpu_is_not_supported, unlisted);

	tcase_add_test(traces, trace_must_fit_the_blocks);
	tcase_add_test(traces, trace_id_is_valid_until_unregistered);
	tcase_add_test(traces, trace_of_gpu_counters_says_that_it_cannot_collect);
	tcase_add_loop_test(traces, iommu_trace_collects_through_perf, 0, 2);
	tcase_add_test(traces, refused_counter_leaves_no_descriptor);
	return suite;
}
