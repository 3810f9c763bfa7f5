// SPDX-License-Identifier: MIT
/* The streaming performance monitor. */
#include "api/api.h"

#include "kfd/profile.h"

static HSAKMT_STATUS send_request(HSAuint32 node_id, struct kfd_ioctl_spm_args *args)
{
	const struct process *process = process_get();
	const struct node *node = process ? node_get(process->nodes, node_id) : NULL;
	int err;

	if (!node)
		return process ? HSAKMT_STATUS_INVALID_NODE_UNIT : STATUS_NOT_OPEN;

	/* A CPU node is left for the driver to refuse, so that one without a monitor says that. */
	args->gpu_id = node->gpu_id;
	err = kfd_spm(args);
	if (err == -EINVAL && !node->gpu_id)
		return HSAKMT_STATUS_INVALID_NODE_UNIT;
	return err == -EBUSY ? HSAKMT_STATUS_UNAVAILABLE : status_of_optional(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSPMAcquire(HSAuint32 PreferredNode)
{
	struct kfd_ioctl_spm_args args = { .op = KFD_IOCTL_SPM_OP_ACQUIRE };

	return reply(send_request(PreferredNode, &args));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSPMRelease(HSAuint32 PreferredNode)
{
	struct kfd_ioctl_spm_args args = { .op = KFD_IOCTL_SPM_OP_RELEASE };

	return reply(send_request(PreferredNode, &args));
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
	HSAKMT_STATUS status;

	if (!process_get())
		return reply(STATUS_NOT_OPEN);
	if (!timeout || !SizeCopied || !isSPMDataLoss)
		return reply(HSAKMT_STATUS_INVALID_PARAMETER);

	args.timeout = *timeout;
	status = send_request(PreferredNode, &args);
	*timeout = args.timeout;
	*SizeCopied = args.bytes_copied;
	*isSPMDataLoss = args.has_data_loss;
	return reply(status);
}
