// SPDX-License-Identifier: MIT
/* Runtime enable, debugging oneself or a child, snapshots, and the debuggers of old drivers. */
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "control_debug.h"
#include "support/work.h"

#define RUNTIME_EVENT KFD_EC_MASK(EC_PROCESS_RUNTIME)
#define NEW_QUEUE     KFD_EC_MASK(EC_QUEUE_NEW)

typedef struct kfd_ioctl_dbg_trap_args trap_args;

static const char *const mainline[] = { "1.11", "1.17" };
static int r_debug;

static bool driver_has_debugger(void)
{
	HsaVersionInfo version;

	assert_ok(hsaKmtGetVersion(&version));
	return version.KernelInterfaceMinorVersion >= 13;
}

static struct kfd_runtime_info debug_self(void)
{
	struct kfd_runtime_info info;
	uint32_t size;
	void *data;

	assert_ok(hsaKmtDbgEnable(&data, &size));
	ck_assert_uint_eq(size, sizeof(info));
	memcpy(&info, data, sizeof(info));
	free(data);
	return info;
}

static HSAKMT_STATUS trap(pid_t pid, uint32_t op, trap_args *args)
{
	args->pid = pid;
	args->op = op;
	return hsaKmtDebugTrapIoctl(args, NULL, NULL);
}

/* Returns the descriptor on which the driver announces @exceptions. */
static int attach(pid_t pid, uint64_t exceptions)
{
	struct kfd_runtime_info info;
	trap_args args = { .enable = { exceptions, (uintptr_t)&info, sizeof(info), 0 } };
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	args.enable.dbg_fd = ends[1];
	assert_ok(trap(pid, KFD_IOC_DBG_TRAP_ENABLE, &args));
	close(ends[1]);
	return ends[0];
}

/* Waits for @exception to be announced, and clears it. */
static trap_args next_event(pid_t pid, int fd, uint64_t exception)
{
	trap_args args = { .query_debug_event.exception_mask = exception };
	char byte;

	ck_assert_int_eq(read(fd, &byte, 1), 1);
	assert_ok(trap(pid, KFD_IOC_DBG_TRAP_QUERY_DEBUG_EVENT, &args));
	ck_assert_uint_eq(args.query_debug_event.exception_mask, exception);
	return args;
}

static HSA_QUEUEID new_queue(unsigned int gpu)
{
	struct ring ring = create_ring(gpu_node(gpu));

	return create_queue(&ring, HSA_QUEUE_SDMA).QueueId;
}

static void start_debugging(const char *machine)
{
	start(machine, "1.17");
	assert_ok(hsaKmtRuntimeEnable(&r_debug, false));
	debug_self();
}

/* On any driver, real or simulated */

START_TEST(runtime_enable_follows_the_driver)
{
	uint32_t capabilities = 1;

	start("cpu", mainline[_i]);
	if (driver_has_debugger()) {
		assert_ok(hsaKmtCheckRuntimeDebugSupport());
		assert_ok(hsaKmtRuntimeEnable(&r_debug, true));
		assert_status(hsaKmtRuntimeEnable(&r_debug, true), UNAVAILABLE);
		assert_ok(hsaKmtRuntimeDisable());
		assert_ok(hsaKmtRuntimeEnable(&r_debug, true));
	} else {
		assert_status(hsaKmtCheckRuntimeDebugSupport(), NOT_SUPPORTED);
		assert_status(hsaKmtRuntimeEnable(&r_debug, true), NOT_SUPPORTED);
		assert_ok(hsaKmtRuntimeDisable());
	}
	assert_ok(hsaKmtGetRuntimeCapabilities(&capabilities));
	ck_assert_uint_eq(capabilities, 0);
}
END_TEST

static void assert_no_debugger(void)
{
	trap_args args = { 0 };
	uint32_t count, size;
	void *data;

	assert_status(hsaKmtDbgEnable(&data, &size), NOT_SUPPORTED);
	assert_status(hsaKmtDbgDisable(), NOT_SUPPORTED);
	assert_status(hsaKmtDbgGetDeviceData(&data, &count, &size), NOT_SUPPORTED);
	assert_status(hsaKmtDbgGetQueueData(&data, &count, &size, true), NOT_SUPPORTED);
	assert_status(trap(getpid(), KFD_IOC_DBG_TRAP_QUERY_DEBUG_EVENT, &args), NOT_SUPPORTED);
}

START_TEST(process_debugs_itself)
{
	struct kfd_runtime_info info;
	uint32_t size;
	void *data;

	start("cpu", mainline[_i]);
	if (!driver_has_debugger()) {
		assert_no_debugger();
		return;
	}
	assert_status(hsaKmtDbgDisable(), ERROR);
	ck_assert_uint_eq(debug_self().runtime_state, DEBUG_RUNTIME_STATE_DISABLED);
	assert_status(hsaKmtDbgEnable(&data, &size), ERROR);
	assert_ok(hsaKmtDbgDisable());

	assert_ok(hsaKmtRuntimeEnable(&r_debug, true));
	info = debug_self();
	ck_assert_uint_eq(info.runtime_state, DEBUG_RUNTIME_STATE_ENABLED);
	ck_assert_uint_eq(info.r_debug, (uintptr_t)&r_debug);
	ck_assert_uint_eq(info.ttmp_setup, 1);
	assert_ok(hsaKmtDbgDisable());
}
END_TEST

START_TEST(event_query_returns_when_nothing_is_pending)
{
	trap_args args = { .pid = getpid(), .op = KFD_IOC_DBG_TRAP_QUERY_DEBUG_EVENT };
	uint64_t result = 0;

	start("cpu", mainline[_i]);
	if (!driver_has_debugger()) {
		assert_no_debugger();
		return;
	}
	debug_self();
	assert_status(hsaKmtDebugTrapIoctl(&args, NULL, &result), UNAVAILABLE);
	ck_assert_int_eq(errno, EAGAIN);
	ck_assert_uint_eq(result, UINT64_MAX);
}
END_TEST

START_TEST(snapshots_of_nothing_succeed)
{
	uint32_t count = 1, size;
	void *data;

	start("cpu", mainline[_i]);
	if (!driver_has_debugger()) {
		assert_no_debugger();
		return;
	}
	assert_status(hsaKmtDbgGetDeviceData(&data, &count, &size), ERROR);
	debug_self();
	assert_ok(hsaKmtDbgGetDeviceData(&data, &count, &size));
	ck_assert_uint_eq(count, 0);
	ck_assert_uint_eq(size, sizeof(struct kfd_dbg_device_info_entry));
	free(data);
	for (int suspend = 0; suspend < 2; suspend++) {
		count = 1;
		assert_ok(hsaKmtDbgGetQueueData(&data, &count, &size, suspend));
		ck_assert_uint_eq(count, 0);
		ck_assert_uint_eq(size, sizeof(struct kfd_queue_snapshot_entry));
		free(data);
	}
}
END_TEST

static void assert_refused(pid_t pid, uint32_t op, int error)
{
	trap_args args = { 0 };

	assert_status(trap(pid, op, &args), ERROR);
	ck_assert_int_eq(errno, error);
}

START_TEST(refusals_are_left_in_errno)
{
	start("cpu", mainline[_i]);
	if (!driver_has_debugger()) {
		assert_no_debugger();
		return;
	}
	assert_refused(INT32_MAX, KFD_IOC_DBG_TRAP_ENABLE, ESRCH);
	assert_refused(getpid(), KFD_IOC_DBG_TRAP_SET_FLAGS, EINVAL);
	debug_self();
	assert_refused(getpid(), KFD_IOC_DBG_TRAP_ENABLE, EALREADY);
	assert_refused(getpid(), KFD_IOC_DBG_TRAP_SET_FLAGS, EPERM);
	assert_refused(getpid(), KFD_IOC_DBG_TRAP_GET_DEVICE_SNAPSHOT, EINVAL);
	assert_refused(getpid(), 99, EINVAL);
}
END_TEST

static pid_t fork_tracee(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) || raise(SIGSTOP))
			_exit(2);
		_exit(hsaKmtOpenKFD() || hsaKmtRuntimeEnable(&r_debug, false));
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert(WIFSTOPPED(status));
	return child;
}

START_TEST(tracee_waits_for_its_debugger)
{
	struct kfd_runtime_info info = { 0 };
	trap_args query = { .query_exception_info = { (uintptr_t)&info, sizeof(info), 0,
						      EC_PROCESS_RUNTIME, 1 } };
	trap_args answer = { .send_runtime_event.exception_mask = RUNTIME_EVENT };
	struct pollfd announcement = { .events = POLLIN };
	pid_t child;
	int status;

	start("cpu", mainline[_i]);
	if (!driver_has_debugger()) {
		assert_no_debugger();
		return;
	}
	child = fork_tracee();
	announcement.fd = attach(child, RUNTIME_EVENT);
	ck_assert_int_eq(ptrace(PTRACE_CONT, child, NULL, NULL), 0);

	ck_assert_int_eq(poll(&announcement, 1, -1), 1);
	assert_ok(trap(child, KFD_IOC_DBG_TRAP_QUERY_EXCEPTION_INFO, &query));
	ck_assert_uint_eq(info.r_debug, (uintptr_t)&r_debug);
	ck_assert_int_eq(waitpid(child, &status, WNOHANG), 0);

	assert_ok(trap(child, KFD_IOC_DBG_TRAP_SEND_RUNTIME_EVENT, &answer));
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}
END_TEST

START_TEST(mainline_has_no_old_debugger_version)
{
	uint32_t major, minor;

	start("cpu", mainline[_i]);
	assert_status(hsaKmtGetKernelDebugTrapVersionInfo(&major, &minor), NOT_SUPPORTED);
}
END_TEST

/* With simulated GPUs */

START_TEST(runtime_enable_reaches_the_driver_and_acquires)
{
	HsaNodeProperties props;
	struct sim_debug_state state;

	use_machine("gfx90a", "1.17");
	assert_ok(hsaKmtOpenKFD());
	sim_interrupt(AMDKFD_IOC_RUNTIME_ENABLE, 2);
	assert_ok(hsaKmtRuntimeEnable(&r_debug, _i));
	state = sim_debug_state();
	ck_assert(state.runtime_enabled);
	ck_assert_int_eq(state.ttmp_setup, _i);
	ck_assert_uint_eq(state.r_debug, (uintptr_t)&r_debug);
	assert_ok(hsaKmtGetNodeProperties(1, &props));

	assert_ok(hsaKmtRuntimeDisable());
	ck_assert(!sim_debug_state().runtime_enabled);
}
END_TEST

START_TEST(runtime_capabilities_are_the_drivers)
{
	uint32_t capabilities;

	start("gfx90a", "dkms");
	sim_set_runtime_capabilities(KFD_RUNTIME_ENABLE_CAPS_SUPPORTS_CORE_DUMP_MASK);
	assert_ok(hsaKmtRuntimeEnable(&r_debug, false));
	assert_status(hsaKmtRuntimeEnable(&r_debug, false), UNAVAILABLE);
	assert_ok(hsaKmtGetRuntimeCapabilities(&capabilities));
	ck_assert_uint_eq(capabilities, HSA_RUNTIME_ENABLE_CAPS_SUPPORTS_CORE_DUMP_MASK);
}
END_TEST

START_TEST(firmware_without_debugging_is_not_supported)
{
	start("fiji", "1.17");
	assert_status(hsaKmtCheckRuntimeDebugSupport(), NOT_SUPPORTED);
	assert_status(hsaKmtRuntimeEnable(&r_debug, false), NOT_SUPPORTED);
	assert_ok(hsaKmtRuntimeDisable());
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, AMDKFD_IOC_RUNTIME_ENABLE), 0);
}
END_TEST

START_TEST(runtime_enable_comes_before_queues)
{
	start("gfx90a", "1.17");
	new_queue(0);
	assert_status(hsaKmtRuntimeEnable(&r_debug, false), ERROR);
	ck_assert(!sim_debug_state().runtime_enabled);
}
END_TEST

START_TEST(device_snapshot_is_sized_to_the_gpus)
{
	struct kfd_dbg_device_info_entry *devices;
	uint32_t count, size;

	start_debugging("gfx90a-x2");
	assert_ok(hsaKmtDbgGetDeviceData((void **)&devices, &count, &size));
	ck_assert_uint_eq(count, 2);
	ck_assert_uint_lt(malloc_usable_size(devices), 3 * size);
	for (unsigned int i = 0; i < count; i++) {
		ck_assert_uint_eq(devices[i].gpu_id, gpu_id(i));
		ck_assert_uint_eq(devices[i].gfx_target_version, 90010);
	}
	free(devices);
}
END_TEST

START_TEST(queue_snapshot_suspends_if_asked)
{
	struct kfd_queue_snapshot_entry *entries;
	struct sim_queue queue;
	uint32_t count, size;

	start_debugging("gfx90a-x2");
	new_queue(0);
	new_queue(1);
	assert_ok(hsaKmtDbgGetQueueData((void **)&entries, &count, &size, _i));
	ck_assert_uint_eq(count, 2);
	for (unsigned int i = 0; i < count; i++) {
		ck_assert(sim_find_queue(entries[i].queue_id, &queue));
		ck_assert_uint_eq(entries[i].gpu_id, queue.args.gpu_id);
		ck_assert_uint_eq(entries[i].ring_base_address, queue.args.ring_base_address);
		ck_assert_int_eq(queue.active, !_i);
	}
	free(entries);

	assert_ok(hsaKmtDbgDisable());
	ck_assert(!sim_debug_state().debugged);
	ck_assert_uint_eq(sim_debug_state().suspended_queues, 0);
}
END_TEST

START_TEST(failed_snapshot_leaves_queues_running)
{
	uint32_t count, size;
	void *data = NULL;
	unsigned int nth = 1;

	start_debugging("gfx90a");
	new_queue(0);
	for (;; nth++) {
		sim_fail(SIM_IOCTL, AMDKFD_IOC_DBG_TRAP, nth, EIO);
		if (!hsaKmtDbgGetQueueData(&data, &count, &size, true))
			break;
		ck_assert_ptr_null(data);
		ck_assert_uint_eq(sim_debug_state().suspended_queues, 0);
	}
	ck_assert_uint_gt(nth, 3);
	ck_assert_uint_eq(sim_debug_state().suspended_queues, 1);
	free(data);
}
END_TEST

START_TEST(suspend_and_resume_count_queues)
{
	uint32_t ids[2];
	trap_args suspend = { getpid(), KFD_IOC_DBG_TRAP_SUSPEND_QUEUES,
			      .suspend_queues = { 0, (uintptr_t)ids, 2, 0 } };
	trap_args resume = { getpid(), KFD_IOC_DBG_TRAP_RESUME_QUEUES,
			     .resume_queues = { (uintptr_t)ids, 1, 0 } };
	HSA_QUEUEID queues[2];
	uint64_t count;
	int fd;

	start("gfx90a", "1.17");
	assert_ok(hsaKmtRuntimeEnable(&r_debug, false));
	queues[1] = new_queue(0);
	fd = attach(getpid(), NEW_QUEUE);
	queues[0] = new_queue(0);

	/* The debugger has yet to take note of the second queue. */
	assert_ok(hsaKmtDebugTrapIoctl(&suspend, queues, &count));
	ck_assert_uint_eq(count, 1);
	ck_assert_uint_eq(ids[0], 1U | KFD_DBG_QUEUE_INVALID_MASK);
	ck_assert_uint_eq(ids[1], 0);

	ck_assert_uint_eq(next_event(getpid(), fd, NEW_QUEUE).query_debug_event.queue_id, 1);
	assert_ok(hsaKmtDebugTrapIoctl(&suspend, queues, &count));
	ck_assert_uint_eq(count, 2);
	assert_ok(hsaKmtDebugTrapIoctl(&resume, queues, &count));
	ck_assert_uint_eq(count, 1);
	ck_assert_uint_eq(sim_debug_state().suspended_queues, 1);

	assert_ok(hsaKmtDestroyQueue(queues[0]));
	assert_status(hsaKmtDebugTrapIoctl(&suspend, queues, NULL), INVALID_PARAMETER);
	resume.resume_queues.queue_array_ptr = 0;
	assert_status(hsaKmtDebugTrapIoctl(&resume, &queues[1], NULL), INVALID_PARAMETER);
}
END_TEST

START_TEST(other_operations_pass_through_and_ignore_queues)
{
	HSA_QUEUEID unused = 0;
	trap_args args = { .pid = getpid(), .op = KFD_IOC_DBG_TRAP_SET_NODE_ADDRESS_WATCH };

	start_debugging("gfx90a");
	args.set_node_address_watch.address = PAGE;
	args.set_node_address_watch.gpu_id = gpu_id(0);
	for (unsigned int id = 0; id < 4; id++) {
		assert_ok(hsaKmtDebugTrapIoctl(&args, &unused, NULL));
		ck_assert_uint_eq(args.set_node_address_watch.id, id);
	}
	assert_status(hsaKmtDebugTrapIoctl(&args, NULL, NULL), NO_MEMORY);
	ck_assert_uint_eq(sim_debug_state().watch_points, 4);
}
END_TEST

/* Old debuggers */

START_TEST(legacy_registration_is_not_supported)
{
	const struct kfd_ioctl_dbg_register_args *sent;

	start("gfx90a", "1.17");
	sim_trace_start();
	assert_status(hsaKmtDbgRegister(1), NOT_SUPPORTED);
	assert_status(hsaKmtDbgUnregister(1), NOT_SUPPORTED);
	sim_trace_stop(&(size_t){ 0 });
	sent = (const void *)sim_trace_find(SIM_IOCTL, AMDKFD_IOC_DBG_REGISTER_DEPRECATED, 1)->in;
	ck_assert_uint_eq(sent->gpu_id, gpu_id(0));
	ck_assert_ptr_nonnull(sim_trace_find(SIM_IOCTL, AMDKFD_IOC_DBG_UNREGISTER_DEPRECATED, 1));
}
END_TEST

static void assert_content(const uint32_t *expected, size_t size)
{
	char content[MAX_ALLOWED_AW_BUFF_SIZE];

	ck_assert_uint_eq(sim_legacy_debug_content(content, sizeof(content)), size);
	ck_assert_mem_eq(content, expected, size);
}

START_TEST(legacy_requests_are_packed_without_padding)
{
	static const uint32_t wave[] = { 3, 2, 7, 0x11, 0x22, 0x33, 0 };
	static const uint32_t masked[] = {
		2, 1, 3, 0xa, 0, 0xb, 0, 0xc, 0, 0xd, 0, 0xe, 0, 0xf, 0
	};
	static const uint32_t plain[] = { 2, 1, 3, 0xa, 0, 0xb, 0, 0, 0 };
	HsaDbgWaveMessage message = { (void *)0x33, { { 0x11, 0x22 } } };
	HSA_DBG_WATCH_MODE modes[] = { HSA_DBG_WATCH_NONREAD, HSA_DBG_WATCH_ALL };
	void *addresses[] = { (void *)0xa, (void *)0xb };
	HsaEvent *events[] = { (void *)0xe, (void *)0xf };
	uint64_t masks[] = { 0xc, 0xd }, no_mask = 0;

	start("fiji", "1.11");
	assert_status(hsaKmtDbgWavefrontControl(1, HSA_DBG_WAVEOP_KILL,
						HSA_DBG_WAVEMODE_BROADCAST_PROCESS, 7, &message),
		      NOT_SUPPORTED);
	assert_content(wave, sizeof(wave));
	assert_status(hsaKmtDbgAddressWatch(1, 2, modes, addresses, masks, events), NOT_SUPPORTED);
	assert_content(masked, sizeof(masked));
	assert_status(hsaKmtDbgAddressWatch(1, 2, modes, addresses, &no_mask, NULL), NOT_SUPPORTED);
	assert_content(plain, sizeof(plain));
	assert_status(
		hsaKmtDbgAddressWatch(1, MAX_ALLOWED_NUM_POINTS + 1, modes, addresses, masks, NULL),
		INVALID_PARAMETER);
}
END_TEST

START_TEST(old_debugger_gives_its_version)
{
	uint32_t major, minor;

	start("gfx90a", "dkms");
	sim_set_old_debugger_version(10, 3);
	assert_ok(hsaKmtGetKernelDebugTrapVersionInfo(&major, &minor));
	ck_assert_uint_eq(major, 10);
	ck_assert_uint_eq(minor, 3);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("debug");
	TCase *driver = add_case(suite, "driver"), *gpus = add_case(suite, "gpus");
	TCase *legacy = add_case(suite, "legacy");

	tcase_set_tags(driver, "driver");
	add_table_test(driver, runtime_enable_follows_the_driver, mainline);
	add_table_test(driver, process_debugs_itself, mainline);
	add_table_test(driver, event_query_returns_when_nothing_is_pending, mainline);
	add_table_test(driver, snapshots_of_nothing_succeed, mainline);
	add_table_test(driver, refusals_are_left_in_errno, mainline);
	add_table_test(driver, tracee_waits_for_its_debugger, mainline);
	add_table_test(driver, mainline_has_no_old_debugger_version, mainline);

	tcase_add_loop_test(gpus, runtime_enable_reaches_the_driver_and_acquires, 0, 2);
	tcase_add_test(gpus, runtime_capabilities_are_the_drivers);
	tcase_add_test(gpus, firmware_without_debugging_is_not_supported);
	tcase_add_test(gpus, runtime_enable_comes_before_queues);
	tcase_add_test(gpus, device_snapshot_is_sized_to_the_gpus);
	tcase_add_loop_test(gpus, queue_snapshot_suspends_if_asked, 0, 2);
	tcase_add_test(gpus, failed_snapshot_leaves_queues_running);
	tcase_add_test(gpus, suspend_and_resume_count_queues);
	tcase_add_test(gpus, other_operations_pass_through_and_ignore_queues);

	tcase_add_test(legacy, legacy_registration_is_not_supported);
	tcase_add_test(legacy, legacy_requests_are_packed_without_padding);
	tcase_add_test(legacy, old_debugger_gives_its_version);
	return suite;
}
