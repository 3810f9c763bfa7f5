// SPDX-License-Identifier: MIT
#include "drm/udmabuf.h"

#include <linux/udmabuf.h>

#include "base/host.h"
#include "base/report.h"
#include "base/user.h"
#include "mm/storage.h"

static int udmabuf_ioctl(struct file *file, unsigned long request, uint64_t argument)
{
	struct udmabuf_create create;
	struct stat status;

	if (request == UDMABUF_CREATE_LIST)
		driver_report("UDMABUF_CREATE_LIST is not modelled");
	if (request != UDMABUF_CREATE)
		return -ENOTTY;
	if (copy_from_user(&create, argument, sizeof(create)))
		return -EFAULT;
	if (!create.size || (create.offset | create.size) % settings.page_size)
		return -EINVAL;

	int seals = KERNEL(fcntl, create.memfd, F_GET_SEALS);

	if (seals < 0 || KERNEL(fstat, create.memfd, &status))
		return -EBADFD;
	if (!(seals & F_SEAL_SHRINK) || seals & F_SEAL_WRITE ||
	    create.offset + create.size > (uint64_t)status.st_size)
		return -EINVAL;
	return storage_export_file(create.memfd, create.offset, create.size,
				   create.flags & UDMABUF_FLAGS_CLOEXEC ? O_CLOEXEC : 0);
}

const struct file_ops udmabuf_ops = { .ioctl = udmabuf_ioctl };
