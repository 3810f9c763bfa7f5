/* SPDX-License-Identifier: MIT */
/*
 * libhsakmt: the user-space interface to AMD's GPU compute driver.
 *
 * Any thread may call any function, but none may be called from a signal handler. A forked child
 * starts with the library closed and with none of its parent's GPU memory, queues or events; it may
 * open again, whatever the parent's threads were doing.
 *
 * Statuses are named here without their HSAKMT_STATUS_ prefix. Each function lists those that have
 * a meaning of its own. Unless it says otherwise, it may also return:
 *
 *   KERNEL_IO_CHANNEL_NOT_OPENED  this process does not have the library open
 *   INVALID_NODE_UNIT             there is no such node, or it is a CPU where a GPU is needed
 *   INVALID_PARAMETER             a needed pointer is NULL, or a value is past a stated limit
 *   NO_MEMORY                     the library or the driver ran out
 *   ERROR                         any other failure; HSAKMT_DEBUG_LEVEL=7 shows the cause
 */
#ifndef _HSAKMT_H_
#define _HSAKMT_H_

#include "hsakmttypes.h"

#ifdef __cplusplus
extern "C" {
#endif

struct kfd_dbg_device_info_entry;
struct kfd_ioctl_dbg_trap_args;
struct kfd_runtime_info;

/*
 * Opening and closing
 */

/*
 * Connects this process to the driver, reads the environment and the topology, and sets up the
 * GPUs' address space. Opens are counted: balance each one that returned either of the first two
 * statuses with hsaKmtCloseKFD(). After a failure the call may be repeated.
 *
 *   KERNEL_ALREADY_OPENED         not the first open; it counts all the same
 *   KERNEL_IO_CHANNEL_NOT_OPENED  there is no driver, or no permission for it or for any GPU
 *   DRIVER_MISMATCH               the driver's major version is not 1
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtOpenKFD(void);

/*
 * Undoes one open. The driver keeps its side for the life of the process, so even the last close
 * frees nothing: memory, queues and events are still there after the next open.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtCloseKFD(void);

/*
 * Gives the version of the driver's interface. A driver may be built without some of its version's
 * features.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetVersion(HsaVersionInfo *VersionInfo);

/*
 * Tells whether a software model (see hsakmtmodeliface.h) stands in for the driver. This works
 * without an open, and then says false.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtModelEnabled(bool *enable);

/*
 * Topology
 *
 * The node queries answer from the snapshot that hsaKmtAcquireSystemProperties() holds, and give
 * INVALID_NODE_UNIT without one. Nodes are numbered from 0, leaving out GPUs that this process
 * cannot use.
 */

/*
 * Takes a snapshot of the machine's nodes, or keeps the one that is held. This is not counted. To
 * see changes to the machine, release and acquire again.
 *
 *   ERROR  the topology or an HSA_OVERRIDE_GFX_VERSION variable is unreadable
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtAcquireSystemProperties(HsaSystemProperties *SystemProperties);

/*
 * Lets go of the snapshot, and of the doorbells of GPUs that have no queue. Allocations and MMIO
 * pages stay. It always succeeds, even with no snapshot or no open.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtReleaseSystemProperties(void);

/*
 * Describes a node. Its counts of banks, caches and links size the arrays of its other queries.
 *
 * This header links to a name that carries the structure's size. The plain name, which dlsym() and
 * older headers reach, fills only the fields before CwsrSize.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeProperties(
	HSAuint32 NodeId, HsaNodeProperties *NodeProperties) __asm__("hsaKmtGetNodeProperties_396");

/*
 * Fills @NumBanks entries, at most 1024: the node's memory banks, then a GPU's address ranges (LDS,
 * scratch, SVM and the MMIO page), then zeros.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeMemoryProperties(HSAuint32 NodeId, HSAuint32 NumBanks,
						      HsaMemoryProperties *MemoryProperties);

/*
 * Describes the node's first @NumCaches caches. @ProcessorId is ignored.
 *
 *   INVALID_PARAMETER  the node has fewer
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeCacheProperties(HSAuint32 NodeId, HSAuint32 ProcessorId,
						     HSAuint32 NumCaches,
						     HsaCacheProperties *CacheProperties);

/*
 * Describes the first @NumIoLinks links that lead from the node, direct or through CPUs.
 *
 *   INVALID_PARAMETER  the node has fewer
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeIoLinkProperties(HSAuint32 NodeId, HSAuint32 NumIoLinks,
						      HsaIoLinkProperties *IoLinkProperties);

/*
 * Gives a GPU's amdgpu_device_handle, whose address space is the one that this library uses. The
 * library owns it: do not deinitialize it.
 *
 *   INVALID_HANDLE  libdrm could not open this GPU
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetAMDGPUDeviceHandle(HSAuint32 NodeId,
						    HsaAMDGPUDeviceHandle *DeviceHandle);

/*
 * Gives the descriptor of the render node behind a handle from hsaKmtGetAMDGPUDeviceHandle(). It is
 * only lent: do not close it.
 *
 *   INVALID_HANDLE  the handle is not from hsaKmtGetAMDGPUDeviceHandle()
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetAmdGPUDeviceFd(HsaAMDGPUDeviceHandle DeviceHandle, int *fd);

/*
 * Gives a GPU's tiling modes, for laying out images. As many as fit go into the caller's two
 * arrays, either of which may be NULL if its length is 0.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetTileConfig(HSAuint32 NodeId, HsaGpuTileConfig *config);

/*
 * Allocating memory
 *
 * No GPU can reach an allocation until it is mapped.
 */

/*
 * Allocates @SizeInBytes, a multiple of the page size in @MemFlags, and gives the address in
 * *@MemoryAddress. The memory is VRAM if @PreferredNode is a GPU and NonPaged is set, and otherwise
 * host memory near that node. With FixedAddress, *@MemoryAddress is also the input, and must be
 * free.
 *
 * Scratch only reserves addresses, once for each GPU; mapping part of them puts VRAM there.
 * OnlyAddress gives addresses without memory. NoAddress gives memory without an address, as a token
 * that can be queried, exported and freed.
 *
 *   INVALID_PARAMETER  a bad size, or flags that contradict each other
 *   NO_MEMORY          VRAM or scratch could not be had
 *   ERROR              host memory could not be had
 *   NOT_SUPPORTED      Contiguous, on a driver before 1.16
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtAllocMemory(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
					  HsaMemFlags MemFlags, void **MemoryAddress);

/*
 * Allocates as hsaKmtAllocMemory() does, at a multiple of @Alignment. That is 0 for the default, or
 * a power of two no smaller than the page size.
 *
 *   NOT_IMPLEMENTED  an alignment for scratch
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtAllocMemoryAlign(HSAuint32 PreferredNode, HSAuint64 SizeInBytes,
					       HSAuint64 Alignment, HsaMemFlags MemFlags,
					       void **MemoryAddress);

/*
 * Frees the allocation that starts at @MemoryAddress. Unmap it first. @SizeInBytes is ignored.
 *
 *   MEMORY_NOT_REGISTERED  nothing starts there (where SVM is in use, that succeeds)
 *   ERROR                  NULL, or the driver refused; the allocation is then still valid
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtFreeMemory(void *MemoryAddress, HSAuint64 SizeInBytes);

/*
 * Tells how many bytes of a GPU's VRAM could be allocated now.
 *
 *   NOT_SUPPORTED  a driver before 1.9
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtAvailableMemory(HSAuint32 Node, HSAuint64 *AvailableBytes);

/*
 * Sets a Kaveri's caching: @AlternatePolicy within the given page-aligned range, and @DefaultPolicy
 * elsewhere. Each is HSA_CACHING_CACHED or HSA_CACHING_NONCACHED.
 *
 *   NOT_IMPLEMENTED  any other node; use the flags of an allocation there
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetMemoryPolicy(HSAuint32 Node, HSAuint32 DefaultPolicy,
					      HSAuint32 AlternatePolicy,
					      void *MemoryAddressAlternate,
					      HSAuint64 MemorySizeInBytes);

/*
 * Would set aside part of a GPU's L2 cache for data that is to stay there.
 *
 *   NOT_SUPPORTED  always, since no released driver can
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetPersistingCacheSize(HSAuint32 Node, HSAuint64 CacheSize);

/*
 * Delays the SIGBUS that this process gets when a GPU reads corrupt memory. A delay of 0 means at
 * once, and 0xFFFFFFFF never.
 *
 *   NOT_SUPPORTED  any failure: Linux 7.2 or earlier, or a node that is no GPU
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetSigbusDelay(HSAuint32 NodeId, HSAuint32 DelayMs);

/*
 * Copies between a file and a GPU buffer, without passing through host memory. HSA_AIS_READ reads
 * the file into the buffer, and HSA_AIS_WRITE writes the buffer to the file. *@SizeCopiedInBytes
 * receives how much was moved, and *@status 0 or a negative errno; either may be NULL.
 *
 *   INVALID_PARAMETER  the range is not within one buffer, or @AisFlags is neither direction
 *   NOT_SUPPORTED      any driver but a recent one of AMD's own
 *   ERROR              the transfer failed, for the reason in *@status
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtAisReadWriteFile(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					       HSAint32 fd, HSAint64 file_offset,
					       HsaAisFlags AisFlags, HSAuint64 *SizeCopiedInBytes,
					       HSAint32 *status);

/*
 * Describes the registration or else the allocation that holds @Pointer, anywhere within it. The
 * node arrays in @PointerInfo are the library's, and last as long as that memory. This never waits
 * for another thread's call to the driver.
 *
 *   ERROR  the address is unknown, as scratch and SVM ranges are; Type is HSA_POINTER_UNKNOWN
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtQueryPointerInfo(const void *Pointer, HsaPointerInfo *PointerInfo);

/*
 * Attaches @UserData to the memory that starts at @Pointer, for hsaKmtQueryPointerInfo() to return.
 *
 *   ERROR  nothing starts there
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetMemoryUserData(const void *Pointer, void *UserData);

/*
 * For AddressSanitizer, which keeps a header in front of a GPU allocation: gives the CPU a private
 * page at @addr in place of the buffer's own. GPUs still see the buffer's.
 *
 *   ERROR  @addr is not the start of a page of an allocation
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtReplaceAsanHeaderPage(void *addr);

/* Undoes hsaKmtReplaceAsanHeaderPage(), and discards the private page. */
HSAKMT_STATUS HSAKMTAPI hsaKmtReturnAsanHeaderPage(void *addr);

/*
 * Registering and mapping memory
 *
 * A node list names GPUs, and may repeat them. Its pointer must be NULL just when its length is 0.
 */

/*
 * Makes memory of the caller's own fit for mapping, as coarse-grained. It need not be aligned, and
 * must stay valid until it is deregistered. Registrations that start at one address are counted as
 * one of the greatest size, all of which must stay valid until the last is deregistered. Others are
 * independent, even if they overlap. Where SVM is in use, this only sets the pages' attributes.
 * Without a discrete GPU there is nothing to do, and the call succeeds.
 *
 *   INVALID_HANDLE  the memory is an allocation of this library
 *   ERROR           the driver cannot use these pages
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemory(void *MemoryAddress, HSAuint64 MemorySizeInBytes);

/*
 * Registers memory as hsaKmtRegisterMemory() does, for mapping on the listed GPUs only. The list
 * must not be empty.
 *
 *   MEMORY_ALREADY_REGISTERED  it is registered with another list
 *   NOT_SUPPORTED              there is no discrete GPU
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemoryToNodes(void *MemoryAddress,
						    HSAuint64 MemorySizeInBytes,
						    HSAuint64 NumberOfNodes, HSAuint32 *NodeArray);

/*
 * Registers memory as hsaKmtRegisterMemory() does, with CoarseGrain and ExtendedCoherent taken from
 * @MemFlags.
 *
 *   INVALID_PARAMETER  both of those are set
 *   NOT_SUPPORTED      HostAccess is clear, NonPaged is set, or there is no discrete GPU
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterMemoryWithFlags(void *MemoryAddress,
						      HSAuint64 MemorySizeInBytes,
						      HsaMemFlags MemFlags);

/*
 * Undoes one registration, or ends an import. A registration may be named by its GPU address too.
 * SVM ranges are left as they are.
 *
 *   MEMORY_NOT_REGISTERED  there is no such registration (where SVM is in use, that succeeds)
 *   ERROR                  the driver refused, and the registration stays
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDeregisterMemory(void *MemoryAddress);

/*
 * Maps the memory that starts at @MemoryAddress on the GPUs that it was registered for; failing
 * that, on the GPU that owns it and those linked to that one; or else on all. Unless
 * @AlternateVAGPU is NULL, it receives the address that GPUs must use if that may differ from the
 * CPU's, and otherwise 0. A failure leaves nothing half mapped.
 *
 *   INVALID_PARAMETER  the memory is unknown, or was allocated with OnlyAddress or NoAddress
 *   ERROR              NULL, or the driver refused
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMapMemoryToGPU(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					     HSAuint64 *AlternateVAGPU);

/*
 * Maps memory as hsaKmtMapMemoryToGPU() does, on the listed GPUs. There must be at least one. For
 * an allocation the list replaces the earlier one. The mappings of a registration are counted
 * instead. *@AlternateVAGPU is written only where the address may differ. @MemMapFlags is ignored.
 *
 *   ERROR  also for unknown memory, or a GPU that it was not registered for
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMapMemoryToGPUNodes(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
						  HSAuint64 *AlternateVAGPU,
						  HsaMemMapFlags MemMapFlags,
						  HSAuint64 NumberOfNodes, HSAuint32 *NodeArray);

/*
 * Unmaps an allocation from all GPUs, or undoes one mapping of a registration. NULL, and memory
 * that is not mapped, succeed.
 *
 *   ERROR  the memory is unknown or the library's own, or the driver refused, as it does while a
 *          queue uses it
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtUnmapMemoryToGPU(void *MemoryAddress);

/*
 * Shared virtual memory
 *
 * These give NOT_SUPPORTED on a driver that was built without it.
 */

/*
 * Applies @nattr attributes, at most 2044 (1020 on POWER), to a page-aligned range of the process's
 * own memory. Those that name a place or a GPU hold a node id; a preferred place may be
 * INVALID_NODEID, for none.
 *
 *   ERROR  the driver refused an attribute, or the range is not ordinary memory
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSVMSetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
					 HSA_SVM_ATTRIBUTE *attrs);

/*
 * Answers each of @attrs in place. To learn a GPU's access, pass HSA_SVM_ATTR_ACCESS with its node
 * id: the answer replaces the type. A place that varies over the range reads as INVALID_NODEID, and
 * host memory as node 0.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSVMGetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
					 HSA_SVM_ATTRIBUTE *attrs);

/*
 * Chooses whether GPUs retry after a page fault (1) or not (0), for the whole process.
 *
 *   NOT_SUPPORTED  some GPU cannot work that way
 *   ERROR          the process already has queues
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetXNACKMode(HSAint32 enable);

/* Gives 1 if GPUs retry after a page fault, and else 0. */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetXNACKMode(HSAint32 *enable);

/*
 * Sharing memory
 *
 * Map an import like an allocation, and end it with hsaKmtDeregisterMemory().
 */

/*
 * Exports the whole allocation that holds the given range. *@DMABufFd is a close-on-exec descriptor
 * for the caller to close, and *@Offset is where the range begins in it.
 *
 *   INVALID_PARAMETER  the range is not within one buffer
 *   NOT_SUPPORTED      a driver before 1.12
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtExportDMABufHandle(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
						 int *DMABufFd, HSAuint64 *Offset);

/*
 * Imports the dma-buf of an AMD GPU whose descriptor is @GraphicsResourceHandle, for mapping on the
 * listed GPUs. The caller keeps the descriptor. The CPU cannot reach the import, and with no list
 * it has no GPU address either: MemoryAddress is then a token. Metadata is the library's, and lasts
 * until the import ends.
 *
 *   ERROR  the driver refused the descriptor
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterGraphicsHandleToNodes(
	HSAuint64 GraphicsResourceHandle, HsaGraphicsResourceInfo *GraphicsResourceInfo,
	HSAuint64 NumberOfNodes, HSAuint32 *NodeArray);

/*
 * Imports a dma-buf as hsaKmtRegisterGraphicsHandleToNodes() does, with flags. requiresVAddr asks
 * for a GPU address even with no list.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterGraphicsHandleToNodesExt(
	HSAuint64 GraphicsResourceHandle, HsaGraphicsResourceInfo *GraphicsResourceInfo,
	HSAuint64 NumberOfNodes, HSAuint32 *NodeArray, HSA_REGISTER_MEM_FLAGS RegisterFlags);

/*
 * Makes a handle by which another process can import the allocation that starts at @MemoryAddress.
 * The handle is plain bytes, and works until the buffer is freed. On a mainline driver, a thread of
 * the library serves it, to processes of the same user in the same network namespace.
 *
 *   INVALID_PARAMETER  no buffer of at least this size starts there
 *   NOT_SUPPORTED      paged memory, or a mainline driver before interface 1.12
 *   OUT_OF_RESOURCES   the process has no descriptor to spare
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtShareMemory(void *MemoryAddress, HSAuint64 SizeInBytes,
					  HsaSharedMemoryHandle *SharedMemoryHandle);

/*
 * Imports the buffer that a handle from hsaKmtShareMemory() names, and gives its address and size
 * in this process.
 *
 *   INVALID_PARAMETER  the handle is malformed
 *   INVALID_HANDLE     the buffer or its exporter is gone (ERROR on AMD's out-of-tree driver)
 *   NOT_SUPPORTED      the handle was made for another driver
 *   WAIT_TIMEOUT       the exporter did not answer within 10 seconds
 *   OUT_OF_RESOURCES   either process has no descriptor to spare
 *   ERROR              the exporter is another user, or the buffer's GPU is hidden here
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterSharedHandle(const HsaSharedMemoryHandle *SharedMemoryHandle,
						   void **MemoryAddress, HSAuint64 *SizeInBytes);

/* Imports a buffer as hsaKmtRegisterSharedHandle() does, for mapping on the listed GPUs only. */
HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterSharedHandleToNodes(
	const HsaSharedMemoryHandle *SharedMemoryHandle, void **MemoryAddress,
	HSAuint64 *SizeInBytes, HSAuint64 NumberOfNodes, HSAuint32 *NodeArray);

/*
 * Buffer handles
 *
 * These let the caller place a buffer itself, as HIP's virtual memory does: import a dma-buf on a
 * GPU, then map it at addresses that were reserved with OnlyAddress. A buffer handle that is no
 * live import's, or a device handle that is not from hsaKmtGetAMDGPUDeviceHandle(), gives
 * INVALID_HANDLE.
 */

/*
 * Imports a dma-buf or a fabric handle on one GPU, and gives the buffer's handle and size.
 * Importing a buffer again gives the same handle, and each import must be freed. The caller keeps
 * its descriptor. For a fabric handle the result holds a new descriptor, for the caller to close.
 *
 * With IPCHandle in @Flags, which may be NULL, the first word of the buffer's metadata is a tag
 * that tells the right buffer from others. With UpdateMetadata and without SysMem, an untagged
 * buffer gets the tag in @ImportDesc, and the tag of any other goes into the result. Otherwise the
 * buffer must have the tag in @ImportDesc already.
 *
 *   INVALID_HANDLE     also if @ImportDesc or @ImportResult is NULL
 *   INVALID_PARAMETER  the buffer has another tag, which the result then holds
 *   NOT_SUPPORTED      another type of handle, or a fabric handle on a GPU without UALink
 *   ERROR              the driver refused
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtHandleImport(const HsaHandleImportDesc *ImportDesc,
					   HsaHandleImportResult *ImportResult,
					   HsaHandleImportFlags *Flags);

/*
 * Exports an imported buffer as a fabric handle, or as a dma-buf for the caller to close. @Flags is
 * ignored.
 *
 *   INVALID_HANDLE  also if @ExportDesc or @ExportResult is NULL
 *   NOT_SUPPORTED   another type of handle, or a fabric handle on a GPU without UALink
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtHandleExport(const HsaHandleExportDesc *ExportDesc,
					   HsaMemoryExportResult *ExportResult,
					   HsaHandleExportFlags *Flags);

/*
 * Maps @size bytes of a buffer, from @offset on, at @addr for the GPU that imported it. Where the
 * driver can say when the GPU's page tables hold the change, this waits for that.
 *
 *   INVALID_PARAMETER  @NodeId is not that GPU, or @flags is no access
 *   ERROR              @Handle is NULL, or the driver refused the range
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryVaMap(HsaMemoryObjectHandle Handle, HSAuint64 offset,
					  HSAuint64 size, HSAuint64 addr, HsaMemoryMapFlags flags,
					  HSAuint32 NodeId);

/*
 * Undoes hsaKmtMemoryVaMap(), and waits likewise.
 *
 *   INVALID_PARAMETER  @NodeId is not the GPU that imported the buffer
 *   ERROR              @Handle is NULL, or the buffer has no mapping that starts at @addr
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryVaUnmap(HsaMemoryObjectHandle Handle, HSAuint64 offset,
					    HSAuint64 size, HSAuint64 addr, HSAuint32 NodeId);

/*
 * Maps a whole buffer for the CPU, until its last import is freed.
 *
 *   ERROR  the CPU cannot reach this buffer
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryCpuMap(HsaMemoryObjectHandle Handle, void **out_cpu_ptr);

/*
 * Gives the offset at which to mmap() a buffer from the descriptor of hsaKmtGetAmdGPUDeviceFd().
 * Despite its name, *@cpu_addr is no address.
 *
 *   INVALID_HANDLE  also if another GPU imported the buffer
 *   ERROR           the CPU cannot reach this buffer
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryGetCpuAddr(HsaAMDGPUDeviceHandle DeviceHandle,
					       HsaMemoryObjectHandle MemoryHandle,
					       HSAuint64 *cpu_addr);

/*
 * Clears a buffer's metadata, for every process that has the buffer, and undoes one import. The
 * last one takes the buffer's mappings with it.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtMemHandleFree(HsaMemoryObjectHandle Handle);

/* Undoes one import, and leaves the buffer's metadata as it is. */
HSAKMT_STATUS HSAKMTAPI hsaKmtMemHandleFreePreserveMetadata(HsaMemoryObjectHandle Handle);

/*
 * Queues
 *
 * A process may have 1024. An id is never reused, and one that is no live queue's gives
 * INVALID_PARAMETER.
 */

/*
 * Creates a queue on a GPU. Its ring is the caller's: memory mapped on that GPU, whose size is a
 * power of two below 4 GiB. @QueuePercentage is 100 to run and 0 to stand still. Unless @Event is
 * NULL, a compute queue's exceptions are added to *ErrorReason and set that event.
 *
 * For an AQL queue the caller supplies the read and write pointers in @QueueResource, in mapped
 * memory; for the other types the library does. The id and the doorbell come back there too. All
 * that the library supplies lasts until the queue is destroyed, and a failure leaves none of it
 * behind.
 *
 *   INVALID_PARAMETER  an unknown type or priority
 *   INVALID_HANDLE     @Event is no live event
 *   NO_MEMORY          there is none for the queue's save area or other buffers
 *   ERROR              the driver refused, or @Type is HSA_QUEUE_SDMA_BY_ENG_ID
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtCreateQueue(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					  HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					  void *QueueAddress, HSAuint64 QueueSizeInBytes,
					  HsaEvent *Event, HsaQueueResource *QueueResource);

/*
 * Creates a queue as hsaKmtCreateQueue() does, with a choice of copy engine. A queue of type
 * HSA_QUEUE_SDMA_BY_ENG_ID runs on engine @SdmaEngineId.
 *
 *   NOT_SUPPORTED  that type, on a driver before 1.17
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtCreateQueueExt(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					     HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					     HSAuint32 SdmaEngineId, void *QueueAddress,
					     HSAuint64 QueueSizeInBytes, HsaEvent *Event,
					     HsaQueueResource *QueueResource);

/*
 * Creates a queue as hsaKmtCreateQueueExt() does, with a ring of metadata for the GPU to prefetch.
 * That ring follows the main one in the same allocation, and only AQL queues use it. Its size is 0
 * for none, or a power of two of at least a page; gfx1250 wants four times the main ring's.
 *
 *   INVALID_PARAMETER  it has any other size, or 4 GiB or more
 *   NOT_SUPPORTED      a metadata ring, on a driver before 1.22
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtCreateQueueV2(HSAuint32 NodeId, HSA_QUEUE_TYPE Type,
					    HSAuint32 QueuePercentage, HSA_QUEUE_PRIORITY Priority,
					    HSAuint32 SdmaEngineId, void *QueueAddress,
					    HSAuint64 QueueSizeInBytes,
					    HSAuint64 MetaDataPrefetchSizeInBytes, HsaEvent *Event,
					    HsaQueueResource *QueueResource);

/* Gives the number by which the driver and debuggers know a queue. */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetKernelQueueId(HSA_QUEUEID QueueId,
					       HSAuint32 *KernelInternalQueueId);

/*
 * Rings a queue's doorbell for all the packets that its write pointer covers. Several threads may
 * ring at once, and none waits for another. @value is ignored, since ROCr 7.0 calls this without
 * it.
 *
 *   NOT_SUPPORTED  an AQL queue on a GPU before gfx9
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtQueueRingDoorbell(HSA_QUEUEID QueueId, HSAuint64 value);

/*
 * Changes a queue's share, priority and ring. With a percentage of 0 or a NULL ring, it stands
 * still until the next update. @Event is ignored.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtUpdateQueue(HSA_QUEUEID QueueId, HSAuint32 QueuePercentage,
					  HSA_QUEUE_PRIORITY Priority, void *QueueAddress,
					  HSAuint64 QueueSize, HsaEvent *Event);

/*
 * Stops a queue, whatever work it has left, and frees the library's part of it. The ring is then
 * the caller's to free. This waits while a debugger has the queue suspended.
 *
 *   ERROR  the driver refused; or the GPU hung, in which case the queue is gone all the same
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDestroyQueue(HSA_QUEUEID QueueId);

/*
 * Restricts a compute queue to the compute units whose bits are set. @CUMaskCount counts bits: a
 * multiple of 32, from 32 to 1024. From gfx10 on, units go in pairs.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetQueueCUMask(HSA_QUEUEID QueueId, HSAuint32 CUMaskCount,
					     HSAuint32 *QueueCUMask);

/*
 * Describes what a compute queue saved when it was last stopped, so stop it first. The pointers
 * lead into the library's memory, and last as long as the queue.
 *
 * This header links to a name that carries the structure's size. The plain name leaves out
 * SaveAreaAllocSize.
 *
 *   ERROR  the queue is running or has no save area
 */
HSAKMT_STATUS HSAKMTAPI
hsaKmtGetQueueInfo(HSA_QUEUEID QueueId, HsaQueueInfo *QueueInfo) __asm__("hsaKmtGetQueueInfo_76");

/*
 * Gives a compute queue the GPU's global wave sync resources or, if @nGWS is 0, takes them back.
 * Unless @firstGWS is NULL, it receives the number of the first.
 *
 *   OUT_OF_RESOURCES  another queue of this process has them, or a debugger rules them out
 *   NOT_SUPPORTED     the GPU has none
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtAllocQueueGWS(HSA_QUEUEID QueueId, HSAuint32 nGWS,
					    HSAuint32 *firstGWS);

/*
 * Sets the code that this process's waves on a GPU enter when they trap, and the buffer that it is
 * handed. Both are the caller's, and must stay mapped there until they are replaced; NULL removes
 * them. The sizes are ignored.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetTrapHandler(HSAuint32 NodeId, void *TrapHandlerBaseAddress,
					     HSAuint64 TrapHandlerSizeInBytes,
					     void *TrapBufferBaseAddress,
					     HSAuint64 TrapBufferSizeInBytes);

/*
 * Events
 *
 * An HsaEvent is the library's. Any pointer but that of a live event, even to a copy of one, gives
 * INVALID_HANDLE.
 */

/*
 * Creates an event. One with @ManualReset stays set until it is reset; any other is reset by the
 * wait that sees it. @IsSignaled applies to signal events only. A GPU sets a signal event by
 * writing EventId to the address in HWData2 and raising an interrupt.
 *
 *   ERROR  there are too many: a process may have 4095 signal events, and 16384 of all types
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtCreateEvent(HsaEventDescriptor *EventDesc, bool ManualReset,
					  bool IsSignaled, HsaEvent **Event);

/* Frees an event. A thread that is waiting for it gets ERROR. */
HSAKMT_STATUS HSAKMTAPI hsaKmtDestroyEvent(HsaEvent *Event);

/*
 * Sets a signal event, and wakes the threads that wait for it.
 *
 *   ERROR  it is of another type
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSetEvent(HsaEvent *Event);

/*
 * Clears a signal event.
 *
 *   ERROR  it is of another type
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtResetEvent(HsaEvent *Event);

/*
 * Succeeds for any live event, set or not: the driver cannot be asked without consuming it. To
 * poll, wait for 0 milliseconds.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtQueryEventState(HsaEvent *Event);

/*
 * Waits until @Event is set, for at most @Milliseconds, which may be HSA_EVENTTIMEOUT_INFINITE.
 * Signals do not end the wait. The details of a memory fault or a GPU reset are left in the event's
 * EventData.
 *
 *   WAIT_TIMEOUT  the time ran out
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnEvent(HsaEvent *Event, HSAuint32 Milliseconds);

/*
 * Waits as hsaKmtWaitOnEvent() does, without missing a set that another thread has consumed. Start
 * *@event_age at 1: the wait ends once the signal event's age differs from it, and updates it.
 * NULL, an age of 0 or a driver before 1.14 make this a plain wait.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnEvent_Ext(HsaEvent *Event, HSAuint32 Milliseconds,
					      uint64_t *event_age);

/*
 * Waits for any or for all of @NumEvents events, at most 131072. The wait consumes every set event
 * in the list that is not reset manually, even if it then times out. For up to 64 events it
 * allocates nothing.
 *
 *   WAIT_TIMEOUT  the time ran out
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnMultipleEvents(HsaEvent *Events[], HSAuint32 NumEvents,
						   bool WaitOnAll, HSAuint32 Milliseconds);

/*
 * Waits as hsaKmtWaitOnMultipleEvents() does, with an age for each event. See
 * hsaKmtWaitOnEvent_Ext() for ages. @event_age may be NULL.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtWaitOnMultipleEvents_Ext(HsaEvent *Events[], HSAuint32 NumEvents,
						       bool WaitOnAll, HSAuint32 Milliseconds,
						       uint64_t *event_age);

/*
 * Opens a GPU's stream of system management events. Write a 64-bit mask made of
 * HSA_SMI_EVENT_MASK_FROM_INDEX() to *@fd, then poll it and read lines of text. The descriptor is
 * close-on-exec, and the caller closes it.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtOpenSMI(HSAuint32 NodeId, int *fd);

/*
 * Debugging
 *
 * These give NOT_SUPPORTED on a driver before 1.13. linux/kfd_ioctl.h has the structures.
 */

/*
 * Succeeds if the driver and the firmware of every GPU can be debugged. It acquires the system
 * properties on the way.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtCheckRuntimeDebugSupport(void);

/*
 * Announces a runtime to the driver, which from now on sends it the exceptions of its queues. It
 * first does what hsaKmtCheckRuntimeDebugSupport() does. @rDebug is where a debugger finds the
 * runtime's code objects, and @setupTtmp has waves start with the registers that identify them. If
 * a debugger is attached, this waits for its answer.
 *
 *   UNAVAILABLE  a runtime is enabled already
 *   ERROR        the process already has queues
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRuntimeEnable(void *rDebug, bool setupTtmp);

/*
 * Undoes hsaKmtRuntimeEnable(), and waits for the answer of an attached debugger. Where no
 * announcement can have been made, as on an older driver, this succeeds.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtRuntimeDisable(void);

/*
 * Gives the HSA_RUNTIME_ENABLE_CAPS_* bits that the driver reported when a runtime was last
 * enabled, or 0. This succeeds on any driver.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetRuntimeCapabilities(HSAuint32 *caps_mask);

/*
 * Gives what the last hsaKmtRuntimeEnable() announced, for a core dump, or zeros if there was none.
 * This needs no debugger, and succeeds on any driver.
 *
 *   ERROR  @runtime_info is NULL
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetCoreRuntimeInfo(struct kfd_runtime_info *runtime_info);

/*
 * Describes a GPU as a debugger would see it, for a core dump. @gpu_id is the node's KFDGpuID, and
 * not its number. This needs no debugger, and succeeds on any driver.
 *
 *   ERROR  @device_info is NULL
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetCoreDeviceInfo(HSAuint32 gpu_id,
						struct kfd_dbg_device_info_entry *device_info);

/*
 * Makes the process its own debugger, as for a core dump. *@runtime_info is a struct
 * kfd_runtime_info of *@data_size bytes, for the caller to free().
 *
 *   ERROR  the process has a debugger already
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgEnable(void **runtime_info, HSAuint32 *data_size);

/*
 * Undoes hsaKmtDbgEnable(), and resumes any suspended queues.
 *
 *   ERROR  the process has no debugger
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgDisable(void);

/*
 * Gives a struct kfd_dbg_device_info_entry for each GPU, *@entry_size bytes apart. The caller must
 * free() *@data, even if there are no entries.
 *
 *   ERROR  the process has no debugger
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgGetDeviceData(void **data, HSAuint32 *n_entries,
					       HSAuint32 *entry_size);

/*
 * Gives a struct kfd_queue_snapshot_entry for each queue, in the manner of
 * hsaKmtDbgGetDeviceData(). With @suspend_queues, which needs an enabled runtime, they are stopped
 * first and stay so until hsaKmtDbgDisable(). A failure leaves them running.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgGetQueueData(void **data, HSAuint32 *n_entries,
					      HSAuint32 *entry_size, bool suspend_queues);

/*
 * Passes a debugger's request to the driver. When suspending or resuming this process's own queues,
 * @Queues may name them, and the library fills the request's array of ids from it; otherwise it may
 * be NULL. Unless @DebugReturn is NULL, it receives the driver's result: how many queues were
 * suspended or resumed, 0 for other requests, or -1 with the cause in errno.
 *
 *   UNAVAILABLE        an event query found nothing pending
 *   INVALID_PARAMETER  one of @Queues is no live queue, or there are more than 1024
 *   NO_MEMORY          also when all watch points are taken
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDebugTrapIoctl(struct kfd_ioctl_dbg_trap_args *arg,
					     HSA_QUEUEID *Queues, HSAuint64 *DebugReturn);

/*
 * Older debuggers
 *
 * The first four drive the debugger of gfx7 and gfx8. Linux 5.18 removed it, so since then they
 * give NOT_SUPPORTED.
 */

/* Claims a GPU's debugger for this process. */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgRegister(HSAuint32 NodeId);

/* Gives up the debugger that hsaKmtDbgRegister() claimed. */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgUnregister(HSAuint32 NodeId);

/* Halts, resumes, kills or traps the wave that @DbgWaveMsgRing names, or as many as @Mode says. */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgWavefrontControl(HSAuint32 NodeId, HSA_DBG_WAVEOP Operand,
						  HSA_DBG_WAVEMODE Mode, HSAuint32 TrapId,
						  HsaDbgWaveMessage *DbgWaveMsgRing);

/*
 * Sets up to 100 watch points, each described by one element of each array. A @WatchMask that
 * begins with 0 stands for no masks, and @WatchEvent may be NULL.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtDbgAddressWatch(HSAuint32 NodeId, HSAuint32 NumWatchPoints,
					      HSA_DBG_WATCH_MODE WatchMode[], void *WatchAddress[],
					      HSAuint64 WatchMask[], HsaEvent *WatchEvent[]);

/*
 * For programs built against ROCm 5: gives the version of the debugger that AMD's out-of-tree
 * driver had then.
 *
 *   NOT_SUPPORTED  any other driver
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetKernelDebugTrapVersionInfo(HSAuint32 *Major, HSAuint32 *Minor);

/*
 * Clocks and performance counters
 *
 * A trace id of 0 gives INVALID_PARAMETER, and any other that is no live trace's INVALID_HANDLE.
 */

/* Reads a node's clock together with the system's. For a CPU node, GPUClockCounter is 0. */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetClockCounters(HSAuint32 NodeId, HsaClockCounters *Counters);

/* Reads a GPU's clocks several times, and gives the reading that took the least time. */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetClockCountersPrecise(HSAuint32 NodeId, HsaClockCounters *Counters);

/* Gives the rate of a node's GPUClockCounter in Hz. It is 0 for a CPU, or if libdrm cannot tell. */
HSAKMT_STATUS HSAKMTAPI hsaKmtGetNodeWallclockFrequency(HSAuint32 NodeId, uint64_t *Frequency);

/*
 * Lists a GPU's counters. The list is the library's, and lasts as long as the process. The GPU's
 * own blocks are unprivileged: packets on a queue read them, not the calls below. The one
 * privileged block is the IOMMU's, where the driver advertises it.
 *
 *   NOT_SUPPORTED  Tonga, and gfx11 and later
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcGetCounterProperties(HSAuint32 NodeId,
						      HsaCounterProperties **CounterProperties);

/*
 * Makes a trace of the privileged ones among @Counters, which may number 512. @TraceRoot receives
 * its id and the size of buffer that it needs.
 *
 *   INVALID_PARAMETER  none is privileged, or a block is unknown or cannot count so many at once
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcRegisterTrace(HSAuint32 NodeId, HSAuint32 NumberOfCounters,
					       HsaCounter *Counters, HsaPmcTraceRoot *TraceRoot);

/*
 * Ends a trace in any state.
 *
 *   INVALID_NODE_UNIT  it is another node's
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcUnregisterTrace(HSAuint32 NodeId, HSATraceId TraceId);

/*
 * Opens the trace's counters through perf_event_open(2). They count for the whole machine.
 *
 *   NOT_SUPPORTED  the kernel cannot read them; the last three calls below then say so too
 *   UNAVAILABLE    this user may not, for want of CAP_PERFMON
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcAcquireTraceAccess(HSAuint32 NodeId, HSATraceId TraceId);

/* Closes a trace's counters, if they are open. @NodeId is ignored. */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcReleaseTraceAccess(HSAuint32 NodeId, HSATraceId TraceId);

/*
 * Starts a trace's counters. @TraceBuffer must stay valid until access is released.
 *
 *   BUFFER_TOO_SMALL  it has less than 8 bytes for each counter
 *   UNAVAILABLE       access has not been acquired
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcStartTrace(HSATraceId TraceId, void *TraceBuffer,
					    HSAuint64 TraceBufferSizeBytes);

/*
 * Writes each counter's 64-bit total to the buffer given to hsaKmtPmcStartTrace(), in the order of
 * registration.
 *
 *   UNAVAILABLE  the trace has not been started
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcQueryTrace(HSATraceId TraceId);

/*
 * Stops a trace's counters. The totals can still be queried.
 *
 *   UNAVAILABLE  access has not been acquired
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPmcStopTrace(HSATraceId TraceId);

/*
 * Streaming performance monitor
 *
 * Only AMD's out-of-tree driver has it; others give NOT_SUPPORTED.
 */

/*
 * Claims a GPU's monitor for this process.
 *
 *   UNAVAILABLE  the driver says that it is busy
 *   ERROR        this process has it already
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSPMAcquire(HSAuint32 PreferredNode);

/*
 * Stops a GPU's streaming monitor and gives it up.
 *
 *   ERROR  this process does not have it
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSPMRelease(HSAuint32 PreferredNode);

/*
 * Waits up to *@timeout milliseconds for the current buffer to fill, then sends the stream to
 * @DestMemoryAddress instead, or stops it if that is NULL. The new buffer must stay valid until it
 * is replaced in its turn. *@SizeCopied and *@isSPMDataLoss tell of the old one, and *@timeout of
 * the time that was left.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtSPMSetDestBuffer(HSAuint32 PreferredNode, HSAuint32 SizeInBytes,
					       HSAuint32 *timeout, HSAuint32 *SizeCopied,
					       void *DestMemoryAddress, bool *isSPMDataLoss);

/*
 * PC sampling
 *
 * Only AMD's out-of-tree driver has it; others give NOT_SUPPORTED. Samples go to the trap handler.
 * A trace id of 0 gives INVALID_HANDLE, and any other that the GPU does not know INVALID_PARAMETER.
 */

/*
 * Succeeds if the driver can sample, which this asks it. A particular GPU may still be unable to.
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingSupport(void);

/*
 * Lists a GPU's ways to sample in @sample_info, an array of @sample_info_sz HsaPcSamplingInfo, and
 * their number in *@sz_needed. Pass NULL and 0 to learn only that. While the GPU has a session,
 * only its way is listed.
 *
 *   BUFFER_TOO_SMALL  the array is too short
 *   NOT_SUPPORTED     the GPU has none
 *   UNAVAILABLE       the process is being debugged
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingQueryCapabilities(HSAuint32 NodeId, void *sample_info,
							  HSAuint32 sample_info_sz,
							  HSAuint32 *sz_needed);

/*
 * Creates a stopped session that samples in one of the ways that
 * hsaKmtPcSamplingQueryCapabilities() lists, at the interval in its value.
 *
 *   KERNEL_ALREADY_OPENED  the GPU has a session with other settings; *@sample_info now holds them
 *   NOT_SUPPORTED          the GPU cannot sample like that
 *   UNAVAILABLE            the process is being debugged
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingCreate(HSAuint32 node_id, HsaPcSamplingInfo *sample_info,
					       HsaPcSamplingTraceId *traceId);

/* Stops a session if it is running, and ends it. */
HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingDestroy(HSAuint32 NodeId, HsaPcSamplingTraceId traceId);

/*
 * Starts a session.
 *
 *   KERNEL_ALREADY_OPENED  it is running already
 *   OUT_OF_RESOURCES       the driver lacks memory
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingStart(HSAuint32 NodeId, HsaPcSamplingTraceId traceId);

/*
 * Stops a session.
 *
 *   KERNEL_ALREADY_OPENED  it is not running
 */
HSAKMT_STATUS HSAKMTAPI hsaKmtPcSamplingStop(HSAuint32 NodeId, HsaPcSamplingTraceId traceId);

/*
 * External semaphores
 *
 * These are for Windows. No Linux driver lets a compute queue use a graphics driver's semaphore.
 */

/* Would import a graphics driver's semaphore. On Linux it always gives NOT_SUPPORTED. */
HSAKMT_STATUS HSAKMTAPI hsaKmtImportExternalSemaphore(HSAuint32 NodeId, void *NtHandle,
						      HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE Type,
						      HSA_EXTERNAL_SEMAPHORE_HANDLE *OutHandle);

/* Would end the import of a semaphore. On Linux it always gives NOT_SUPPORTED. */
HSAKMT_STATUS HSAKMTAPI hsaKmtDestroyExternalSemaphore(HSA_EXTERNAL_SEMAPHORE_HANDLE Handle);

/* Would make a queue signal an imported semaphore. On Linux it always gives NOT_SUPPORTED. */
HSAKMT_STATUS HSAKMTAPI hsaKmtQueueSignalExternalSemaphore(HSA_QUEUEID QueueId,
							   HSA_EXTERNAL_SEMAPHORE_HANDLE Handle,
							   HSAuint64 Value);

/* Would make a queue wait for an imported semaphore. On Linux it always gives NOT_SUPPORTED. */
HSAKMT_STATUS HSAKMTAPI hsaKmtQueueWaitExternalSemaphore(HSA_QUEUEID QueueId,
							 HSA_EXTERNAL_SEMAPHORE_HANDLE Handle,
							 HSAuint64 Value);

/*
 * Retired by AMD
 */

/* Is retired, and always gives NOT_IMPLEMENTED. Use hsaKmtRegisterGraphicsHandleToNodes(). */
HSAKMT_STATUS HSAKMTAPI hsaKmtMapGraphicHandle(HSAuint32 NodeId, HSAuint64 GraphicDeviceHandle,
					       HSAuint64 GraphicResourceHandle,
					       HSAuint64 GraphicResourceOffset,
					       HSAuint64 GraphicResourceSize,
					       HSAuint64 *FlatMemoryAddress);

/* Unmaps the memory at @FlatMemoryAddress, as hsaKmtUnmapMemoryToGPU() does. */
HSAKMT_STATUS HSAKMTAPI hsaKmtUnmapGraphicHandle(HSAuint32 NodeId, HSAuint64 FlatMemoryAddress,
						 HSAuint64 SizeInBytes);

/* Is retired, and always gives NOT_IMPLEMENTED. Share the memory instead. */
HSAKMT_STATUS HSAKMTAPI hsaKmtProcessVMRead(HSAuint32 Pid, HsaMemoryRange *LocalMemoryArray,
					    HSAuint64 LocalMemoryArrayCount,
					    HsaMemoryRange *RemoteMemoryArray,
					    HSAuint64 RemoteMemoryArrayCount,
					    HSAuint64 *SizeCopied);

/* Is retired, and always gives NOT_IMPLEMENTED. Share the memory instead. */
HSAKMT_STATUS HSAKMTAPI hsaKmtProcessVMWrite(HSAuint32 Pid, HsaMemoryRange *LocalMemoryArray,
					     HSAuint64 LocalMemoryArrayCount,
					     HsaMemoryRange *RemoteMemoryArray,
					     HSAuint64 RemoteMemoryArrayCount,
					     HSAuint64 *SizeCopied);

#ifdef __cplusplus
}
#endif

#endif
