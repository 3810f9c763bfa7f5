// SPDX-License-Identifier: MIT
#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define FIRST_BUFFER_SIZE 16384

static int open_for_reading(int dir, const char *path, int flags)
{
	int fd;

	/* Without O_NONBLOCK, a FIFO in a model's topology would hang us. */
	do
		fd = openat(dir, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
	while (fd < 0 && errno == EINTR);
	return fd < 0 ? -errno : fd;
}

static ssize_t read_some(int fd, char *buffer, size_t size)
{
	ssize_t got;

	do
		got = read(fd, buffer, size);
	while (got < 0 && errno == EINTR);
	return got < 0 ? -errno : got;
}

int file_open_dir(int dir, const char *path)
{
	return open_for_reading(dir, path, O_DIRECTORY);
}

void file_close(int fd)
{
	close(fd);
}

int file_read(int dir, const char *path, char *text, size_t size)
{
	int fd = open_for_reading(dir, path, 0);
	ssize_t length;

	if (fd < 0)
		return fd;

	/* Sysfs hands over a whole attribute at once, so no second read looks for the end. */
	length = read_some(fd, text, size);
	close(fd);
	if (length < 0)
		return length;
	if ((size_t)length == size)
		return -EFBIG;

	text[length] = '\0';
	return 0;
}

/* Leaves in @text whatever it allocated, even when it fails. */
static int read_to_end(int fd, size_t limit, char **text)
{
	size_t length = 0, size = 0;
	ssize_t got;

	do {
		if (length >= limit)
			return -EFBIG;
		if (length == size) {
			char *larger;

			size = size ? 2 * size : FIRST_BUFFER_SIZE;
			larger = realloc(*text, size);
			if (!larger)
				return -ENOMEM;
			*text = larger;
		}
		got = read_some(fd, *text + length, size - length);
		if (got < 0)
			return got;
		length += got;
	} while (got);

	(*text)[length] = '\0';
	return 0;
}

int file_read_all(const char *path, size_t limit, char **text)
{
	int fd = open_for_reading(AT_FDCWD, path, 0);
	int err;

	*text = NULL;
	if (fd < 0)
		return fd;

	err = read_to_end(fd, limit, text);
	close(fd);
	if (err) {
		free(*text);
		*text = NULL;
	}
	return err;
}

int file_list(int dir, const char *path, int (*visit)(const char *name, void *data), void *data)
{
	int fd = file_open_dir(dir, path);
	const struct dirent *entry;
	DIR *stream;
	int err;

	if (fd < 0)
		return fd;

	stream = fdopendir(fd);
	if (!stream) {
		err = -errno;
		close(fd);
		return err;
	}

	do {
		errno = 0;
		entry = readdir(stream);
		err = entry ? visit(entry->d_name, data) : -errno;
	} while (entry && !err);

	closedir(stream);
	return err;
}
