// SPDX-License-Identifier: MIT
#include "robustness/calls.h"

#include <unistd.h>

#include "robustness/trial.h"

struct call calls[192];
size_t call_count;

HSAKMT_STATUS call_make(const struct call *call, unsigned int wanted)
{
	mistake = (struct mistake){ .wanted = wanted };
	return trial_status(call->make());
}

#define JOIN(a, b)     a##b
#define NUMBERED(a, b) JOIN(a, b)

/* CALL(function, (arguments), further members of struct call) */
#define CALL(name, list, ...)                                                           \
	static HSAKMT_STATUS NUMBERED(make_, __LINE__)(void)                            \
	{                                                                               \
		return hsaKmt##name list;                                               \
	}                                                                               \
	__attribute__((constructor)) static void NUMBERED(add_, __LINE__)(void)         \
	{                                                                               \
		calls[call_count++] = (struct call){ .function = #name,                 \
						     .arguments = #list,                \
						     .make = NUMBERED(make_, __LINE__), \
						     __VA_ARGS__ };                     \
	}                                                                               \
	struct call

/* Results */

static union {
	HsaSystemProperties system;
	HsaNodeProperties node;
	HsaMemoryProperties banks[8];
	HsaCacheProperties cache;
	HsaIoLinkProperties link;
	HsaPointerInfo pointer;
	HsaGraphicsResourceInfo import;
	HsaQueueInfo queue;
	HsaPmcTraceRoot trace;
	HsaHandleImportResult handle;
	HsaEvent *event;
	void *memory;
	int fd;
	char anything[PAGE];
} out;
static HSAuint64 wide;
static HSAuint32 narrow, entry_size;
static bool flag;

#define OUT POINTER(&out)

#define GONE .status = HSAKMT_STATUS_NOT_SUPPORTED

static void free_memory(void)
{
	hsaKmtFreeMemory(out.memory, BUFFER_SIZE);
}

static void deregister_pages(void)
{
	hsaKmtDeregisterMemory(world.pages);
}

static void deregister_dmabuf(void)
{
	hsaKmtDeregisterMemory(out.import.MemoryAddress);
}

static void deregister_shared(void)
{
	hsaKmtDeregisterMemory(out.memory);
}

static void unmap_memory(void)
{
	hsaKmtUnmapMemoryToGPU(world.memory);
}

static void close_fd(void)
{
	close(out.fd);
}

static void free_block(void)
{
	free(out.memory);
}

static void destroy_event(void)
{
	hsaKmtDestroyEvent(out.event);
}

static void destroy_queue(void)
{
	hsaKmtDestroyQueue(world.resource.QueueId);
}

/* The process and its topology */

CALL(OpenKFD, (), .needs = UNOPENED, .once = true, .unopened = true);
CALL(CloseKFD, (), .once = true, .unopened = true);
CALL(GetVersion, (OUT));
CALL(ModelEnabled, (OUT), .unopened = true);
CALL(AcquireSystemProperties, (OUT), .needs = UNACQUIRED);
CALL(ReleaseSystemProperties, (), .unopened = true);
CALL(GetNodeProperties, (NODE, OUT));
CALL(GetNodeMemoryProperties, (NODE, COUNT(8), OUT));
CALL(GetNodeCacheProperties, (NODE, ANY(0), COUNT(1), OUT));
CALL(GetNodeIoLinkProperties, (NODE, COUNT(1), OUT));
CALL(GetClockCounters, (NODE, OUT));
CALL(GetClockCountersPrecise, (NODE, OUT));
CALL(GetNodeWallclockFrequency, (NODE, OUT));
CALL(GetAMDGPUDeviceHandle, (GPU, OUT));
CALL(GetTileConfig, (GPU, POINTER(&(HsaGpuTileConfig){ 0 })));
CALL(OpenSMI, (GPU, OUT), .undo = close_fd);

/* Memory */

#define ALLOCATE(...) \
	CALL(AllocMemory, (NODE, SIZE(BUFFER_SIZE), FLAGS(__VA_ARGS__), OUT), .undo = free_memory)

ALLOCATE(.HostAccess = 1);
ALLOCATE(.NonPaged = 1);
ALLOCATE(.NonPaged = 1, .HostAccess = 1);
ALLOCATE(.NonPaged = 1, .HostAccess = 1, .GTTAccess = 1, .AQLQueueMemory = 1);
ALLOCATE(.NonPaged = 1, .NoAddress = 1);
ALLOCATE(.OnlyAddress = 1);
ALLOCATE(.Scratch = 1);
CALL(AllocMemoryAlign,
     (NODE, SIZE(BUFFER_SIZE), REFUSE("alignment", 8 * MIB, 1, 3 * PAGE, 1ULL << 63, HUGE_SIZES),
      FLAGS(.HostAccess = 1), OUT),
     .undo = free_memory);
CALL(FreeMemory, (ADDRESS(world.memory), ANY(BUFFER_SIZE)), .needs = VRAM, .once = true);
CALL(FreeMemory, (world.memory, BUFFER_SIZE), .needs = HOST, .once = true);
CALL(FreeMemory, (world.memory, BUFFER_SIZE), .needs = SCRATCH | MAPPED, .once = true);
CALL(AvailableMemory, (GPU, OUT));
CALL(SetMemoryPolicy, (NODE, KIND(0), KIND(0), ANY_ADDRESS(0), ANY(0)),
     .status = HSAKMT_STATUS_NOT_IMPLEMENTED);
CALL(QueryPointerInfo, (ADDRESS(world.memory), OUT), .needs = VRAM | MAPPED);
CALL(SetMemoryUserData, (ADDRESS(world.memory), ANY_POINTER(&out)), .needs = HOST);
CALL(ReplaceAsanHeaderPage, (ADDRESS(world.memory)), .needs = VRAM);
CALL(ReturnAsanHeaderPage, (ADDRESS(world.memory)), .needs = VRAM);

CALL(RegisterMemory, (ADDRESS(world.pages), SIZE(BUFFER_SIZE)), .undo = deregister_pages);
CALL(RegisterMemoryToNodes, (ADDRESS(world.pages), SIZE(BUFFER_SIZE), COUNT(1), GPU_LIST),
     .undo = deregister_pages);
CALL(RegisterMemoryWithFlags, (ADDRESS(world.pages), SIZE(BUFFER_SIZE), FLAGS(.HostAccess = 1)),
     .undo = deregister_pages);
CALL(DeregisterMemory, (ADDRESS(world.memory)), .needs = REGISTERED, .once = true);
CALL(DeregisterMemory, (world.memory), .needs = VRAM | DMABUF | IMPORTED, .once = true);

#define MAP(kind)                                                                           \
	CALL(MapMemoryToGPU, (ADDRESS(world.memory), ANY(BUFFER_SIZE), ANY_POINTER(&wide)), \
	     .needs = (kind), .undo = unmap_memory)

MAP(VRAM);
MAP(REGISTERED);
MAP(SCRATCH);
CALL(MapMemoryToGPUNodes,
     (ADDRESS(world.memory), ANY(BUFFER_SIZE), ANY_POINTER(&wide), (HsaMemMapFlags){ 0 }, COUNT(1),
      GPU_LIST),
     .needs = HOST | MAPPED, .undo = unmap_memory);
CALL(UnmapMemoryToGPU, (ANY_ADDRESS(world.memory)), .needs = VRAM | MAPPED);
CALL(UnmapMemoryToGPU, (world.memory), .needs = REGISTERED | MAPPED);
CALL(UnmapMemoryToGPU, (world.memory), .needs = SCRATCH | MAPPED);
CALL(UnmapGraphicHandle, (ANY_NODE, (uintptr_t)ANY_ADDRESS(world.memory), ANY(BUFFER_SIZE)),
     .needs = VRAM | DMABUF | IMPORTED | MAPPED);

#define ACCESS POINTER((&(HSA_SVM_ATTRIBUTE){ KIND(HSA_SVM_ATTR_ACCESS), GPU }))

CALL(SVMSetAttr, (ADDRESS(world.pages), SIZE(BUFFER_SIZE), COUNT(1), ACCESS));
CALL(SVMGetAttr, (ADDRESS(world.pages), SIZE(BUFFER_SIZE), COUNT(1), ACCESS));
CALL(SetXNACKMode, (ANY(1)));
CALL(GetXNACKMode, (OUT));

/* Sharing */

CALL(ExportDMABufHandle, (ADDRESS(world.memory), COUNT(PAGE), OUT, POINTER(&wide)), .needs = VRAM,
     .undo = close_fd);
CALL(RegisterGraphicsHandleToNodes, (DMABUF_FD, OUT, COUNT(1), GPU_LIST), .needs = VRAM | DMABUF,
     .undo = deregister_dmabuf);
CALL(RegisterGraphicsHandleToNodesExt,
     (DMABUF_FD, OUT, COUNT(0), NULL, (HSA_REGISTER_MEM_FLAGS){ 0 }), .needs = VRAM | DMABUF,
     .undo = deregister_dmabuf);
CALL(ShareMemory, (ADDRESS(world.memory), ANY(BUFFER_SIZE), OUT), .needs = VRAM);
CALL(RegisterSharedHandle, (shared_handle(), OUT, POINTER(&wide)), .needs = VRAM | SHARED,
     .undo = deregister_shared);
CALL(RegisterSharedHandleToNodes, (shared_handle(), OUT, POINTER(&wide), COUNT(1), GPU_LIST),
     .needs = VRAM | SHARED, .undo = deregister_shared);

#define RETIRED .status = HSAKMT_STATUS_NOT_IMPLEMENTED

CALL(MapGraphicHandle, (GPU, KIND(0), KIND(0), COUNT(0), SIZE(PAGE), OUT), RETIRED);
CALL(ProcessVMRead, (KIND(1), OUT, COUNT(1), OUT, COUNT(1), POINTER(&wide)), RETIRED);
CALL(ProcessVMWrite, (KIND(1), OUT, COUNT(1), OUT, COUNT(1), POINTER(&wide)), RETIRED);

/* Buffers that the caller places */

#define HANDLE_TYPE                                                          \
	REFUSE("type", HSA_EXTERNAL_HANDLE_DMA_BUF, HSA_EXTERNAL_HANDLE_KMS, \
	       HSA_EXTERNAL_HANDLE_FABRIC, INT32_MAX)
#define PLACE	    REFUSE("address", world.place, 1, 1ULL << 63, -PAGE)
#define WITH_BUFFER (VRAM | DMABUF | BUFFER)

static void free_handle(void)
{
	hsaKmtMemHandleFree(out.handle.buf_handle);
}

static void unplace_buffer(void)
{
	hsaKmtMemoryVaUnmap(world.buffer, 0, BUFFER_SIZE, (uintptr_t)world.place, GPU_NODE);
}

CALL(GetAmdGPUDeviceFd, (DEVICE, OUT));
CALL(HandleImport,
     (POINTER((&(HsaHandleImportDesc){ .device_handle = DEVICE,
				       .type = HANDLE_TYPE,
				       .dmabuf_fd = DMABUF_FD,
				       .metadata = 7 })),
      OUT, ANY_POINTER((&(HsaHandleImportFlags){ { .IPCHandle = 1, .UpdateMetadata = 1 } }))),
     .needs = VRAM | DMABUF, .undo = free_handle);
CALL(HandleExport,
     (POINTER((&(HsaHandleExportDesc){ DEVICE, HANDLE_TYPE, BUFFER_HANDLE, ANY(BUFFER_SIZE) })),
      OUT, NULL),
     .needs = WITH_BUFFER, .undo = close_fd);
CALL(MemoryVaMap,
     (BUFFER_HANDLE, REFUSE("offset", 0, 1, HUGE_SIZES), SIZE(BUFFER_SIZE), PLACE,
      KIND(HSA_MEMORY_ACCESS_RW), GPU),
     .needs = WITH_BUFFER, .undo = unplace_buffer, .once = true);
CALL(MemoryVaUnmap, (BUFFER_HANDLE, ANY(0), ANY(BUFFER_SIZE), PLACE, GPU),
     .needs = WITH_BUFFER | PLACED, .once = true);
CALL(MemoryCpuMap, (BUFFER_HANDLE, OUT), .needs = WITH_BUFFER);
CALL(MemoryGetCpuAddr, (DEVICE, BUFFER_HANDLE, OUT), .needs = WITH_BUFFER);
CALL(MemHandleFree, (BUFFER_HANDLE), .needs = WITH_BUFFER | PLACED, .once = true);
CALL(MemHandleFreePreserveMetadata, (BUFFER_HANDLE), .needs = WITH_BUFFER, .once = true);

CALL(AisReadWriteFile,
     (ADDRESS(world.memory), REFUSE("size", PAGE, 2 * BUFFER_SIZE, HUGE_SIZES),
      REFUSE("descriptor", world.file, 999, -1), ANY(0), KIND(HSA_AIS_READ), ANY_POINTER(&wide),
      ANY_POINTER(&narrow)),
     .needs = VRAM | DATA_FILE);

/* What no released driver can do */

#define SEMAPHORE ((HSA_EXTERNAL_SEMAPHORE_HANDLE){ ANY(1) })

CALL(SetSigbusDelay, (GPU, ANY(0)));
CALL(SetPersistingCacheSize, (GPU, ANY(0)), GONE);
CALL(ImportExternalSemaphore, (GPU, OUT, KIND(0), OUT), GONE);
CALL(DestroyExternalSemaphore, (SEMAPHORE), GONE);
CALL(QueueSignalExternalSemaphore, (QUEUE_ID, SEMAPHORE, ANY(1)), GONE);
CALL(QueueWaitExternalSemaphore, (QUEUE_ID, SEMAPHORE, ANY(1)), GONE);

/* Events */

CALL(CreateEvent,
     (POINTER((&(HsaEventDescriptor){ .EventType = KIND(0), .NodeId = ANY_NODE })), false, true,
      OUT),
     .undo = destroy_event);
CALL(DestroyEvent, (EVENT), .needs = EVENTS, .once = true);
CALL(SetEvent, (EVENT), .needs = EVENTS);
CALL(ResetEvent, (EVENT), .needs = EVENTS);
CALL(QueryEventState, (EVENT), .needs = EVENTS);
CALL(WaitOnEvent, (EVENT, ANY(0)), .needs = EVENTS);
CALL(WaitOnEvent_Ext, (EVENT, ANY(0), ANY_POINTER(&wide)), .needs = EVENTS);
CALL(WaitOnMultipleEvents, (EVENT_LIST, COUNT(2), true, ANY(0)), .needs = EVENTS);
CALL(WaitOnMultipleEvents_Ext,
     (POINTER(world.events), COUNT(MANY_EVENTS), false, ANY(0), ANY_POINTER(&out)),
     .needs = EVENTS);

/* Queues */

#define PERCENTAGE REFUSE("percentage", 100, 101, UINT32_MAX)
#define PRIORITY   REFUSE("priority", 0, -4, 4, INT32_MAX, INT32_MIN)
#define RING_SIZE  REFUSE("size", PAGE, PAGE + 1, 4 * GIB + PAGE, HUGE_SIZES)
#define CREATE_QUEUE(type)                                                           \
	CALL(CreateQueue,                                                            \
	     (GPU, KIND(type), PERCENTAGE, PRIORITY, ADDRESS(world.ring), RING_SIZE, \
	      EVENT_OR_NULL, POINTER(&world.resource)),                              \
	     .needs = RING | EVENTS, .undo = destroy_queue)

CREATE_QUEUE(HSA_QUEUE_COMPUTE);
CREATE_QUEUE(HSA_QUEUE_COMPUTE_AQL);
CALL(CreateQueueExt,
     (GPU, KIND(HSA_QUEUE_SDMA_BY_ENG_ID), PERCENTAGE, PRIORITY, KIND(1), ADDRESS(world.ring),
      RING_SIZE, NULL, POINTER(&world.resource)),
     .needs = RING, .undo = destroy_queue);
CALL(CreateQueueV2,
     (GPU, KIND(HSA_QUEUE_COMPUTE_AQL), PERCENTAGE, PRIORITY, ANY(0), ADDRESS(world.ring),
      RING_SIZE, REFUSE("metadata size", 0, 1, 3 * PAGE, 4 * GIB, HUGE_SIZES), NULL,
      POINTER(&world.resource)),
     .needs = RING, .undo = destroy_queue);
CALL(GetKernelQueueId, (QUEUE_ID, OUT), .needs = QUEUE);
CALL(QueueRingDoorbell, (QUEUE_ID, ANY(0)), .needs = QUEUE);
CALL(UpdateQueue, (QUEUE_ID, PERCENTAGE, PRIORITY, ANY_ADDRESS(world.ring), RING_SIZE, NULL),
     .needs = QUEUE);
CALL(DestroyQueue, (QUEUE_ID), .needs = QUEUE, .once = true);
CALL(SetQueueCUMask, (QUEUE_ID, COUNT(32), POINTER(&(HSAuint32){ 0xf })), .needs = QUEUE);
CALL(GetQueueInfo, (QUEUE_ID, OUT), .needs = QUEUE);
CALL(AllocQueueGWS, (QUEUE_ID, ANY(1), ANY_POINTER(&narrow)), .needs = QUEUE, .once = true);
CALL(SetTrapHandler, (GPU, ANY_ADDRESS(world.ring), ANY(PAGE), ANY_ADDRESS(0), ANY(0)),
     .needs = RING);

/* Debugging */

static struct kfd_ioctl_dbg_trap_args *suspension(void)
{
	static struct kfd_ioctl_dbg_trap_args args;

	args = (struct kfd_ioctl_dbg_trap_args){
		.pid = KIND(getpid()),
		.op = KIND(KFD_IOC_DBG_TRAP_SUSPEND_QUEUES),
		.suspend_queues.queue_array_ptr = (uintptr_t)POINTER(&narrow),
		.suspend_queues.num_queues = COUNT(1),
	};
	return POINTER(&args);
}

CALL(CheckRuntimeDebugSupport, (), .needs = UNACQUIRED);
CALL(RuntimeEnable, (ANY_ADDRESS(0), false), .needs = UNACQUIRED, .once = true);
CALL(RuntimeDisable, (), .needs = RUNTIME);
CALL(GetRuntimeCapabilities, (OUT), .needs = RUNTIME);
CALL(GetCoreRuntimeInfo, (OUT), .needs = RUNTIME);
CALL(GetCoreDeviceInfo, (GPU_ID, OUT));
CALL(DbgEnable, (OUT, POINTER(&narrow)), .needs = RUNTIME, .undo = free_block, .once = true);
CALL(DbgDisable, (), .needs = RUNTIME | DEBUGGER, .once = true);
CALL(DbgGetDeviceData, (OUT, POINTER(&narrow), POINTER(&entry_size)), .needs = RUNTIME | DEBUGGER,
     .undo = free_block);
CALL(DbgGetQueueData, (OUT, POINTER(&narrow), POINTER(&entry_size), true),
     .needs = RUNTIME | DEBUGGER | QUEUE, .undo = free_block);
CALL(DebugTrapIoctl, (suspension(), ANY_POINTER(&(HSA_QUEUEID){ QUEUE_ID }), ANY_POINTER(&wide)),
     .needs = RUNTIME | DEBUGGER | QUEUE);
CALL(DbgRegister, (GPU), GONE);
CALL(DbgUnregister, (GPU), GONE);
CALL(DbgWavefrontControl, (GPU, KIND(HSA_DBG_WAVEOP_HALT), KIND(0), ANY(0), OUT), GONE);
CALL(DbgAddressWatch, (GPU, COUNT(1), OUT, OUT, OUT, ANY_POINTER(world.events)), GONE);
CALL(GetKernelDebugTrapVersionInfo, (OUT, POINTER(&narrow)), GONE);

/* Profiling */

CALL(PmcGetCounterProperties, (GPU, OUT));
CALL(PmcRegisterTrace, (GPU, COUNT(1), POINTER(&world.counter), OUT));
CALL(PmcUnregisterTrace, (GPU, TRACE_ID), .needs = TRACE, .once = true);
CALL(PmcAcquireTraceAccess, (GPU, TRACE_ID), .needs = TRACE, GONE);
CALL(PmcReleaseTraceAccess, (ANY_NODE, TRACE_ID), .needs = TRACE);
CALL(PmcStartTrace, (TRACE_ID, OUT, SIZE(PAGE)), .needs = TRACE, GONE);
CALL(PmcQueryTrace, (TRACE_ID), .needs = TRACE, GONE);
CALL(PmcStopTrace, (TRACE_ID), .needs = TRACE, GONE);

CALL(SPMAcquire, (GPU), .once = true);
CALL(SPMRelease, (GPU), .needs = MONITOR, .once = true);
CALL(SPMSetDestBuffer,
     (GPU, ANY(PAGE), POINTER(&(HSAuint32){ 0 }), POINTER(&narrow), ANY_POINTER(&out),
      POINTER(&flag)),
     .needs = MONITOR);

CALL(PcSamplingSupport, ());
CALL(PcSamplingQueryCapabilities, (GPU, ANY_POINTER(&out), ANY(1), POINTER(&narrow)));
CALL(PcSamplingCreate, (GPU, POINTER(&world.sampling), OUT));
CALL(PcSamplingStart, (GPU, SAMPLER_ID), .needs = SAMPLER, .once = true);
CALL(PcSamplingStop, (GPU, SAMPLER_ID), .needs = SAMPLING, .once = true);
CALL(PcSamplingDestroy, (GPU, SAMPLER_ID), .needs = SAMPLING, .once = true);
