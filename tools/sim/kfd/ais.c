// SPDX-License-Identifier: MIT
#include "kfd/ais.h"

#include "base/host.h"
#include "kfd/memory.h"

static int transfer(struct kfd_process *process, const struct kfd_ais_in_args *in, __u64 *done)
{
	const struct buffer *buffer = buffer_find(process, in->handle);
	struct stat status;

	if ((in->op != KFD_IOC_AIS_READ && in->op != KFD_IOC_AIS_WRITE) || !buffer ||
	    !(buffer->flags & BUFFER_FLAG(VRAM)) || in->handle_offset > buffer->size ||
	    in->size > buffer->size - in->handle_offset)
		return -EINVAL;
	if (KERNEL(fstat, in->fd, &status))
		return -EBADF;
	if (!S_ISREG(status.st_mode))
		return -EINVAL;

	char *bytes = storage_view(buffer->slot.storage);
	int64_t step = bytes ? 1 : -ENOMEM;

	/* A read ends early at the end of the file. */
	while (step > 0 && *done < in->size) {
		step = kernel_call(in->op == KFD_IOC_AIS_READ ? SYS_pread64 : SYS_pwrite64, in->fd,
				   (long)(bytes + in->handle_offset + *done), in->size - *done,
				   in->file_offset + *done, 0, 0);
		*done += MAX(step, 0);
	}
	return MIN(step, 0);
}

static int ais(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_ais_args *args = data;
	struct kfd_ais_out_args out = { 0 };

	out.status = transfer(process, &args->in, &out.size_copied);
	args->out = out;
	return out.status;
}

const struct kfd_ioctl ais_ioctls[] = {
	IOCTL(AIS_OP, ais),
	{ 0 },
};
