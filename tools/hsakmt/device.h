// SPDX-License-Identifier: MIT
#pragma once

#include <errno.h>
#include <sys/mman.h>

/*
 * The errno with which the system forbids mapping the device @fd, or 0. A security module answers
 * before the driver, which has nothing at offset 0 and so gives some other error.
 */
static inline int device_mmap_refusal(int fd)
{
	void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (page != MAP_FAILED)
		munmap(page, 1);
	return page == MAP_FAILED && (errno == EACCES || errno == EPERM) ? errno : 0;
}
