// SPDX-License-Identifier: MIT
/* The calls on an open descriptor: ioctl, read and lseek. */
#include <stdarg.h>

#include "base/report.h"
#include "base/user.h"
#include "kfd/file.h"
#include "preload/export.h"

#define DESCRIPTION_SIZE 80

static void record_argument(uint64_t *to, unsigned long request, uint64_t argument)
{
	copy_from_user(to, argument, MIN(_IOC_SIZE(request), SIM_RECORD_BYTES));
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
		       MIN(map.n_devices, SIM_MAX_GPUS) * sizeof(uint32_t));
}

/* False if @fd is no device. Else it gives the result, and a @description to print if wanted. */
static bool device_ioctl(int fd, unsigned long request, uint64_t argument, int *result,
			 char description[DESCRIPTION_SIZE])
{
	ENTER(process);
	struct file *file = descriptor_find(fd);
	struct call call;

	if (!file_is_device(file))
		return false;
	process->uses_devices = true;
	/* Another thread may close the descriptor while this one sleeps. */
	file->references++;
	*result = call_begin(&call, file_is_kfd(file) ? SIM_IOCTL : SIM_DRM_IOCTL, request);
	if (call.record)
		record_ioctl(call.record, fd, argument);
	if (!*result)
		*result = file->ops->ioctl(file, request, argument);
	if (call.record)
		record_argument(call.record->out, request, argument);
	if (simulator.print_calls) {
		const char *name =
			file->ops->ioctl_name ? file->ops->ioctl_name(file, request) : NULL;

		snprintf(description, DESCRIPTION_SIZE, "%s 0x%02lx %s", file->path,
			 _IOC_NR(request), name ? name : "ioctl");
	}
	file_put(file);
	call_end(&call, *result);
	return true;
}

static int sim_ioctl(int fd, unsigned int request, ...)
{
	char description[DESCRIPTION_SIZE];
	va_list args;
	int result;

	va_start(args, request);

	void *argument = va_arg(args, void *);

	va_end(args);
	if (!intercepting() || !descriptor_find(fd) || request == FIOCLEX || request == FIONCLEX ||
	    !device_ioctl(fd, request, (uintptr_t)argument, &result, description))
		return host.ioctl(fd, request, argument);
	/* Not under the lock, since strerror() may allocate. */
	if (simulator.print_calls)
		driver_report("%s: %s", description, strerror(-MIN(result, 0)));
	return set_errno(result);
}
EXPORT(sim_ioctl, ioctl);

/* Returns the -errno that the read is to fail with, or 0. */
static int begin_read(struct call *call, int fd, size_t size)
{
	int err = call_begin(call, SIM_READ, SIM_ANY);
	const struct file *file = descriptor_find(fd);

	if (call->record) {
		call->record->fd = fd;
		call->record->size = size;
	}
	if (err || !file)
		return err;
	return file_is_device(file) ? -EINVAL : -file->read_error;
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
	return set_errno(-EINVAL);
}
EXPORT_WITH_64(sim_lseek, lseek);
