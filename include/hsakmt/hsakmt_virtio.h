/* SPDX-License-Identifier: MIT */
/*
 * libhsakmt_virtio: lets a program in a virtual machine use the GPUs of its host.
 *
 * Each function does what its namesake in hsakmt.h does, and the rules at the top of that header
 * hold here too. The comments below give only the differences. The two libraries share no state, so
 * what one has made means nothing to the other.
 *
 * Any function that speaks to the host may also return:
 *
 *   KERNEL_COMMUNICATION_ERROR  the request could not be sent, the reply made no sense, or none
 * came within VHSAKMT_TIMEOUT_MS (30 seconds unless set). After that last case the host is lost to
 * this process, which can still free things.
 */
#ifndef HSAKMT_VIRTIO_H
#define HSAKMT_VIRTIO_H

#include <libdrm/amdgpu.h>

#include "hsakmt.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Opening and closing
 */

/*
 * Makes a context on the host, which lasts as long as the process.
 *
 *   KERNEL_IO_CHANNEL_NOT_OPENED  no virtio-gpu device leads to a host with ROCm
 *   NO_MEMORY                     this process already uses the addresses that the host has chosen
 */
HSAKMT_STATUS HSAKMTAPI vhsaKmtOpenKFD(void);
HSAKMT_STATUS HSAKMTAPI vhsaKmtCloseKFD(void);
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetVersion(HsaVersionInfo *VersionInfo);
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetXNACKMode(HSAint32 *enable);

/* @rDebug stays in the guest. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtRuntimeEnable(void *rDebug, bool setupTtmp);
HSAKMT_STATUS HSAKMTAPI vhsaKmtRuntimeDisable(void);
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetRuntimeCapabilities(HSAuint32 *caps_mask);

/*
 * The host's topology
 */

HSAKMT_STATUS HSAKMTAPI vhsaKmtAcquireSystemProperties(HsaSystemProperties *SystemProperties);
HSAKMT_STATUS HSAKMTAPI vhsaKmtReleaseSystemProperties(void);

/*
 * The host sends no member after FamilyID, so those are zero, and so is SVMAPISupported. Under its
 * plain name the function writes no further than FamilyID, which is the end in AMD's header.
 */
HSAKMT_STATUS HSAKMTAPI
vhsaKmtGetNodeProperties(HSAuint32 NodeId,
			 HsaNodeProperties *NodeProperties) __asm__("vhsaKmtGetNodeProperties_396");

/* The entry for the page of registers is all zeros, because a guest cannot map that page. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeMemoryProperties(HSAuint32 NodeId, HSAuint32 NumBanks,
						       HsaMemoryProperties *MemoryProperties);

/* INVALID_PARAMETER for more than 2048 caches, or more than the host will list. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeCacheProperties(HSAuint32 NodeId, HSAuint32 ProcessorId,
						      HSAuint32 NumCaches,
						      HsaCacheProperties *CacheProperties);
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetNodeIoLinkProperties(HSAuint32 NodeId, HSAuint32 NumIoLinks,
						       HsaIoLinkProperties *IoLinkProperties);
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetClockCounters(HSAuint32 NodeId, HsaClockCounters *Counters);
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetTileConfig(HSAuint32 NodeId, HsaGpuTileConfig *config);

/* The handle is for vamdgpu_query_gpu_info(), and not for libdrm. It needs the properties. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtGetAMDGPUDeviceHandle(HSAuint32 NodeId,
						     HsaAMDGPUDeviceHandle *DeviceHandle);

/*
 * Fills the struct amdgpu_gpu_info at @out, and returns 0 or -errno. The protocol cannot name a
 * GPU, so the host describes its first whatever @dev is.
 */
int vamdgpu_query_gpu_info(amdgpu_device_handle dev, void *out);

/*
 * Memory
 */

/* NOT_SUPPORTED if FixedAddress is set and the host chooses another address. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtAllocMemory(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
					   HsaMemFlags MemFlags, void **MemoryAddress);

/* The host unmaps the buffer from the GPUs, and keeps it for as long as a queue uses it. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtFreeMemory(void *MemoryAddress, HSAuint64 SizeInBytes);
HSAKMT_STATUS HSAKMTAPI vhsaKmtAvailableMemory(HSAuint32 Node, HSAuint64 *AvailableBytes);

/*
 * GPUs see registered memory at another address, which mapping it returns.
 *
 *   NOT_SUPPORTED  the guest's kernel cannot pass a program's pages to the host
 */
HSAKMT_STATUS HSAKMTAPI vhsaKmtRegisterMemoryWithFlags(void *MemoryAddress,
						       HSAuint64 MemorySizeInBytes,
						       HsaMemFlags MemFlags);

/* The dma-buf must be one of the same virtio-gpu device. It stays the caller's to close. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtRegisterGraphicsHandleToNodes(
	HSAuint64 GraphicsResourceHandle, HsaGraphicsResourceInfo *GraphicsResourceInfo,
	HSAuint64 NumberOfNodes, HSAuint32 *NodeArray);
HSAKMT_STATUS HSAKMTAPI vhsaKmtDeregisterMemory(void *MemoryAddress);

/* INVALID_PARAMETER for memory that was neither allocated nor registered. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtMapMemoryToGPU(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					      HSAuint64 *AlternateVAGPU);
HSAKMT_STATUS HSAKMTAPI vhsaKmtMapMemoryToGPUNodes(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
						   HSAuint64 *AlternateVAGPU,
						   HsaMemMapFlags MemMapFlags,
						   HSAuint64 NumberOfNodes, HSAuint32 *NodeArray);
HSAKMT_STATUS HSAKMTAPI vhsaKmtUnmapMemoryToGPU(void *MemoryAddress);

/* Registered memory is found by the program's address, and not by the GPUs'. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtQueryPointerInfo(const void *Pointer, HsaPointerInfo *PointerInfo);

/*
 * Events
 */

HSAKMT_STATUS HSAKMTAPI vhsaKmtCreateEvent(HsaEventDescriptor *EventDesc, bool ManualReset,
					   bool IsSignaled, HsaEvent **Event);
HSAKMT_STATUS HSAKMTAPI vhsaKmtDestroyEvent(HsaEvent *Event);
HSAKMT_STATUS HSAKMTAPI vhsaKmtSetEvent(HsaEvent *Event);
HSAKMT_STATUS HSAKMTAPI vhsaKmtResetEvent(HsaEvent *Event);
HSAKMT_STATUS HSAKMTAPI vhsaKmtQueryEventState(HsaEvent *Event);

/*
 * A wait ends when the event is set, or within about a millisecond of a GPU's write to the mailbox
 * at HWData2. An interrupt without such a write does not reach a guest.
 *
 *   NOT_SUPPORTED  an event has no mailbox: it is for memory faults, resets or the like
 */
HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnEvent(HsaEvent *Event, HSAuint32 Milliseconds);
HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnEvent_Ext(HsaEvent *Event, HSAuint32 Milliseconds,
					       uint64_t *event_age);
HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnMultipleEvents(HsaEvent *Events[], HSAuint32 NumEvents,
						    bool WaitOnAll, HSAuint32 Milliseconds);
HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnMultipleEvents_Ext(HsaEvent *Events[], HSAuint32 NumEvents,
							bool WaitOnAll, HSAuint32 Milliseconds,
							uint64_t *event_age);

/*
 * Queues
 */

/*
 * The ring, and an AQL queue's pointers, must lie in memory from vhsaKmtAllocMemory(). ErrorReason
 * is sent if it does too, though AMD's hosts ignore it.
 */
HSAKMT_STATUS HSAKMTAPI vhsaKmtCreateQueue(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					   HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					   void *QueueAddress, HSAuint64 QueueSizeInBytes,
					   HsaEvent *Event, HsaQueueResource *QueueResource);
HSAKMT_STATUS HSAKMTAPI vhsaKmtCreateQueueExt(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					      HSAuint32 QueuePercentage,
					      HSA_QUEUE_PRIORITY Priority, HSAuint32 SdmaEngineId,
					      void *QueueAddress, HSAuint64 QueueSizeInBytes,
					      HsaEvent *Event, HsaQueueResource *QueueResource);

/* It does not wait for the host, which stops the queue before it serves any later call. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtDestroyQueue(HSA_QUEUEID QueueId);
HSAKMT_STATUS HSAKMTAPI vhsaKmtSetTrapHandler(HSAuint32 NodeId, void *TrapHandlerBaseAddress,
					      HSAuint64 TrapHandlerSizeInBytes,
					      void *TrapBufferBaseAddress,
					      HSAuint64 TrapBufferSizeInBytes);

#ifdef __cplusplus
}
#endif

#endif
