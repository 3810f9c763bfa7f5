// SPDX-License-Identifier: MIT
/* PC sampling, the streaming monitor, clocks, SMI events and tiling. */
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "control_debug.h"
#include "support/harness.h"

static const char *const mainline[] = { "1.11", "1.17" };

/* On any driver, real or simulated */

static uint64_t nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

START_TEST(cpu_node_has_the_system_clocks)
{
	uint64_t raw, boot;
	HsaClockCounters clocks;

	start("cpu", mainline[_i]);
	raw = nanoseconds(CLOCK_MONOTONIC_RAW);
	boot = nanoseconds(CLOCK_BOOTTIME);
	assert_ok(hsaKmtGetClockCounters(0, &clocks));
	ck_assert_uint_eq(clocks.GPUClockCounter, 0);
	ck_assert_uint_eq(clocks.SystemClockFrequencyHz, 1000000000);
	ck_assert_uint_ge(clocks.CPUClockCounter, raw);
	ck_assert_uint_le(clocks.CPUClockCounter, nanoseconds(CLOCK_MONOTONIC_RAW));
	ck_assert_uint_ge(clocks.SystemClockCounter, boot);
	ck_assert_uint_le(clocks.SystemClockCounter, nanoseconds(CLOCK_BOOTTIME));
}
END_TEST

/* PC sampling */

static HsaPcSamplingInfo host_trap(uint64_t interval)
{
	HsaPcSamplingInfo info;
	uint32_t count;

	assert_ok(hsaKmtPcSamplingQueryCapabilities(1, &info, 1, &count));
	ck_assert_int_eq(info.method, HSA_PC_SAMPLING_METHOD_KIND_HOSTTRAP_V1);
	info.value = interval;
	return info;
}

START_TEST(mainline_with_a_gpu_cannot_sample)
{
	HsaPcSamplingInfo info = { 0 };
	uint32_t count, id = 1;

	start("gfx90a", mainline[_i]);
	assert_status(hsaKmtPcSamplingSupport(), NOT_SUPPORTED);
	assert_status(hsaKmtPcSamplingQueryCapabilities(1, &info, 1, &count), NOT_SUPPORTED);
	ck_assert_uint_eq(count, 0);
	assert_status(hsaKmtPcSamplingCreate(1, &info, &id), NOT_SUPPORTED);
	ck_assert_uint_eq(id, 0);
	assert_status(hsaKmtPcSamplingStart(1, 1), NOT_SUPPORTED);
	assert_status(hsaKmtPcSamplingStop(1, 1), NOT_SUPPORTED);
	assert_status(hsaKmtPcSamplingDestroy(1, 1), NOT_SUPPORTED);

	/* Some kernels answer an unknown ioctl like this. */
	sim_fail(SIM_IOCTL, AMDKFD_IOC_PC_SAMPLE, SIM_ALWAYS, EINVAL);
	assert_status(hsaKmtPcSamplingSupport(), NOT_SUPPORTED);
}
END_TEST

START_TEST(driver_may_sample_where_a_gpu_cannot)
{
	uint32_t count;

	start("gfx900", "dkms");
	assert_ok(hsaKmtPcSamplingSupport());
	assert_status(hsaKmtPcSamplingQueryCapabilities(1, NULL, 0, &count), NOT_SUPPORTED);
}
END_TEST

static bool is_running(uint32_t id)
{
	struct sim_sampler sampler;

	ck_assert(sim_find_sampler(id, &sampler));
	return sampler.running;
}

START_TEST(session_starts_stops_and_ends)
{
	struct sim_sampler sampler;
	HsaPcSamplingInfo info;
	uint32_t count, id;

	start("gfx90a-x2", "dkms");
	assert_ok(hsaKmtPcSamplingSupport());
	assert_ok(hsaKmtPcSamplingQueryCapabilities(1, NULL, 0, &count));
	ck_assert_uint_eq(count, 1);

	info = host_trap(500);
	assert_ok(hsaKmtPcSamplingCreate(gpu_node(1), &info, &id));
	ck_assert(sim_find_sampler(id, &sampler));
	ck_assert_uint_eq(sampler.gpu_id, gpu_id(1));
	ck_assert_uint_eq(sampler.interval, 500);
	assert_status(hsaKmtPcSamplingStop(gpu_node(1), id), KERNEL_ALREADY_OPENED);
	assert_status(hsaKmtPcSamplingStart(gpu_node(0), id), INVALID_PARAMETER);

	assert_ok(hsaKmtPcSamplingStart(gpu_node(1), id));
	ck_assert(is_running(id));
	assert_status(hsaKmtPcSamplingStart(gpu_node(1), id), KERNEL_ALREADY_OPENED);
	if (_i) {
		assert_ok(hsaKmtPcSamplingStop(gpu_node(1), id));
		ck_assert(!is_running(id));
	}

	assert_ok(hsaKmtPcSamplingDestroy(gpu_node(1), id));
	ck_assert(!sim_find_sampler(id, &sampler));
	assert_status(hsaKmtPcSamplingDestroy(gpu_node(1), id), INVALID_PARAMETER);
	assert_status(hsaKmtPcSamplingDestroy(gpu_node(1), 0), INVALID_HANDLE);
}
END_TEST

START_TEST(second_session_learns_the_settings_in_use)
{
	HsaPcSamplingInfo info;
	uint32_t id;

	start("gfx90a", "dkms");
	info = host_trap(500);
	assert_ok(hsaKmtPcSamplingCreate(1, &info, &id));
	info.value = 600;
	assert_status(hsaKmtPcSamplingCreate(1, &info, &id), KERNEL_ALREADY_OPENED);
	ck_assert_uint_eq(info.value, 500);
	assert_ok(hsaKmtPcSamplingCreate(1, &info, &id));
}
END_TEST

START_TEST(sampling_failures_have_their_statuses)
{
	HsaPcSamplingInfo info;
	uint32_t count, id;
	void *runtime;

	start("gfx90a", "dkms");
	info = host_trap(0);
	assert_status(hsaKmtPcSamplingCreate(1, &info, &id), NOT_SUPPORTED);
	info.value = 1;
	sim_fail(SIM_IOCTL, AMDKFD_IOC_PC_SAMPLE, 1, ENOSPC);
	assert_status(hsaKmtPcSamplingQueryCapabilities(1, &info, 1, &count), BUFFER_TOO_SMALL);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_PC_SAMPLE, 1, ENOMEM);
	assert_status(hsaKmtPcSamplingCreate(1, &info, &id), NO_MEMORY);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_PC_SAMPLE, 1, ENOMEM);
	assert_status(hsaKmtPcSamplingStart(1, 1), OUT_OF_RESOURCES);

	assert_ok(hsaKmtDbgEnable(&runtime, &count));
	free(runtime);
	assert_ok(hsaKmtPcSamplingSupport());
	assert_status(hsaKmtPcSamplingCreate(1, &info, &id), UNAVAILABLE);
}
END_TEST

/* The streaming monitor */

START_TEST(monitor_has_one_owner)
{
	struct sim_objects before;

	start("gfx90a", "dkms");
	before = sim_live_objects();
	assert_status(hsaKmtSPMAcquire(0), INVALID_NODE_UNIT);
	assert_status(hsaKmtSPMRelease(1), ERROR);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_RLC_SPM, 1, EBUSY);
	assert_status(hsaKmtSPMAcquire(1), UNAVAILABLE);

	assert_ok(hsaKmtSPMAcquire(1));
	ck_assert_uint_eq(sim_live_objects().debug_objects, before.debug_objects + 1);
	assert_status(hsaKmtSPMAcquire(1), ERROR);
	assert_ok(hsaKmtSPMRelease(1));
	assert_no_leak(before);
}
END_TEST

START_TEST(monitor_reports_on_the_previous_buffer)
{
	char first[8] = "", second[4];
	uint32_t timeout = 0, copied = 1;
	bool lost = true;

	start("gfx90a", "dkms");
	assert_ok(hsaKmtSPMAcquire(1));
	assert_ok(hsaKmtSPMSetDestBuffer(1, sizeof(first), &timeout, &copied, first, &lost));
	ck_assert(!copied && !lost);
	ck_assert(sim_spm_emit(gpu_id(0), "abc", 3));

	timeout = 2;
	assert_ok(hsaKmtSPMSetDestBuffer(1, sizeof(second), &timeout, &copied, second, &lost));
	ck_assert(copied == 3 && !lost && !timeout);
	ck_assert_str_eq(first, "abc");
	ck_assert(sim_spm_emit(gpu_id(0), "defgh", 5));

	timeout = 60000;
	assert_ok(hsaKmtSPMSetDestBuffer(1, 0, &timeout, &copied, NULL, &lost));
	ck_assert(copied == 4 && lost && timeout);
	ck_assert(!sim_spm_emit(gpu_id(0), "i", 1));
}
END_TEST

/* Clocks, health and tiling */

START_TEST(gpu_clock_advances)
{
	HsaClockCounters earlier, later;

	start("gfx90a", "1.17");
	assert_ok(hsaKmtGetClockCounters(1, &earlier));
	usleep(100);
	assert_ok(hsaKmtGetClockCounters(1, &later));
	ck_assert_uint_gt(later.GPUClockCounter, earlier.GPUClockCounter);
	assert_status(hsaKmtGetClockCounters(2, &later), INVALID_NODE_UNIT);
}
END_TEST

START_TEST(smi_descriptor_carries_its_gpus_events)
{
	uint64_t events = HSA_SMI_EVENT_MASK_FROM_INDEX(HSA_SMI_EVENT_THERMAL_THROTTLE);
	char text[HSA_SMI_EVENT_MSG_SIZE] = "";
	struct sim_objects before;
	int fd;

	start("gfx90a-x2", "1.11");
	before = sim_live_objects();
	assert_ok(hsaKmtOpenSMI(gpu_node(1), &fd));
	ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
	ck_assert_int_eq(write(fd, &events, sizeof(events)), sizeof(events));

	sim_smi_throttle(gpu_id(0), 0xa);
	sim_smi_throttle(gpu_id(1), 0xb);
	ck_assert_int_gt(read(fd, text, sizeof(text) - 1), 0);
	ck_assert_str_eq(text, "2 b:2\n");
	close(fd);
	assert_no_leak(before);

	sim_fail(SIM_IOCTL, AMDKFD_IOC_SMI_EVENTS, 1, ENOTTY);
	assert_status(hsaKmtOpenSMI(gpu_node(0), &fd), NOT_SUPPORTED);
}
END_TEST

START_TEST(tile_config_fills_what_fits)
{
	uint32_t modes[40], macro_modes[3];
	HsaGpuTileConfig config = { modes, macro_modes, 40, 2, .NumBanks = 9, .NumRanks = 9 };

	start("gfx900", "1.17");
	memset(modes, 0xff, sizeof(modes));
	memset(macro_modes, 0xff, sizeof(macro_modes));
	assert_ok(hsaKmtGetTileConfig(1, &config));
	ck_assert_uint_eq(config.NumTileConfigs, 32);
	ck_assert_uint_eq(config.NumMacroTileConfigs, 2);
	ck_assert_uint_eq(config.GbAddrConfig, 0x2a114042);
	ck_assert(!config.NumBanks && !config.NumRanks);
	ck_assert(!modes[31] && modes[32] && !macro_modes[1] && macro_modes[2]);

	config.TileConfig = NULL;
	assert_status(hsaKmtGetTileConfig(1, &config), INVALID_PARAMETER);
	config.NumTileConfigs = 0;
	assert_ok(hsaKmtGetTileConfig(1, &config));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("profile");
	TCase *driver = add_case(suite, "driver"), *sampling = add_case(suite, "sampling");
	TCase *monitor = add_case(suite, "monitor"), *device = add_case(suite, "device");

	tcase_set_tags(driver, "driver");
	add_table_test(driver, cpu_node_has_the_system_clocks, mainline);

	add_table_test(sampling, mainline_with_a_gpu_cannot_sample, mainline);
	tcase_add_test(sampling, driver_may_sample_where_a_gpu_cannot);
	tcase_add_loop_test(sampling, session_starts_stops_and_ends, 0, 2);
	tcase_add_test(sampling, second_session_learns_the_settings_in_use);
	tcase_add_test(sampling, sampling_failures_have_their_statuses);

	tcase_add_test(monitor, monitor_has_one_owner);
	tcase_add_test(monitor, monitor_reports_on_the_previous_buffer);

	tcase_add_test(device, gpu_clock_advances);
	tcase_add_test(device, smi_descriptor_carries_its_gpus_events);
	tcase_add_test(device, tile_config_fills_what_fits);
	return suite;
}
