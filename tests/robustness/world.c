// SPDX-License-Identifier: MIT
#include "robustness/world.h"

#include <sys/mman.h>
#include <unistd.h>

#include "robustness/trial.h"

/* The block of counters that every GPU has. */
#define SQ_BLOCK 14

struct world world;

static const HsaMemFlags pinned = { .ui32 = { .NonPaged = 1, .HostAccess = 1, .GTTAccess = 1 } };

static void *memory_with(uint64_t size, HsaMemFlags flags, bool mapped)
{
	void *memory = NULL;

	if (!hsaKmtAllocMemory(GPU_NODE, size, flags, &memory) && mapped)
		hsaKmtMapMemoryToGPU(memory, size, NULL);
	return memory;
}

static void build_memory(unsigned int needs)
{
	HsaGraphicsResourceInfo import = { 0 };
	HSAuint64 offset;

	if (needs & VRAM)
		world.memory =
			memory_with(BUFFER_SIZE, FLAGS(.NonPaged = 1, .HostAccess = 1), false);
	if (needs & HOST)
		world.memory = memory_with(BUFFER_SIZE, FLAGS(.HostAccess = 1), false);
	if (needs & SCRATCH)
		world.memory = memory_with(BUFFER_SIZE, FLAGS(.Scratch = 1), false);
	if (needs & REGISTERED && !hsaKmtRegisterMemory(world.pages, BUFFER_SIZE))
		world.memory = world.pages;
	if (needs & DMABUF)
		hsaKmtExportDMABufHandle(world.memory, BUFFER_SIZE, &world.dmabuf, &offset);
	if (needs & IMPORTED) {
		hsaKmtRegisterGraphicsHandleToNodes(world.dmabuf, &import, 1,
						    &(HSAuint32){ GPU_NODE });
		world.memory = import.MemoryAddress;
	}
	if (needs & MAPPED)
		hsaKmtMapMemoryToGPU(world.memory, BUFFER_SIZE, NULL);
	if (needs & SHARED)
		hsaKmtShareMemory(world.memory, BUFFER_SIZE, &world.shared);
}

static HsaMemoryObjectHandle import_buffer(int dmabuf)
{
	HsaHandleImportDesc description = { .device_handle = world.device,
					    .type = HSA_EXTERNAL_HANDLE_DMA_BUF,
					    .dmabuf_fd = dmabuf };
	HsaHandleImportResult result = { 0 };

	hsaKmtHandleImport(&description, &result, NULL);
	return result.buf_handle;
}

static void build_buffer(unsigned int needs)
{
	HSAuint64 offset;
	int other = -1;

	world.place = memory_with(BUFFER_SIZE, FLAGS(.OnlyAddress = 1), false);
	world.buffer = import_buffer(world.dmabuf);
	if (needs & PLACED)
		hsaKmtMemoryVaMap(world.buffer, 0, BUFFER_SIZE, (uintptr_t)world.place,
				  HSA_MEMORY_ACCESS_RW, GPU_NODE);

	hsaKmtExportDMABufHandle(memory_with(PAGE, pinned, false), PAGE, &other, &offset);
	world.stale_buffer = import_buffer(other);
	hsaKmtMemHandleFree(world.stale_buffer);
}

static HSA_QUEUEID stopped_queue(void)
{
	HsaQueueResource resource = { 0 };

	hsaKmtCreateQueue(GPU_NODE, HSA_QUEUE_COMPUTE, 0, HSA_QUEUE_PRIORITY_NORMAL, world.ring,
			  PAGE, NULL, &resource);
	return resource.QueueId;
}

static void build_work(unsigned int needs)
{
	HsaEventDescriptor descriptor = { 0 };

	if (needs & (RING | QUEUE)) {
		world.ring = memory_with(PAGE, pinned, true);
		world.resource.QueueWptrValue = (uintptr_t)memory_with(PAGE, pinned, true);
		world.resource.QueueRptrValue = world.resource.QueueWptrValue + sizeof(uint64_t);
	}
	if (needs & QUEUE) {
		world.stale_queue = stopped_queue();
		hsaKmtDestroyQueue(world.stale_queue);
		world.queue = stopped_queue();
	}
	if (needs & EVENTS) {
		hsaKmtCreateEvent(&descriptor, true, true, &world.stale_event);
		for (size_t i = 0; i < MANY_EVENTS; i++)
			hsaKmtCreateEvent(&descriptor, true, true, &world.events[i]);
		hsaKmtDestroyEvent(world.stale_event);
	}
}

static HSATraceId new_trace(void)
{
	HsaPmcTraceRoot root = { 0 };

	hsaKmtPmcRegisterTrace(GPU_NODE, 1, &world.counter, &root);
	return root.TraceId;
}

static void build_tools(unsigned int needs)
{
	HSAuint32 size;
	void *runtime;

	if (needs & DEBUGGER && !hsaKmtDbgEnable(&runtime, &size))
		free(runtime);
	if (needs & TRACE) {
		world.stale_trace = new_trace();
		hsaKmtPmcUnregisterTrace(GPU_NODE, world.stale_trace);
		world.trace = new_trace();
	}
	if (needs & MONITOR)
		hsaKmtSPMAcquire(GPU_NODE);
	if (needs & (SAMPLER | SAMPLING)) {
		hsaKmtPcSamplingCreate(GPU_NODE, &world.sampling, &world.stale_sampler);
		hsaKmtPcSamplingDestroy(GPU_NODE, world.stale_sampler);
		hsaKmtPcSamplingCreate(GPU_NODE, &world.sampling, &world.sampler);
	}
	if (needs & SAMPLING)
		hsaKmtPcSamplingStart(GPU_NODE, world.sampler);
}

void world_build(unsigned int needs)
{
	HsaSystemProperties system;
	HsaNodeProperties props;

	world = (struct world){
		.pages = user_pages(BUFFER_SIZE),
		.dmabuf = -1,
		.counter = { .Type = HSA_PROFILE_TYPE_PRIVILEGED_IMMEDIATE,
			     .BlockIndex = SQ_BLOCK },
		.sampling = { .value = 1000,
			      .method = HSA_PC_SAMPLING_METHOD_KIND_HOSTTRAP_V1,
			      .units = HSA_PC_SAMPLING_UNIT_INTERVAL_MICROSECONDS },
	};
	if (needs & UNOPENED)
		return;
	if (hsaKmtOpenKFD() || (!(needs & UNACQUIRED) && hsaKmtAcquireSystemProperties(&system)))
		trial_fail("the library does not start");

	if (!hsaKmtGetNodeProperties(GPU_NODE, &props))
		world.gpu_id = props.KFDGpuID;
	hsaKmtGetAMDGPUDeviceHandle(GPU_NODE, &world.device);
	if (needs & RUNTIME)
		hsaKmtRuntimeEnable(NULL, false);
	build_memory(needs);
	if (needs & BUFFER)
		build_buffer(needs);
	if (needs & DATA_FILE) {
		world.file = memfd_create("data", MFD_CLOEXEC);
		ck_assert_int_eq(ftruncate(world.file, BUFFER_SIZE), 0);
	}
	build_work(needs);
	build_tools(needs);

	/* Last, so that nothing takes its address. */
	if (world.memory) {
		world.stale_memory = memory_with(PAGE, pinned, false);
		hsaKmtFreeMemory(world.stale_memory, PAGE);
	}
}

unsigned int world_check(void)
{
	HsaEventDescriptor descriptor = { 0 };
	HSAKMT_STATUS opened = hsaKmtOpenKFD();
	HsaSystemProperties system;
	HsaAMDGPUDeviceHandle handle;
	unsigned int gpus = 0;
	HsaEvent *event;
	void *memory;

	if ((opened && opened != HSAKMT_STATUS_KERNEL_ALREADY_OPENED) ||
	    hsaKmtAcquireSystemProperties(&system))
		trial_fail("afterwards the library does not start");
	if (hsaKmtAllocMemory(0, PAGE, FLAGS(.HostAccess = 1), &memory) ||
	    hsaKmtMapMemoryToGPU(memory, PAGE, NULL) || hsaKmtUnmapMemoryToGPU(memory) ||
	    hsaKmtFreeMemory(memory, PAGE))
		trial_fail("afterwards memory does not work");
	if (hsaKmtCreateEvent(&descriptor, false, true, &event) || hsaKmtWaitOnEvent(event, 0) ||
	    hsaKmtDestroyEvent(event))
		trial_fail("afterwards events do not work");
	for (uint32_t node = 0; node < system.NumNodes; node++)
		gpus += !hsaKmtGetAMDGPUDeviceHandle(node, &handle);
	hsaKmtCloseKFD();
	return gpus;
}
