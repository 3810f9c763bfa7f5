// SPDX-License-Identifier: MIT
/* What a runtime learns for a core dump or a profile, with no debugger attached. */
#include <string.h>

#include "support/harness.h"

static struct kfd_runtime_info runtime_info(void)
{
	struct kfd_runtime_info info;

	memset(&info, 0xaa, sizeof(info));
	assert_ok(hsaKmtGetCoreRuntimeInfo(&info));
	return info;
}

START_TEST(the_runtime_is_described_as_it_was_last_announced)
{
	start("gfx90a", "1.17");
	ck_assert_uint_eq(runtime_info().runtime_state, DEBUG_RUNTIME_STATE_DISABLED);
	ck_assert_uint_eq(runtime_info().r_debug, 0);

	assert_ok(hsaKmtRuntimeEnable((void *)0x1234000, true));
	assert_ok(hsaKmtRuntimeDisable());
	ck_assert_uint_eq(runtime_info().runtime_state, DEBUG_RUNTIME_STATE_ENABLED);
	ck_assert_uint_eq(runtime_info().r_debug, 0x1234000);
	ck_assert_uint_eq(runtime_info().ttmp_setup, 1);

	assert_ok(hsaKmtRuntimeEnable(NULL, false));
	assert_status(hsaKmtRuntimeEnable(NULL, false), UNAVAILABLE);
	ck_assert_uint_eq(runtime_info().runtime_state, DEBUG_RUNTIME_STATE_ENABLED_BUSY);
	assert_status(hsaKmtGetCoreRuntimeInfo(NULL), ERROR);
}
END_TEST

static void assert_same_words(const void *ours, const void *theirs, size_t size)
{
	for (size_t offset = 0; offset < size; offset += sizeof(uint32_t))
		ck_assert_msg(!memcmp((const char *)ours + offset, (const char *)theirs + offset,
				      sizeof(uint32_t)),
			      "they differ at offset %zu", offset);
}

static const char *const machines[] = { "gfx90a-x2", "gfx1100", "gfx942" };

START_TEST(a_gpu_is_described_as_the_driver_describes_it_to_a_debugger)
{
	struct kfd_dbg_device_info_entry ours, *drivers;
	uint32_t count, size;
	void *runtime;

	start(machines[_i], "1.17");
	assert_ok(hsaKmtDbgEnable(&runtime, &size));
	assert_ok(hsaKmtDbgGetDeviceData((void **)&drivers, &count, &size));
	ck_assert_uint_ge(count, 1);
	for (uint32_t i = 0; i < count; i++) {
		assert_ok(hsaKmtGetCoreDeviceInfo(drivers[i].gpu_id, &ours));
		drivers[i].exception_status = 0;
		drivers[i].fw_version %= 1 << 10; /* the width of uCode */
		/* The driver counts those of one XCC here, and AMD's library those of all. */
		drivers[i].array_count *= drivers[i].num_xcc;
		assert_same_words(&ours, &drivers[i], sizeof(ours));
	}
	assert_status(hsaKmtGetCoreDeviceInfo(gpu_node(0), &ours), INVALID_NODE_UNIT);
	assert_status(hsaKmtGetCoreDeviceInfo(0, &ours), INVALID_NODE_UNIT);
	assert_status(hsaKmtGetCoreDeviceInfo(gpu_id(0), NULL), ERROR);
	free(drivers);
	free(runtime);
}
END_TEST

/* Runs a precise reading, and returns which of the driver's readings it kept. */
static size_t kept_reading(uint32_t node, size_t *readings)
{
	const struct sim_record *calls;
	HsaClockCounters counters;
	size_t kept = SIZE_MAX;

	sim_trace_start();
	assert_ok(hsaKmtGetClockCountersPrecise(node, &counters));
	calls = sim_trace_stop(readings);
	for (size_t i = 0; i < *readings; i++) {
		struct kfd_ioctl_get_clock_counters_args answer;

		memcpy(&answer, calls[i].out, sizeof(answer));
		if (answer.cpu_clock_counter == counters.CPUClockCounter &&
		    answer.gpu_clock_counter == counters.GPUClockCounter)
			kept = i;
	}
	ck_assert_uint_lt(kept, *readings);
	return kept;
}

START_TEST(a_precise_reading_is_one_of_several)
{
	HsaClockCounters counters = { 0 };
	size_t readings;

	start("gfx90a", "1.17");
	kept_reading(0, &readings);
	ck_assert_uint_eq(readings, 1);
	kept_reading(1, &readings);
	ck_assert_uint_gt(readings, 2);

	sim_fail(SIM_IOCTL, AMDKFD_IOC_GET_CLOCK_COUNTERS, 2, EIO);
	assert_status(hsaKmtGetClockCountersPrecise(1, &counters), ERROR);
	ck_assert_uint_eq(counters.CPUClockCounter, 0);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("core dump");
	TCase *tcase = add_case(suite, "core dump");

	tcase_add_test(tcase, the_runtime_is_described_as_it_was_last_announced);
	add_table_test(tcase, a_gpu_is_described_as_the_driver_describes_it_to_a_debugger,
		       machines);
	tcase_add_test(tcase, a_precise_reading_is_one_of_several);
	return suite;
}
