// SPDX-License-Identifier: MIT
/* Opening, the host's topology, forks, and a host that dies. */
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"
#include "tour.h"
#include "virtio/launch.h"
#include "virtio/virtgpu_ioctl.h"

#define THREADS 4

static void run_threads(void *(*body)(void *index))
{
	pthread_t threads[THREADS];

	for (uintptr_t i = 0; i < THREADS; i++)
		ck_assert_int_eq(pthread_create(&threads[i], NULL, body, (void *)i), 0);
	for (size_t i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

START_TEST(closed_library_refuses_every_call)
{
	struct tour tour = tour_begin(0);

	use_guest("gfx90a", NULL);
	if (_i) {
		assert_ok(vhsaKmtOpenKFD());
		assert_ok(vhsaKmtCloseKFD());
	}
	for (const struct step *step = tour_steps + 1; step < tour_steps + tour_length; step++)
		if (step != tour_step("vamdgpu_query_gpu_info") &&
		    step != tour_step("ReleaseSystemProperties"))
			ck_assert_msg(step->run(&tour) ==
					      HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED,
				      "%s", step->name);
	ck_assert_int_eq(vamdgpu_query_gpu_info(NULL, &(struct amdgpu_gpu_info){ 0 }), -ENODEV);
	assert_ok(vhsaKmtReleaseSystemProperties());
}
END_TEST

START_TEST(opens_are_counted_and_memory_survives_them)
{
	char *memory;

	start_guest("gfx90a");
	memory = guest_memory(0, PAGE, HOST_MEMORY);
	*memory = 7;
	assert_status(vhsaKmtOpenKFD(), KERNEL_ALREADY_OPENED);
	assert_ok(vhsaKmtCloseKFD());
	assert_ok(vhsaKmtUnmapMemoryToGPU(memory));
	assert_ok(vhsaKmtCloseKFD());
	assert_status(vhsaKmtCloseKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);

	assert_ok(vhsaKmtOpenKFD());
	ck_assert_int_eq(*memory, 7);
	assert_ok(vhsaKmtFreeMemory(memory, PAGE));
}
END_TEST

static _Atomic unsigned int first_opens;

static void *open_library(void *unused)
{
	first_opens += vhsaKmtOpenKFD() == HSAKMT_STATUS_SUCCESS;
	return NULL;
}

START_TEST(racing_first_opens_make_one_context)
{
	use_guest("gfx90a", NULL);
	run_threads(open_library);
	ck_assert_uint_eq(first_opens, 1);
	ck_assert_uint_eq(sim_calls(SIM_DRM_IOCTL, VIRTGPU_IOCTL_CONTEXT_INIT), 1);
	for (size_t i = 0; i < THREADS; i++)
		assert_ok(vhsaKmtCloseKFD());
}
END_TEST

static const struct {
	const char *identity, *message;
} unfit_devices[] = {
	{ "virtio_gpu 1\n", "renderD128 does not offer ROCm's capset" },
	{ "virtio_gpu 1\nrocm 1\n", "shares no memory" },
};

START_TEST(unfit_device_is_explained_and_can_be_mended)
{
	struct tree guest = { .root = use_guest("gfx90a", unfit_devices[_i].identity) };
	struct holdings before = holdings();

	capture_stderr();
	assert_status(vhsaKmtOpenKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), unfit_devices[_i].message));
	assert_holdings(before);

	tree_write(&guest, GUEST_RENDER_NODE, "virtio_gpu 1\nrocm 1\nhost_visible_mib 64\n");
	assert_ok(vhsaKmtOpenKFD());
}
END_TEST

START_TEST(denied_device_is_explained)
{
	use_guest("gfx90a", NULL);
	sim_deny_open("/" GUEST_RENDER_NODE, EACCES);
	capture_stderr();
	assert_status(vhsaKmtOpenKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "renderD128: Permission denied"));
}
END_TEST

START_TEST(other_drivers_get_no_virtio_ioctl_and_no_remark)
{
	use_machine("gfx90a-x2", "1.17");
	sim_deny_open("/dev/dri/renderD129", EACCES);
	capture_stderr();
	assert_status(vhsaKmtOpenKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
	ck_assert_str_eq(captured_stderr(), "");
	ck_assert_uint_eq(sim_calls(SIM_DRM_IOCTL, SIM_ANY), 1);
	ck_assert_uint_eq(sim_calls(SIM_DRM_IOCTL, DRM_IOCTL_VERSION), 1);
}
END_TEST

START_TEST(device_is_found_among_many)
{
	struct tree guest = { .root = use_guest("gfx90a", "virtio_gpu 1\n") };

	for (unsigned int minor = 129; minor < 160; minor++)
		tree_write(&guest, PATH("dev/dri/renderD%u", minor),
			   "virtio_gpu 1\nrocm %d\nhost_visible_mib 64\n", minor == 150);
	assert_ok(vhsaKmtOpenKFD());
	assert_status(hsaKmtOpenKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
}
END_TEST

static char **first_buffer;

static void find_first_buffer(void)
{
	assert_ok(vhsaKmtOpenKFD());
	*first_buffer = guest_memory(0, PAGE, HOST_MEMORY);
}

START_TEST(window_never_replaces_the_programs_memory)
{
	char *mine;

	use_guest("gfx90a", NULL);
	first_buffer = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	run_in_child(find_first_buffer);
	mine = mmap(*first_buffer, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		    0);
	ck_assert_ptr_eq(mine, *first_buffer);
	*mine = 7;

	capture_stderr();
	assert_status(vhsaKmtOpenKFD(), NO_MEMORY);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "the host keeps its buffers in"));
	ck_assert_int_eq(*mine, 7);
	munmap(mine, PAGE);
	assert_ok(vhsaKmtOpenKFD());
}
END_TEST

/* As a program that was built with AMD's header calls it. */
HSAKMT_STATUS get_node_368(HSAuint32 node, void *properties) __asm__("vhsaKmtGetNodeProperties");

START_TEST(topology_is_the_hosts)
{
	static HsaCacheProperties caches[2][1024];
	const char *host = use_machine("gfx950", "1.17");
	HsaNodeProperties wanted, got, shorter;
	HsaIoLinkProperties links[2];
	HsaMemoryProperties banks[8];
	HsaSystemProperties system;

	open_and_acquire();
	assert_ok(hsaKmtGetNodeProperties(GPU, &wanted));
	ck_assert_uint_gt(wanted.NumCaches, 512);
	assert_ok(hsaKmtGetNodeCacheProperties(GPU, 0, wanted.NumCaches, caches[0]));
	assert_ok(hsaKmtGetNodeIoLinkProperties(GPU, 1, &links[0]));

	enter_guest(host, NULL);
	assert_ok(vhsaKmtOpenKFD());
	assert_status(vhsaKmtGetNodeProperties(GPU, &got), INVALID_NODE_UNIT);
	assert_ok(vhsaKmtAcquireSystemProperties(&system));
	memset(&got, 0xff, sizeof(got));
	memset(&shorter, 0xff, sizeof(shorter));
	assert_ok(vhsaKmtGetNodeProperties(GPU, &got));
	assert_ok(get_node_368(GPU, &shorter));
	wanted.Capability.ui32.SVMAPISupported = 0;
	ck_assert_mem_eq(&got, &wanted, 368);
	ck_assert_mem_eq(&shorter, &wanted, 368);
	ck_assert_uint_eq(got.WallClockKHz, 0);
	ck_assert_uint_eq(shorter.CwsrSize, UINT32_MAX);

	assert_ok(vhsaKmtGetNodeCacheProperties(GPU, 0, got.NumCaches, caches[1]));
	ck_assert(!memcmp(caches[0], caches[1], sizeof(caches[0])));
	assert_ok(vhsaKmtGetNodeIoLinkProperties(GPU, 1, &links[1]));
	ck_assert_mem_eq(&links[0], &links[1], sizeof(links[0]));
	assert_ok(vhsaKmtGetNodeMemoryProperties(GPU, 8, banks));
	ck_assert_uint_gt(banks[0].SizeInBytes, GIB);
	for (size_t i = 0; i < ARRAY_SIZE(banks); i++)
		ck_assert_uint_ne(banks[i].HeapType, HSA_HEAPTYPE_MMIO_REMAP);

	assert_ok(vhsaKmtReleaseSystemProperties());
	assert_status(vhsaKmtGetNodeProperties(GPU, &got), INVALID_NODE_UNIT);
}
END_TEST

START_TEST(device_handle_gives_the_clock)
{
	HsaAMDGPUDeviceHandle device = NULL;
	struct amdgpu_gpu_info info;
	HsaClockCounters first, second;

	start_guest("gfx90a");
	assert_status(vhsaKmtGetAMDGPUDeviceHandle(0, &device), INVALID_NODE_UNIT);
	assert_ok(vhsaKmtGetAMDGPUDeviceHandle(GPU, &device));
	ck_assert_ptr_nonnull(device);
	ck_assert_int_eq(vamdgpu_query_gpu_info(device, &info), 0);
	ck_assert_uint_eq(info.gpu_counter_freq, 100000);

	assert_ok(vhsaKmtGetClockCounters(GPU, &first));
	assert_ok(vhsaKmtGetClockCounters(GPU, &second));
	ck_assert_uint_gt(second.GPUClockCounter, first.GPUClockCounter);
}
END_TEST

START_TEST(bad_arguments_get_a_status)
{
	HsaGpuTileConfig tiling = { .NumTileConfigs = 1 };
	HsaCacheProperties cache;
	HsaClockCounters clocks;
	HsaNodeProperties node;
	HSAuint64 bytes;

	start_guest("gfx90a");
	assert_status(vhsaKmtGetVersion(NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetXNACKMode(NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetRuntimeCapabilities(NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtAcquireSystemProperties(NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetNodeProperties(GPU, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetNodeProperties(2, &node), INVALID_NODE_UNIT);
	assert_status(vhsaKmtGetNodeMemoryProperties(GPU, 1, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetNodeIoLinkProperties(GPU, 1, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetNodeCacheProperties(GPU, 0, 2048, &cache), INVALID_PARAMETER);
	assert_status(vhsaKmtGetNodeCacheProperties(GPU, 0, ~0U, &cache), INVALID_PARAMETER);
	assert_status(vhsaKmtGetClockCounters(GPU, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetClockCounters(9, &clocks), INVALID_NODE_UNIT);
	assert_status(vhsaKmtGetTileConfig(GPU, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtGetTileConfig(GPU, &tiling), INVALID_PARAMETER);
	assert_status(vhsaKmtGetAMDGPUDeviceHandle(GPU, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtAvailableMemory(GPU, NULL), INVALID_PARAMETER);
	assert_status(vhsaKmtAvailableMemory(0, &bytes), INVALID_NODE_UNIT);
	assert_status(vhsaKmtSetTrapHandler(0, NULL, 0, NULL, 0), INVALID_NODE_UNIT);
	ck_assert_int_eq(vamdgpu_query_gpu_info(NULL, NULL), -EINVAL);
}
END_TEST

/* Each thread must get the replies to its own requests. */
static void *use_library(void *index)
{
	const uint64_t size = ((uintptr_t)index + 1) * PAGE;
	struct engine engine = engine_create(GPU);

	for (uint32_t round = 1; round <= 50; round++) {
		uint32_t *memory = guest_memory(0, size, HOST_MEMORY);
		HsaSystemProperties system;
		HsaPointerInfo info;

		assert_ok(vhsaKmtQueryPointerInfo(memory + 1, &info));
		ck_assert_uint_eq(info.SizeInBytes, size);
		ck_assert_uint_eq(info.NMappedNodes, 1);
		engine_store(&engine, (uintptr_t)memory, round);
		engine_finish(&engine);
		ck_assert_uint_eq(*memory, round);
		assert_ok(vhsaKmtFreeMemory(memory, size));
		assert_ok(vhsaKmtReleaseSystemProperties());
		assert_ok(vhsaKmtAcquireSystemProperties(&system));
	}
	return NULL;
}

START_TEST(any_thread_may_call)
{
	start_guest("gfx90a");
	run_threads(use_library);
}
END_TEST

static char *parents_memory;
static HsaEvent *parents_event;
static struct engine parents_engine;

static void live_as_child(void)
{
	HsaVersionInfo version;

	assert_status(vhsaKmtGetVersion(&version), KERNEL_IO_CHANNEL_NOT_OPENED);
	ck_assert(!is_cpu_mapped(parents_memory));
	ck_assert_uint_eq(sim_live_objects().descriptors, 0);

	assert_ok(vhsaKmtOpenKFD());
	assert_status(vhsaKmtFreeMemory(parents_memory, PAGE), MEMORY_NOT_REGISTERED);
	assert_status(vhsaKmtSetEvent(parents_event), INVALID_HANDLE);
	use_library(NULL);
	assert_status(vhsaKmtDestroyQueue(parents_engine.queue.QueueId), INVALID_PARAMETER);
}

static void start_as_parent(void)
{
	start_guest("gfx90a");
	parents_memory = guest_memory(0, PAGE, HOST_MEMORY);
	parents_event = guest_event(HSA_EVENTTYPE_SIGNAL, false);
	parents_engine = engine_create(GPU);
	*parents_memory = 7;
}

START_TEST(child_starts_afresh_and_spares_its_parent)
{
	struct holdings before;

	start_as_parent();
	before = holdings();
	run_in_child(live_as_child);
	assert_holdings(before);
	ck_assert_int_eq(*parents_memory, 7);
	assert_ok(vhsaKmtSetEvent(parents_event));
}
END_TEST

START_TEST(child_of_a_raw_clone_can_open)
{
	int status;

	start_as_parent();
	if (!syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0))
		_exit(vhsaKmtOpenKFD() || vhsaKmtFreeMemory(parents_memory, PAGE) !=
						  HSAKMT_STATUS_MEMORY_NOT_REGISTERED);
	ck_assert_int_gt(wait(&status), 0);
	ck_assert_int_eq(status, 0);
}
END_TEST

static const int deaths[] = { SIGKILL, SIGSTOP };

static pid_t start_with_short_patience(void)
{
	start_as_parent();
	assert_ok(vhsaKmtCloseKFD());
	setenv("VHSAKMT_TIMEOUT_MS", " 200\r", 1);
	assert_ok(vhsaKmtOpenKFD());
	return host_state().pid;
}

START_TEST(dead_host_is_given_up)
{
	pid_t host = start_with_short_patience();
	HsaClockCounters clocks = { 0 };
	HSAKMT_STATUS status;

	kill(host, deaths[_i]);
	capture_stderr();
	while (!(status = vhsaKmtGetClockCounters(GPU, &clocks)))
		clocks.GPUClockCounter = 0;
	if (deaths[_i] == SIGSTOP)
		kill(host, SIGCONT);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "has not replied for 200 ms"));
	assert_status(status, KERNEL_COMMUNICATION_ERROR);
	ck_assert_uint_eq(clocks.GPUClockCounter, 0);

	assert_status(vhsaKmtSetEvent(parents_event), KERNEL_COMMUNICATION_ERROR);
	assert_ok(vhsaKmtDestroyQueue(parents_engine.queue.QueueId));
	assert_ok(vhsaKmtFreeMemory(parents_memory, PAGE));
	assert_ok(vhsaKmtCloseKFD());
	assert_status(vhsaKmtOpenKFD(), KERNEL_COMMUNICATION_ERROR);
}
END_TEST

START_TEST(endless_wait_notices_a_dead_host)
{
	kill(start_with_short_patience(), SIGKILL);
	capture_stderr();
	assert_status(vhsaKmtWaitOnEvent(parents_event, HSA_EVENTTIMEOUT_INFINITE),
		      KERNEL_COMMUNICATION_ERROR);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("virtio open");
	TCase *tcase = add_case(suite, "opening");

	tcase_add_loop_test(tcase, closed_library_refuses_every_call, 0, 2);
	tcase_add_test(tcase, opens_are_counted_and_memory_survives_them);
	tcase_add_test(tcase, racing_first_opens_make_one_context);
	add_table_test(tcase, unfit_device_is_explained_and_can_be_mended, unfit_devices);
	tcase_add_test(tcase, denied_device_is_explained);
	tcase_add_test(tcase, other_drivers_get_no_virtio_ioctl_and_no_remark);
	tcase_add_test(tcase, device_is_found_among_many);
	tcase_add_test(tcase, window_never_replaces_the_programs_memory);

	tcase = add_case(suite, "queries");
	tcase_add_test(tcase, topology_is_the_hosts);
	tcase_add_test(tcase, device_handle_gives_the_clock);
	tcase_add_test(tcase, bad_arguments_get_a_status);

	tcase = add_case(suite, "processes");
	tcase_add_test(tcase, any_thread_may_call);
	tcase_add_test(tcase, child_starts_afresh_and_spares_its_parent);
	tcase_add_test(tcase, child_of_a_raw_clone_can_open);
	add_table_test(tcase, dead_host_is_given_up, deaths);
	tcase_add_test(tcase, endless_wait_notices_a_dead_host);
	return suite;
}
