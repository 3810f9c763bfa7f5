// SPDX-License-Identifier: MIT
/* Buffers that the caller imports and places itself. */
#include "api/api.h"

#include <limits.h>

static HSAKMT_STATUS buffer_status(int err)
{
	switch (err) {
	case -ERR_NO_SUCH_BUFFER:
	case -ERR_OTHER_GPU:
		return HSAKMT_STATUS_INVALID_HANDLE;
	case -ERR_OTHER_TAG:
		return HSAKMT_STATUS_INVALID_PARAMETER;
	case -ENOMEM:
		return HSAKMT_STATUS_NO_MEMORY;
	default:
		return status_or_error(err);
	}
}

/* As api_gpu(), for a GPU that is named by libdrm's handle. */
static HSAKMT_STATUS find_device(HsaAMDGPUDeviceHandle device, struct process **process,
				 const struct node **gpu)
{
	const struct node_table *nodes;

	*process = process_get();
	if (!*process)
		return STATUS_NOT_OPEN;

	nodes = (*process)->nodes;
	for (uint32_t i = 0; device && i < nodes->gpu_count; i++) {
		*gpu = nodes->gpus[i];
		if ((*gpu)->drm.handle == device)
			return HSAKMT_STATUS_SUCCESS;
	}
	return HSAKMT_STATUS_INVALID_HANDLE;
}

/* Only a driver that advertises UALink is known to give its ioctl's number that meaning. */
static bool is_served(HsaExternalHandleType type, const struct node *gpu)
{
	return type == HSA_EXTERNAL_HANDLE_DMA_BUF ||
	       (type == HSA_EXTERNAL_HANDLE_FABRIC && gpu->drm.has_ualink);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetAmdGPUDeviceFd(HsaAMDGPUDeviceHandle DeviceHandle, int *fd)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = find_device(DeviceHandle, &process, &gpu);

	if (status)
		return reply(status);
	if (!fd)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	*fd = gpu->drm.fd;
	return reply(HSAKMT_STATUS_SUCCESS);
}

static enum tag_use tag_use_of(const HsaHandleImportFlags *flags)
{
	if (!flags || !flags->ui32.IPCHandle)
		return TAG_IGNORE;
	return flags->ui32.UpdateMetadata && !flags->ui32.SysMem ? TAG_OFFER : TAG_EXPECT;
}

/* Returns the dma-buf to import, which is a new one for a fabric handle, or -errno. */
static int dmabuf_of(const HsaHandleImportDesc *desc, const struct node *gpu)
{
	if (desc->type == HSA_EXTERNAL_HANDLE_FABRIC) {
		const uint64_t handle[] = { desc->fabric.handle[0], desc->fabric.handle[1] };

		return drm_fabric_to_dmabuf(&gpu->drm, handle);
	}
	return desc->dmabuf_fd < 0 || desc->dmabuf_fd > INT_MAX ? -EBADF : (int)desc->dmabuf_fd;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtHandleImport(const HsaHandleImportDesc *ImportDesc,
					   HsaHandleImportResult *ImportResult,
					   HsaHandleImportFlags *Flags)
{
	struct buffer_import import = { .tag_use = tag_use_of(Flags) };
	struct process *process;
	HSAKMT_STATUS status;
	int err;

	if (!ImportDesc || !ImportResult)
		return reply(process_get() ? HSAKMT_STATUS_INVALID_HANDLE : STATUS_NOT_OPEN);
	status = find_device(ImportDesc->device_handle, &process, &import.gpu);
	if (status)
		return reply(status);
	if (!is_served(ImportDesc->type, import.gpu))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	import.dmabuf = dmabuf_of(ImportDesc, import.gpu);
	if (import.dmabuf < 0)
		return reply(buffer_status(import.dmabuf));

	import.tag = ImportDesc->metadata;
	err = buffer_import(&process->buffers, &import);
	if (import.kept_own_tag)
		ImportResult->metadata = import.tag;
	if (!err) {
		ImportResult->buf_handle = import.buffer.handle;
		ImportResult->dmabuf_fd = import.dmabuf;
		ImportResult->alloc_size = import.buffer.size;
	} else if (ImportDesc->type == HSA_EXTERNAL_HANDLE_FABRIC) {
		sys_close(import.dmabuf);
	}
	return reply(buffer_status(err));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtHandleExport(const HsaHandleExportDesc *ExportDesc,
					   HsaMemoryExportResult *ExportResult,
					   HsaHandleExportFlags *Flags)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status;
	uint64_t fabric[2];
	int err;

	if (!ExportDesc || !ExportResult)
		return reply(process_get() ? HSAKMT_STATUS_INVALID_HANDLE : STATUS_NOT_OPEN);
	status = find_device(ExportDesc->device_handle, &process, &gpu);
	if (status)
		return reply(status);
	if (!is_served(ExportDesc->type, gpu))
		return reply(HSAKMT_STATUS_NOT_SUPPORTED);
	if (ExportDesc->type == HSA_EXTERNAL_HANDLE_DMA_BUF)
		return reply(buffer_status(buffer_export(&process->buffers, ExportDesc->buf_handle,
							 gpu, &ExportResult->dmabuf_fd)));

	err = buffer_export_to_fabric(&process->buffers, ExportDesc->buf_handle, gpu, fabric);
	if (!err)
		ExportResult->fabric = (HsaFabricHandle){ { fabric[0], fabric[1] } };
	return reply(buffer_status(err));
}

static HSAKMT_STATUS place(HsaMemoryObjectHandle handle, HSAuint32 node_id,
			   const struct drm_placement *placement)
{
	struct process *process = process_get();
	const struct node *gpu;
	int err;

	if (!process)
		return STATUS_NOT_OPEN;
	if (!handle)
		return HSAKMT_STATUS_ERROR;

	gpu = node_get_gpu(process->nodes, node_id);
	err = gpu ? buffer_place(&process->buffers, handle, gpu, placement) : -ERR_OTHER_GPU;
	return err == -ERR_OTHER_GPU ? HSAKMT_STATUS_INVALID_PARAMETER : buffer_status(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryVaMap(HsaMemoryObjectHandle Handle, HSAuint64 offset,
					  HSAuint64 size, HSAuint64 addr, HsaMemoryMapFlags flags,
					  HSAuint32 NodeId)
{
	const struct drm_placement placement = { addr, offset, size,
						 .readable = flags & HSA_MEMORY_ACCESS_RO,
						 .writable = flags & HSA_MEMORY_ACCESS_WO };

	if (process_get() && (unsigned int)flags > HSA_MEMORY_ACCESS_RW)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(place(Handle, NodeId, &placement));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryVaUnmap(HsaMemoryObjectHandle Handle, HSAuint64 offset,
					    HSAuint64 size, HSAuint64 addr, HSAuint32 NodeId)
{
	return reply(place(Handle, NodeId,
			   &(struct drm_placement){ addr, offset, size, .remove = true }));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryCpuMap(HsaMemoryObjectHandle Handle, void **out_cpu_ptr)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!out_cpu_ptr)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(buffer_status(buffer_cpu_map(&process->buffers, Handle, out_cpu_ptr)));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMemoryGetCpuAddr(HsaAMDGPUDeviceHandle DeviceHandle,
					       HsaMemoryObjectHandle MemoryHandle,
					       HSAuint64 *cpu_addr)
{
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = find_device(DeviceHandle, &process, &gpu);

	if (status)
		return reply(status);
	if (!cpu_addr)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);
	return reply(
		buffer_status(buffer_mmap_offset(&process->buffers, MemoryHandle, gpu, cpu_addr)));
}

static HSAKMT_STATUS free_buffer(HsaMemoryObjectHandle handle, bool clear_tag)
{
	struct process *process = process_get();

	return process ? buffer_status(buffer_free(&process->buffers, handle, clear_tag))
		       : STATUS_NOT_OPEN;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMemHandleFree(HsaMemoryObjectHandle Handle)
{
	return reply(free_buffer(Handle, true));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtMemHandleFreePreserveMetadata(HsaMemoryObjectHandle Handle)
{
	return reply(free_buffer(Handle, false));
}
