// SPDX-License-Identifier: MIT
/* Reads of sysfs and procfs. A relative path starts at the directory descriptor beside it. */
#pragma once

#include <fcntl.h>
#include <stddef.h>

/* Returns a descriptor for file_close(), good only as the start of other paths, or -errno. */
int file_open_dir(int dir, const char *path);

void file_close(int fd);

/* Reads a sysfs attribute into @text as a string. -EFBIG if it may not have fitted. */
int file_read(int dir, const char *path, char *text, size_t size);

/* Reads a file into a string that the caller frees. -EFBIG if it holds @limit bytes or more. */
int file_read_all(const char *path, size_t limit, char **text);

/* Calls @visit for each name in a directory, and stops at the first error that it returns. */
int file_list(int dir, const char *path, int (*visit)(const char *name, void *data), void *data);
