// SPDX-License-Identifier: MIT
/* Preloaded before the library, this gives it the one fault that $FAULT names. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hsakmt/hsakmt.h"

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

#define MULTIPLIER_WORD 74 /* in the kernel's image */

static bool forked;
static uint32_t *last_code;
static void *last_pinned;

static bool has(const char *fault)
{
	const char *chosen = getenv("FAULT");

	return chosen && !strcmp(chosen, fault);
}

/* The CPU gets other pages than the GPU has. */
static void detach(void *memory)
{
	if (mmap(memory, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		 0) != memory)
		abort();
}

static void in_parent(void)
{
	if (has("fork-moves-pages") && last_pinned)
		detach(last_pinned);
}

static void in_child(void)
{
	forked = last_pinned;
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, in_parent, in_child);
}

HSAKMT_STATUS hsaKmtAllocMemory(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
				HsaMemFlags MemFlags, void **MemoryAddress)
{
	const bool pinned = MemFlags.ui32.GTTAccess;
	const bool vram = PreferredNode && MemFlags.ui32.NonPaged && !pinned;
	HSAKMT_STATUS status;

	if (has("crash") && MemFlags.ui32.Scratch)
		raise(SIGSEGV);
	MemFlags.ui32.ReadOnly = has("read-only-vram") && vram;
	status = REAL(hsaKmtAllocMemory)(PreferredNode, SizeInBytes, MemFlags, MemoryAddress);
	if (status)
		return status;
	if (has("dirty-pages") && !PreferredNode)
		((char *)*MemoryAddress)[SizeInBytes - 1] = 1;
	if (has("detached-vram") && vram && MemFlags.ui32.HostAccess)
		detach(*MemoryAddress);
	if (MemFlags.ui32.ExecuteAccess)
		last_code = *MemoryAddress;
	if (pinned)
		last_pinned = *MemoryAddress;
	return status;
}

HSAKMT_STATUS hsaKmtAllocMemoryAlign(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
				     HSAuint64 Alignment, HsaMemFlags MemFlags,
				     void **MemoryAddress)
{
	return REAL(hsaKmtAllocMemoryAlign)(PreferredNode, SizeInBytes,
					    has("no-alignment") ? 0 : Alignment, MemFlags,
					    MemoryAddress);
}

HSAKMT_STATUS hsaKmtFreeMemory(void *MemoryAddress, HSAuint64 SizeInBytes)
{
	return has("leak") ? HSAKMT_STATUS_SUCCESS
			   : REAL(hsaKmtFreeMemory)(MemoryAddress, SizeInBytes);
}

HSAKMT_STATUS hsaKmtQueryPointerInfo(const void *Pointer, HsaPointerInfo *PointerInfo)
{
	const HSAKMT_STATUS status = REAL(hsaKmtQueryPointerInfo)(Pointer, PointerInfo);

	PointerInfo->SizeInBytes += has("wrong-size");
	return has("child-inherits") && forked ? HSAKMT_STATUS_SUCCESS : status;
}

HSAKMT_STATUS hsaKmtMapMemoryToGPUNodes(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					HSAuint64 *AlternateVAGPU, HsaMemMapFlags MemMapFlags,
					HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	const bool forgets = has("no-peer-mapping") && NumberOfNodes > 1;
	const HSAKMT_STATUS status = REAL(hsaKmtMapMemoryToGPUNodes)(
		MemoryAddress, MemorySizeInBytes, AlternateVAGPU, MemMapFlags,
		NumberOfNodes - forgets, NodeArray + forgets);

	if (has("lost-offset") && (uintptr_t)MemoryAddress % 4096)
		*AlternateVAGPU =
			(*AlternateVAGPU ? *AlternateVAGPU : (uintptr_t)MemoryAddress) & ~4095ULL;
	return status;
}

HSAKMT_STATUS hsaKmtSVMSetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
			       HSA_SVM_ATTRIBUTE *attrs)
{
	return has("no-attributes") ? HSAKMT_STATUS_SUCCESS
				    : REAL(hsaKmtSVMSetAttr)(start_addr, size, nattr, attrs);
}

/* Stands in for the buffer that was to be imported. */
static HSAKMT_STATUS other_buffer(HSAuint64 size, void **memory)
{
	return hsaKmtAllocMemory(1, size, (HsaMemFlags){ .ui32.NonPaged = 1 }, memory);
}

HSAKMT_STATUS hsaKmtRegisterSharedHandle(const HsaSharedMemoryHandle *SharedMemoryHandle,
					 void **MemoryAddress, HSAuint64 *SizeInBytes)
{
	const HSAKMT_STATUS status =
		REAL(hsaKmtRegisterSharedHandle)(SharedMemoryHandle, MemoryAddress, SizeInBytes);

	return has("wrong-import") ? other_buffer(*SizeInBytes, MemoryAddress) : status;
}

HSAKMT_STATUS hsaKmtRegisterGraphicsHandleToNodes(HSAuint64 GraphicsResourceHandle,
						  HsaGraphicsResourceInfo *GraphicsResourceInfo,
						  HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	HsaGraphicsResourceInfo *info = GraphicsResourceInfo;
	const HSAKMT_STATUS status = REAL(hsaKmtRegisterGraphicsHandleToNodes)(
		GraphicsResourceHandle, info, NumberOfNodes, NodeArray);

	return has("wrong-import") ? other_buffer(info->SizeInBytes, &info->MemoryAddress) : status;
}

HSAKMT_STATUS hsaKmtCreateQueue(HSAuint32 NodeId, HSA_QUEUE_TYPE Type, HSAuint32 QueuePercentage,
				HSA_QUEUE_PRIORITY Priority, void *QueueAddress,
				HSAuint64 QueueSizeInBytes, HsaEvent *Event,
				HsaQueueResource *QueueResource)
{
	if (has("wrong-arithmetic") && Type == HSA_QUEUE_COMPUTE_AQL)
		last_code[MULTIPLIER_WORD] ^= 1 << 9;
	if (has("no-queue-in-thread") && gettid() != getpid())
		return HSAKMT_STATUS_ERROR;
	return REAL(hsaKmtCreateQueue)(NodeId, Type, QueuePercentage, Priority, QueueAddress,
				       QueueSizeInBytes, Event, QueueResource);
}

HSAKMT_STATUS hsaKmtUpdateQueue(HSA_QUEUEID QueueId, HSAuint32 QueuePercentage,
				HSA_QUEUE_PRIORITY Priority, void *QueueAddress,
				HSAuint64 QueueSize, HsaEvent *Event)
{
	return REAL(hsaKmtUpdateQueue)(QueueId, has("no-pause") ? 100 : QueuePercentage, Priority,
				       QueueAddress, QueueSize, Event);
}

HSAKMT_STATUS hsaKmtResetEvent(HsaEvent *Event)
{
	return has("no-reset") ? HSAKMT_STATUS_SUCCESS : REAL(hsaKmtResetEvent)(Event);
}

HSAKMT_STATUS hsaKmtWaitOnMultipleEvents(HsaEvent *Events[], HSAuint32 NumEvents, bool WaitOnAll,
					 HSAuint32 Milliseconds)
{
	/* On a busy host, a queue that runs could seem to be paused. */
	if (has("no-pause"))
		Milliseconds = 5000;
	return REAL(hsaKmtWaitOnMultipleEvents)(Events, NumEvents, WaitOnAll && !has("any-for-all"),
						Milliseconds);
}
