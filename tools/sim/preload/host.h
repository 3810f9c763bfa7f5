// SPDX-License-Identifier: MIT
/* The libc beneath the simulator, and how its entry points are taken over. */
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "driver/core.h"

/* Memory comes first, because looking a function up may allocate. */
/* clang-format off */
#define HOST_FUNCTIONS(X) \
	X(mmap) X(munmap) X(mremap) X(mprotect) X(madvise) X(memfd_create) X(syscall) X(sysconf) \
	X(open) X(openat) X(fopen) X(fclose) X(opendir) X(closedir) X(scandir) X(close) \
	X(dup) X(dup2) X(dup3) X(fcntl) X(ioctl) X(read) X(pread) X(lseek) X(fstat) X(fstatat) \
	X(faccessat) X(readlinkat) X(realpath) X(chdir) X(getxattr) X(lgetxattr) X(ptrace)
/* clang-format on */

#define HOST_MEMBER(name) __typeof__(name) *(name);

extern struct host {
	HOST_FUNCTIONS(HOST_MEMBER)
} host;

extern size_t host_page_size;

/* Fills both. It is safe even while a sanitizer's runtime is still starting. */
void host_resolve(void);

/* Exports @function as libc's @name, whatever the headers have declared or renamed that to. */
#define EXPORT(function, name)                                   \
	extern __typeof__(function) export_##name __asm__(#name) \
		__attribute__((alias(#function), visibility("default")))

/* The same for a function with a large-file twin, which on 64-bit systems is identical. */
#define EXPORT_WITH_64(function, name) \
	EXPORT(function, name);        \
	EXPORT(function, name##64)

/* Whether a call comes from the program, and is to meet the simulated machine. */
static inline bool intercepting(void)
{
	if (!machine_started)
		machine_start();
	return settings.root && !lock_depth;
}

/* Turns libc's way of failing into the kernel's. */
static inline int64_t or_errno(int64_t result)
{
	return result < 0 ? -errno : result;
}

/* A path as the program gave it, and as the host is to get it. */
struct path {
	const char *host;
	bool in_machine;
	char normal[PATH_MAX]; /* absolute, or empty if that is not known */
	char buffer[PATH_MAX];
};

/* Returns @path->host. A relative @name is followed only from a directory of the machine. */
const char *path_resolve(struct path *path, int directory, const char *name);

/* Recognises the device descriptors that came through exec. Needs the lock. */
void adopt_devices(void);

/* The kind of device at a normal path, with its number, or FILE_PLAIN. */
enum file_kind path_device(const char *normal, dev_t *device);
