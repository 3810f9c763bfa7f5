// SPDX-License-Identifier: MIT
/* The streaming performance monitor. */
#include "api/api.h"

#include "kfd/profile.h"

static HSAKMT_STATUS send_request(const struct node *gpu, struct kfd_ioctl_spm_args *args)
{
	int err;

	args->gpu_id = gpu->gpu_id;
	err = kfd_spm(args);
	return err == -EBUSY ? HSAKMT_STATUS_UNAVAILABLE : status_of_optional(err);
}

static HSAKMT_STATUS set_ownership(HSAuint32 node_id, enum kfd_ioctl_spm_op op)
{
	struct kfd_ioctl_spm_args args = { .op = op };
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(node_id, &process, &gpu);

	return status ? status : send_request(gpu, &args);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSPMAcquire(HSAuint32 PreferredNode)
{
	return reply(set_ownership(PreferredNode, KFD_IOCTL_SPM_OP_ACQUIRE));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSPMRelease(HSAuint32 PreferredNode)
{
	return reply(set_ownership(PreferredNode, KFD_IOCTL_SPM_OP_RELEASE));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSPMSetDestBuffer(HSAuint32 PreferredNode, HSAuint32 SizeInBytes,
					       HSAuint32 *timeout, HSAuint32 *SizeCopied,
					       void *DestMemoryAddress, bool *isSPMDataLoss)
{
	struct kfd_ioctl_spm_args args = {
		.dest_buf = (uintptr_t)DestMemoryAddress,
		.buf_size = SizeInBytes,
		.op = KFD_IOCTL_SPM_OP_SET_DEST_BUF,
	};
	struct process *process;
	const struct node *gpu;
	HSAKMT_STATUS status = api_gpu(PreferredNode, &process, &gpu);

	if (status)
		return reply(status);
	if (!timeout || !SizeCopied || !isSPMDataLoss)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	args.timeout = *timeout;
	status = send_request(gpu, &args);
	*timeout = args.timeout;
	*SizeCopied = args.bytes_copied;
	*isSPMDataLoss = args.has_data_loss;
	return reply(status);
}
