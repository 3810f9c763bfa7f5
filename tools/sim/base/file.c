// SPDX-License-Identifier: MIT
#include "base/file.h"

#include <stdarg.h>

#include "base/heap.h"
#include "base/host.h"

#define FIRST_HIDDEN 512
#define LONGEST_TEXT (1U << 26)

struct file *_Atomic descriptors[MAX_DESCRIPTORS];
static atomic_int descriptors_end;

struct file *file_create(const char *path, enum file_owner owner)
{
	size_t size = strlen(path) + 1;
	struct file *file = heap_alloc(sizeof(*file) + size);

	file->owner = owner;
	memcpy(file->path, path, size);
	return file;
}

void file_put(struct file *file)
{
	if (--file->references)
		return;
	if (file->ops && file->ops->release)
		file->ops->release(file);
	heap_free(file);
}

/* In this order, a fork at any moment leaves the child no entry without a reference. */
void descriptor_set(int fd, struct file *file)
{
	struct file *old = file;

	if (file)
		file->references++;
	if (fd < MAX_DESCRIPTORS) {
		if (fd >= descriptors_end)
			descriptors_end = fd + 1;
		old = atomic_exchange(&descriptors[fd], file);
	}
	if (old)
		file_put(old);
}

int descriptor_hide(int fd)
{
	if (fd < 0)
		return fd;

	int high = KERNEL(fcntl, fd, F_DUPFD_CLOEXEC, FIRST_HIDDEN);

	if (high >= 0) {
		KERNEL(close, fd);
		fd = high;
	}
	descriptor_set(fd, file_create("", FILE_HIDDEN));
	return fd;
}

int descriptor_reopen(pid_t pid, int fd, int flags)
{
	char path[64];

	if (pid == getpid())
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	else
		snprintf(path, sizeof(path), "/proc/%d/fd/%d", pid, fd);
	fd = KERNEL(openat, AT_FDCWD, path, flags);
	if (fd >= 0)
		descriptor_set(fd, NULL);
	return fd;
}

void descriptor_close_hidden(int fd)
{
	descriptor_set(fd, NULL);
	KERNEL(close, fd);
}

size_t descriptors_count_devices(void)
{
	size_t count = 0;

	for (int fd = 0; fd < descriptors_end; fd++)
		count += file_is_device(descriptors[fd]);
	return count;
}

void descriptors_inherit(struct mm *mm)
{
	for (int fd = 0; fd < descriptors_end; fd++) {
		struct file *file = descriptors[fd];

		if (!file)
			continue;
		file->inherited = true;
		if (file->ops && file->ops->inherit)
			file->ops->inherit(file, mm);
		if (file->owner == FILE_HIDDEN)
			descriptor_close_hidden(fd);
	}
}

char *file_read(const char *format, ...)
{
	char path[PATH_MAX], *text = NULL;
	size_t length = 0, room = 0;
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	int fd = KERNEL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return NULL;
	while (length == room && room < LONGEST_TEXT) {
		room = 2 * room + 2000;
		text = heap_resize(text, room + 1, 1);

		int64_t got = KERNEL(read, fd, text + length, room - length);

		length += MAX(got, 0);
		text[length] = '\0';
	}
	KERNEL(close, fd);
	return text;
}
