// SPDX-License-Identifier: MIT
/*
 * What lies beneath the simulator. A call that it passes on for the program goes to the next
 * library, through @host. Its own calls go straight to the kernel, through KERNEL(), where no
 * thread is cancelled, no hook of the program's runs, and errno stays as it is.
 */
#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/util.h"

/* Memory comes first, because looking a function up may allocate. */
/* clang-format off */
#define HOST_FUNCTIONS(X) \
	X(syscall) X(mmap) X(munmap) X(mremap) X(mprotect) X(madvise) X(memfd_create) X(sysconf) \
	X(open) X(openat) X(fopen) X(fclose) X(opendir) X(closedir) X(scandir) X(close) \
	X(dup) X(dup2) X(dup3) X(fcntl) X(ioctl) X(read) X(pread) X(lseek) X(fstat) X(fstatat) \
	X(faccessat) X(readlinkat) X(realpath) X(chdir) X(getxattr) X(lgetxattr) X(ptrace) \
	X(sigaction) X(signal)
/* clang-format on */

#define HOST_MEMBER(name) __typeof__(name) *(name);

extern struct host {
	HOST_FUNCTIONS(HOST_MEMBER)
	size_t page_size;
} host;

/* The modes that every layer obeys. They are set before the driver is used. */
extern struct settings {
	size_t page_size; /* as pretended */
	bool bookkeeping_only;
	bool seeded; /* waves run in an order that depends only on @seed */
	uint64_t seed;
	uint64_t threads; /* for the engines, or 0 for one on each of the host's CPUs */
} settings;

/* Fills both, once. It is safe even while a sanitizer's runtime is still starting. */
void host_resolve(void);

/* Turns libc's way of failing into the kernel's. */
static inline int64_t or_errno(int64_t result)
{
	return result < 0 ? -errno : result;
}

/* And back. */
static inline int64_t set_errno(int64_t result)
{
	if (result >= 0)
		return result;
	errno = -result;
	return -1;
}

/* KERNEL(close, fd) gives the system call's result, or -errno. */
#define KERNEL(name, ...) KERNEL_PADDED(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define KERNEL_PADDED(number, a, b, c, d, e, f, ...) \
	kernel_call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f))

int64_t kernel_call(long number, long a, long b, long c, long d, long e, long f);

/*
 * Maps pages for the simulator's own use, far from the program's, so that none lands in a hole that
 * serves as a guard. With an @fd of -1 they are private, else shared. NULL on failure.
 */
void *host_map_aside(size_t size, int fd, uint64_t offset);

/* Zeroed memory for a few words, which is zero again in the child of any kind of fork. */
void *fork_local(size_t size);

/* ThreadSanitizer's, and NULL in any other program. */
#define ANNOTATION __attribute__((weak, visibility("default"))) void
ANNOTATION AnnotateIgnoreWritesBegin(const char *file, int line);
ANNOTATION AnnotateIgnoreWritesEnd(const char *file, int line);
ANNOTATION AnnotateIgnoreSyncBegin(const char *file, int line);
ANNOTATION AnnotateIgnoreSyncEnd(const char *file, int line);

static inline bool under_thread_sanitizer(void)
{
	return AnnotateIgnoreSyncBegin;
}
