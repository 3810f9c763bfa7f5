// SPDX-License-Identifier: MIT
/* Passing memory between processes and drivers. */
#include "api/gpu_list.h"

#include <limits.h>
#include <string.h>

#include "share/share.h"

static HSAKMT_STATUS sharing_status(int err)
{
	switch (err) {
	case -ERR_UNKNOWN_ADDRESS:
	case -EBADMSG:
		return HSAKMT_STATUS_INVALID_PARAMETER;
	case -ENOTTY:
		return HSAKMT_STATUS_NOT_SUPPORTED;
	case -ENOMEM:
		return HSAKMT_STATUS_NO_MEMORY;
	default:
		return status_or_error(err);
	}
}

HSAKMT_STATUS HSAKMTAPI hsaKmtExportDMABufHandle(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
						 int *DMABufFd, HSAuint64 *Offset)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!kfd_has(KFD_EXPORT_DMABUF))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	if (!DMABufFd || !Offset)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(sharing_status(fmm_export_dmabuf(process->fmm, MemoryAddress,
						      MemorySizeInBytes, DMABufFd, Offset)));
}

static HSAKMT_STATUS import_dmabuf(HSAuint64 fd, HsaGraphicsResourceInfo *info, HSAuint64 count,
				   const HSAuint32 *node_ids, bool needs_address)
{
	struct process *process = process_get();
	HsaGraphicsResourceInfo imported;
	gpu_set gpus;
	HSAKMT_STATUS status;
	int err;

	if (!process)
		return STATUS_NOT_OPEN;
	if (!info || fd > INT_MAX)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	status = api_gpu_list(process, count, node_ids, &gpus);
	if (status)
		return status;

	err = fmm_import_dmabuf(process->fmm, fd, gpus, needs_address, &imported);
	/* The last field is the caller's, and older clients have no room for it. */
	if (!err)
		memcpy(info, &imported, offsetof(HsaGraphicsResourceInfo, SizeHintInBytes));
	return sharing_status(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterGraphicsHandleToNodes(
	HSAuint64 GraphicsResourceHandle, HsaGraphicsResourceInfo *GraphicsResourceInfo,
	HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	return reply(import_dmabuf(GraphicsResourceHandle, GraphicsResourceInfo, NumberOfNodes,
				   NodeArray, false));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterGraphicsHandleToNodesExt(
	HSAuint64 GraphicsResourceHandle, HsaGraphicsResourceInfo *GraphicsResourceInfo,
	HSAuint64 NumberOfNodes, HSAuint32 *NodeArray, HSA_REGISTER_MEM_FLAGS RegisterFlags)
{
	return reply(import_dmabuf(GraphicsResourceHandle, GraphicsResourceInfo, NumberOfNodes,
				   NodeArray, RegisterFlags.ui32.requiresVAddr));
}

static HSAKMT_STATUS ipc_status(int err)
{
	switch (err) {
	case -ERR_NOT_OFFERED:
		return HSAKMT_STATUS_INVALID_HANDLE;
	case -ERR_NO_ANSWER:
		return HSAKMT_STATUS_WAIT_TIMEOUT;
	case -EMFILE:
	case -ENFILE:
		return HSAKMT_STATUS_OUT_OF_RESOURCES;
	default:
		return sharing_status(err);
	}
}

HSAKMT_STATUS HSAKMTAPI hsaKmtShareMemory(void *MemoryAddress, HSAuint64 SizeInBytes,
					  HsaSharedMemoryHandle *SharedMemoryHandle)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!SharedMemoryHandle)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(ipc_status(
		fmm_export_ipc(process->fmm, MemoryAddress, SizeInBytes, *SharedMemoryHandle)));
}

static HSAKMT_STATUS import_ipc(const HsaSharedMemoryHandle *handle, void **address,
				HSAuint64 *size, HSAuint64 count, const HSAuint32 *node_ids)
{
	struct process *process = process_get();
	gpu_set gpus;
	HSAKMT_STATUS status;

	if (!process)
		return STATUS_NOT_OPEN;
	if (!handle || !address || !size)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	status = api_gpu_list(process, count, node_ids, &gpus);
	if (status)
		return status;
	return ipc_status(fmm_import_ipc(process->fmm, *handle, gpus, address, size));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterSharedHandle(const HsaSharedMemoryHandle *SharedMemoryHandle,
						   void **MemoryAddress, HSAuint64 *SizeInBytes)
{
	return reply(import_ipc(SharedMemoryHandle, MemoryAddress, SizeInBytes, 0, NULL));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtRegisterSharedHandleToNodes(
	const HsaSharedMemoryHandle *SharedMemoryHandle, void **MemoryAddress,
	HSAuint64 *SizeInBytes, HSAuint64 NumberOfNodes, HSAuint32 *NodeArray)
{
	return reply(import_ipc(SharedMemoryHandle, MemoryAddress, SizeInBytes, NumberOfNodes,
				NodeArray));
}

/* AMD has retired the last three. */

HSAKMT_STATUS HSAKMTAPI hsaKmtMapGraphicHandle(HSAuint32 NodeId, HSAuint64 GraphicDeviceHandle,
					       HSAuint64 GraphicResourceHandle,
					       HSAuint64 GraphicResourceOffset,
					       HSAuint64 GraphicResourceSize,
					       HSAuint64 *FlatMemoryAddress)
{
	return reply(HSAKMT_STATUS_NOT_IMPLEMENTED);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtProcessVMRead(HSAuint32 Pid, HsaMemoryRange *LocalMemoryArray,
					    HSAuint64 LocalMemoryArrayCount,
					    HsaMemoryRange *RemoteMemoryArray,
					    HSAuint64 RemoteMemoryArrayCount, HSAuint64 *SizeCopied)
{
	return reply(HSAKMT_STATUS_NOT_IMPLEMENTED);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtProcessVMWrite(HSAuint32 Pid, HsaMemoryRange *LocalMemoryArray,
					     HSAuint64 LocalMemoryArrayCount,
					     HsaMemoryRange *RemoteMemoryArray,
					     HSAuint64 RemoteMemoryArrayCount,
					     HSAuint64 *SizeCopied)
{
	return reply(HSAKMT_STATUS_NOT_IMPLEMENTED);
}
