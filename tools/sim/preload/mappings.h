// SPDX-License-Identifier: MIT
/*
 * The calls that change the address space, in libc's manner. One that could take pages from under a
 * GPU is made under the lock. The others are passed on without it, to the next library if the call
 * came by its libc name, where the program may have a hook, and else to the kernel.
 */
#pragma once

#include "base/file.h"

enum route {
	BY_NAME,
	BY_NUMBER, /* through syscall(), as the hooks of MPI libraries make them */
};

int64_t serve_mmap(enum route route, struct mmap_request request, int fd);
int serve_munmap(enum route route, void *address, size_t size);
int64_t serve_mremap(enum route route, void *address, size_t size, size_t new_size, int flags,
		     void *target);
int serve_mprotect(enum route route, void *address, size_t size, int prot);
int serve_madvise(enum route route, void *address, size_t size, int advice);
