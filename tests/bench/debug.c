// SPDX-License-Identifier: MIT
/* What runtimes and debuggers ask of the driver. */
#include <stdlib.h>
#include <unistd.h>

#include "bench/queue.h"
#include "hsakmt/linux/kfd_ioctl.h"

static pid_t self;
static uint32_t gpu_id;

static void enable_runtime(unsigned long unused)
{
	MUST(KMT(RuntimeEnable)(NULL, false));
}

static void disable_runtime(void)
{
	MUST(KMT(RuntimeDisable)());
}

static void attach(void)
{
	HSAuint32 size;
	void *info;

	MUST(KMT(DbgEnable)(&info, &size));
	free(info);
}

static void start_debugging(unsigned long queue_count)
{
	self = getpid();
	enable_runtime(0);
	make_queues(queue_count);
	attach();
}

static void stop_debugging(void)
{
	MUST(KMT(DbgDisable)());
	destroy_queues();
	disable_runtime();
}

#define WITH_RUNTIME .prepare = enable_runtime, .finish = disable_runtime
#define WITH_DEBUGGER(queue_count) \
	.prepare = start_debugging, .finish = stop_debugging, .parameter = (queue_count)

STEP("Check for the debugger's support", .parallel = true)
{
	MUST(KMT(CheckRuntimeDebugSupport)());
}

STEP("Enable and disable a runtime")
{
	enable_runtime(0);
	disable_runtime();
}

STEP("Get the runtime's capabilities", WITH_RUNTIME, .parallel = true)
{
	HSAuint32 capabilities;

	MUST(KMT(GetRuntimeCapabilities)(&capabilities));
}

STEP("Get the runtime's record for a core dump", WITH_RUNTIME, .parallel = true)
{
	struct kfd_runtime_info info;

	MUST(KMT(GetCoreRuntimeInfo)(&info));
}

static void find_gpu_id(unsigned long unused)
{
	HsaNodeProperties props;

	MUST(KMT(GetNodeProperties)(bench_gpu, &props));
	gpu_id = props.KFDGpuID;
}

STEP("Get a GPU's record for a core dump", .prepare = find_gpu_id)
{
	struct kfd_dbg_device_info_entry info;

	MUST(KMT(GetCoreDeviceInfo)(gpu_id, &info));
}

STEP("Attach and detach the debugger", WITH_RUNTIME)
{
	attach();
	MUST(KMT(DbgDisable)());
}

STEP("Get the debugger's list of GPUs", WITH_DEBUGGER(0))
{
	HSAuint32 count, size;
	void *entries;

	MUST(KMT(DbgGetDeviceData)(&entries, &count, &size));
	free(entries);
}

static void list_queues(void)
{
	HSAuint32 count, size;
	void *entries;

	MUST(KMT(DbgGetQueueData)(&entries, &count, &size, true));
	free(entries);
}

BENCH_ROWS({ "Suspend and list the queues", .step = list_queues, WITH_DEBUGGER(1) },
	   { "Suspend and list the queues; 100 live", .step = list_queues, WITH_DEBUGGER(100) })

STEP("Resume a queue through the debugger's ioctl", WITH_DEBUGGER(1))
{
	uint32_t id;
	struct kfd_ioctl_dbg_trap_args args = {
		.pid = self,
		.op = KFD_IOC_DBG_TRAP_RESUME_QUEUES,
		.resume_queues = { (uintptr_t)&id, 1, 0 },
	};
	HSAuint64 resumed;

	MUST(KMT(DebugTrapIoctl)(&args, &bench_queue, &resumed));
}

UNTIMED("Only drivers before Linux 5.17 or ROCm 5.7 have their ioctls",
	"DbgRegister DbgUnregister DbgWavefrontControl DbgAddressWatch GetKernelDebugTrapVersionInfo")
