// SPDX-License-Identifier: MIT
/* Direct transfers between files and GPU buffers. */
#include "api/api.h"

#include "kfd/storage.h"

HSAKMT_STATUS HSAKMTAPI hsaKmtAisReadWriteFile(void *MemoryAddress, HSAuint64 MemorySizeInBytes,
					       HSAint32 fd, HSAint64 file_offset,
					       HsaAisFlags AisFlags, HSAuint64 *SizeCopiedInBytes,
					       HSAint32 *status)
{
	struct process *process = process_get();
	struct kfd_ais_out_args result;
	uint64_t handle, offset;
	int err;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if ((AisFlags != HSA_AIS_READ && AisFlags != HSA_AIS_WRITE) ||
	    fmm_locate(process->fmm, MemoryAddress, MemorySizeInBytes, &handle, &offset))
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	err = kfd_storage_transfer(
		&(struct kfd_ais_in_args){
			.handle = handle,
			.handle_offset = offset,
			.file_offset = file_offset,
			.size = MemorySizeInBytes,
			.op = AisFlags == HSA_AIS_READ ? KFD_IOC_AIS_READ : KFD_IOC_AIS_WRITE,
			.fd = fd,
		},
		&result);
	if (SizeCopiedInBytes)
		*SizeCopiedInBytes = result.size_copied;
	if (status)
		*status = result.status;
	return reply(err == -ENOTTY ? HSAKMT_STATUS_NOT_SUPPORTED : status_or_error(err));
}
