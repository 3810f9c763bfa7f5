// SPDX-License-Identifier: MIT
/* The calls on an open descriptor: ioctl, read and lseek. */
#include <stdarg.h>
#include <string.h>

#include "preload/host.h"

static size_t at_most(size_t size, size_t limit)
{
	return size < limit ? size : limit;
}

static void record_argument(uint64_t *to, unsigned long request, uint64_t argument)
{
	copy_from_user(to, argument, at_most(_IOC_SIZE(request), SIM_RECORD_BYTES));
}

static void record_ioctl(struct sim_record *record, int fd, uint64_t argument)
{
	struct kfd_ioctl_map_memory_to_gpu_args map;

	record->fd = fd;
	record_argument(record->in, record->request, argument);
	if (record->request != AMDKFD_IOC_MAP_MEMORY_TO_GPU &&
	    record->request != AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU)
		return;
	memcpy(&map, record->in, sizeof(map));
	copy_from_user(record->gpu_ids, map.device_ids_array_ptr,
		       at_most(map.n_devices, SIM_MAX_GPUS) * sizeof(uint32_t));
}

static int run_ioctl(struct open_file *file, unsigned long request, uint64_t argument)
{
	if (file->kind == FILE_KFD)
		return kfd_ioctl(file, request, argument);
	if (file->kind == FILE_RENDER)
		return render_ioctl(file->drm, request, argument);
	return udmabuf_ioctl(request, argument);
}

static int device_ioctl(struct open_file *file, int fd, unsigned long request, uint64_t argument)
{
	bool kfd = file->kind == FILE_KFD;
	int saved = errno;
	struct call call;

	/* Another thread may close the descriptor while this one sleeps. */
	file->references++;

	int result = call_begin(&call, kfd ? SIM_IOCTL : SIM_DRM_IOCTL, request);

	if (call.record)
		record_ioctl(call.record, fd, argument);
	if (!result)
		result = run_ioctl(file, request, argument);
	if (call.record)
		record_argument(call.record->out, request, argument);
	if (settings.print_calls)
		driver_report("%s 0x%02lx %s: %s", file->path, _IOC_NR(request),
			      kfd ? kfd_ioctl_name(request) : "ioctl",
			      strerror(result < 0 ? -result : 0));
	file_put(file);
	errno = saved;
	return call_end(&call, result);
}

static int sim_ioctl(int fd, unsigned int request, ...)
{
	va_list args;

	va_start(args, request);

	void *argument = va_arg(args, void *);

	va_end(args);
	if (intercepting() && descriptor_find(fd) && request != FIOCLEX && request != FIONCLEX) {
		driver_lock();

		struct open_file *file = descriptor_find(fd);
		bool device = file_is_device(file);
		int result = device ? device_ioctl(file, fd, request, (uintptr_t)argument) : 0;

		driver_unlock();
		if (device)
			return result;
	}
	return host.ioctl(fd, request, argument);
}
EXPORT(sim_ioctl, ioctl);

/* Returns the -errno that the read is to fail with, or 0. */
static int begin_read(struct call *call, int fd, size_t size)
{
	int err = call_begin(call, SIM_READ, SIM_ANY);

	if (call->record) {
		call->record->fd = fd;
		call->record->size = size;
	}
	if (err || !descriptor_find(fd))
		return err;
	driver_lock();

	const struct open_file *file = descriptor_find(fd);

	if (file)
		err = file_is_device(file) ? -EINVAL : -file->read_error;
	driver_unlock();
	return err;
}

static ssize_t sim_read(int fd, void *data, size_t size)
{
	struct call call;

	if (!intercepting())
		return host.read(fd, data, size);

	int err = begin_read(&call, fd, size);

	return call_end(&call, err ? err : or_errno(host.read(fd, data, size)));
}
EXPORT(sim_read, read);

static ssize_t sim_read_checked(int fd, void *data, size_t size, size_t room)
{
	if (size > room)
		abort();
	return sim_read(fd, data, size);
}
EXPORT(sim_read_checked, __read_chk);

static ssize_t sim_pread(int fd, void *data, size_t size, off_t offset)
{
	struct call call;

	if (!intercepting())
		return host.pread(fd, data, size, offset);

	int err = begin_read(&call, fd, size);

	if (call.record)
		call.record->offset = offset;
	return call_end(&call, err ? err : or_errno(host.pread(fd, data, size, offset)));
}
EXPORT_WITH_64(sim_pread, pread);

/* A dma-buf tells its size this way, and its real position must not move. */
static off_t sim_lseek(int fd, off_t offset, int whence)
{
	uint64_t size = intercepting() ? dmabuf_size(fd) : 0;

	if (!size)
		return host.lseek(fd, offset, whence);
	if (!offset && (whence == SEEK_SET || whence == SEEK_END))
		return whence == SEEK_END ? size : 0;
	errno = EINVAL;
	return -1;
}
EXPORT_WITH_64(sim_lseek, lseek);
