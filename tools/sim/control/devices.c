// SPDX-License-Identifier: MIT
#include "control/devices.h"

#include <sys/sysmacros.h>

#include "base/heap.h"
#include "base/host.h"
#include "control/path.h"
#include "control/process.h"
#include "drm/render.h"
#include "drm/udmabuf.h"
#include "kfd/file.h"
#include "machine/machine.h"
#include "virtio/node.h"

static int open_render_node(struct process *process, struct file *file)
{
	if (!settings.bookkeeping_only && virtio_open(file, &process->mm, simulator.root))
		return 0;

	const struct gpu *gpu = hardware_render_node(simulator_hardware(), minor(file->device));

	if (!gpu)
		return -ENODEV;
	render_open(file, &process->mm, gpu);
	return 0;
}

/* Takes over @file. */
static int install(struct process *process, int fd, struct file *file)
{
	int err = 0;

	file->device = path_device(file->path);
	if (fd >= MAX_DESCRIPTORS)
		err = -EMFILE;
	else if (!strcmp(file->path, "/dev/kfd"))
		err = kfd_open(file, process->kfd, simulator_hardware(), gpu_is_hidden);
	else if (!strcmp(file->path, "/dev/udmabuf"))
		file->ops = &udmabuf_ops;
	else if (path_after(file->path, "/dev/dri/renderD"))
		err = open_render_node(process, file);

	if (err)
		heap_free(file);
	else
		descriptor_set(fd, file);
	return err;
}

int devices_open(int fd, const char *normal, int flags, struct denial denial)
{
	ENTER(process);
	struct file *file = file_create(normal, FILE_OF_PROGRAM);

	file->writable = (flags & O_ACCMODE) != O_RDONLY;
	file->read_error = denial.read_error;
	file->mmap_error = denial.mmap_error;
	return install(process, fd, file);
}

static void adopt(struct process *process, int directory, const char *name)
{
	char target[PATH_MAX];
	int length = KERNEL(readlinkat, directory, name, target, sizeof(target) - 1);

	target[MAX(length, 0)] = '\0';

	const char *path = path_after(target, simulator.root);
	/* "hsakmt sim" keeps the machine for as long as any program holds that file. */
	bool keeps_machine = path && !strcmp(path, "/" MACHINE_LOCK);

	if (!keeps_machine && !(path && path_device(path)))
		return;

	struct file *file = file_create(path, keeps_machine ? FILE_LASTING : FILE_OF_PROGRAM);

	file->inherited = true;
	file->writable = true;
	install(process, strtol(name, NULL, 10), file);
}

/* opendir() would allocate. */
void devices_adopt(void)
{
	ENTER(process);
	int directory = KERNEL(openat, AT_FDCWD, "/proc/self/fd", O_DIRECTORY | O_CLOEXEC);
	struct dirent entries[4], *entry;

	for (int size; (size = KERNEL(getdents64, directory, entries, sizeof(entries))) > 0;)
		for (int at = 0; at < size; at += entry->d_reclen) {
			entry = (struct dirent *)((char *)entries + at);
			adopt(process, directory, entry->d_name);
		}
	KERNEL(close, directory);
}
