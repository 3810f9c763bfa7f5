// SPDX-License-Identifier: MIT
/* Which of the process's descriptors mean something to the simulator. All are real ones too. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/core.h"

#define FIRST_HIDDEN 512

struct open_file *_Atomic descriptors[MAX_DESCRIPTORS];
pid_t descriptors_owner;
static int descriptors_end;

struct open_file *file_create(enum file_kind kind, const char *path)
{
	size_t size = strlen(path) + 1;
	struct open_file *file = driver_alloc(sizeof(*file) + size);

	file->kind = kind;
	memcpy(file->path, path, size);
	return file;
}

void file_put(struct open_file *file)
{
	if (--file->references)
		return;
	if (file->drm)
		render_close(file->drm);
	free(file);
}

void descriptor_set(int fd, struct open_file *file)
{
	struct open_file *old = file;

	if (!descriptors_owner)
		descriptors_owner = getpid();
	if (file)
		file->references++;
	if (fd < MAX_DESCRIPTORS) {
		old = atomic_exchange(&descriptors[fd], file);
		if (fd >= descriptors_end)
			descriptors_end = fd + 1;
	}
	if (old)
		file_put(old);
}

int descriptor_hide(int fd)
{
	int high = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, FIRST_HIDDEN);

	if (high >= 0) {
		close(fd);
		fd = high;
	}
	if (fd >= 0)
		descriptor_set(fd, file_create(FILE_HIDDEN, ""));
	return fd;
}

void descriptor_close_hidden(int fd)
{
	descriptor_set(fd, NULL);
	close(fd);
}

static void forget_parent(void)
{
	descriptors_owner = getpid();
	for (int fd = 0; fd < descriptors_end; fd++) {
		struct open_file *file = descriptors[fd];

		if (!file)
			continue;
		file->inherited = true;
		if (file->drm)
			render_forget_parent(file->drm);
		if (file->kind == FILE_HIDDEN)
			descriptor_close_hidden(fd);
	}
}

static void count(struct sim_objects *objects)
{
	for (int fd = 0; fd < descriptors_end; fd++)
		objects->descriptors += file_is_device(descriptors[fd]);
}

DRIVER_GROUP(descriptor, .forget_parent = forget_parent, .count = count);
