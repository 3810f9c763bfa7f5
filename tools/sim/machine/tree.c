// SPDX-License-Identifier: MIT
#include "tree.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The largest real file is /proc/cpuinfo, at 2 KiB for each CPU. */
#define MAX_TEXT_SIZE (32 << 20)

struct path path_format(const char *format, ...)
{
	struct path path;
	va_list args;

	va_start(args, format);
	vsnprintf(path.text, sizeof(path.text), format, args);
	va_end(args);
	return path;
}

void tree_fail(struct tree *tree, const char *format, ...)
{
	va_list args;

	if (tree->failed)
		return;
	tree->failed = true;
	va_start(args, format);
	vsnprintf(tree->why, sizeof(tree->why), format, args);
	va_end(args);
}

/* Whoever then uses @path reports a failure. */
static void make_parents(char *path)
{
	char *slash = strrchr(path, '/');

	if (!slash || slash == path)
		return;
	*slash = '\0';
	if (mkdir(path, 0777) && errno == ENOENT) {
		make_parents(path);
		mkdir(path, 0777);
	}
	*slash = '/';
}

static void put(struct tree *tree, const char *path, int mode, const void *data, size_t size)
{
	struct path full = path_format("%s/%s", tree->root, path);
	const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | mode;
	int fd;

	if (tree->failed)
		return;
	fd = open(full.text, flags, 0666);
	if (fd < 0 && errno == ENOENT) {
		make_parents(full.text);
		fd = open(full.text, flags, 0666);
	}
	if (fd >= 0)
		errno = ENOSPC; /* the cause of a short write, which sets none */
	if (fd < 0 || write(fd, data, size) != (ssize_t)size)
		tree_fail(tree, "cannot write %s: %s", full.text, strerror(errno));
	if (fd >= 0)
		close(fd);
}

static FORMAT(4, 0) void put_text(struct tree *tree, const char *path, int mode, const char *format,
				  va_list args)
{
	char *text;
	const int length = vasprintf(&text, format, args);

	if (length < 0) {
		tree_fail(tree, "out of memory");
		return;
	}
	put(tree, path, mode, text, length);
	free(text);
}

void tree_put(struct tree *tree, const char *path, const void *data, size_t size)
{
	put(tree, path, O_TRUNC, data, size);
}

void tree_write(struct tree *tree, const char *path, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_text(tree, path, O_TRUNC, format, args);
	va_end(args);
}

void tree_append(struct tree *tree, const char *path, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_text(tree, path, O_APPEND, format, args);
	va_end(args);
}

void tree_mkdir(struct tree *tree, const char *path)
{
	struct path full = path_format("%s/%s", tree->root, path);

	if (tree->failed)
		return;
	make_parents(full.text);
	if (mkdir(full.text, 0777) && errno != EEXIST)
		tree_fail(tree, "cannot create %s: %s", full.text, strerror(errno));
}

void tree_link(struct tree *tree, const char *path, const char *target)
{
	struct path full = path_format("%s/%s", tree->root, path);

	if (tree->failed)
		return;
	make_parents(full.text);
	if (symlink(target, full.text) && errno != EEXIST)
		tree_fail(tree, "cannot create %s: %s", full.text, strerror(errno));
}

bool tree_has(const struct tree *tree, const char *path)
{
	return !access(PATH("%s/%s", tree->root, path), F_OK);
}

char *tree_read(const struct tree *tree, const char *path)
{
	return text_read(PATH("%s/%s", tree->root, path));
}

/* Files in /proc and /sys do not know their size, so this reads to the end. */
static char *read_to_end(int fd)
{
	size_t length = 0;
	char *text = NULL;

	for (size_t room = 4096; room <= MAX_TEXT_SIZE; room *= 2) {
		char *larger = realloc(text, room);
		ssize_t got = 1;

		if (!larger)
			break;
		text = larger;
		while (length < room && (got = read(fd, text + length, room - length)) > 0)
			length += got;
		if (got < 0)
			break;
		if (memchr(text, '\0', length)) {
			errno = EILSEQ;
			break;
		}
		if (!got) {
			text[length] = '\0';
			return text;
		}
		errno = EFBIG;
	}
	free(text);
	return NULL;
}

char *text_read(const char *path)
{
	/* A pipe in place of a file must not block. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	char *text;
	int error;

	if (fd < 0)
		return NULL;
	text = read_to_end(fd);
	error = errno;
	close(fd);
	errno = error;
	if (text)
		text_tidy(text);
	return text;
}
