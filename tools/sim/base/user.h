// SPDX-License-Identifier: MIT
/* Access to the program's memory, which never faults. Functions return 0 or -EFAULT. */
#pragma once

#include "base/util.h"

/* Whether the program itself could read, or write, the page that holds @address. */
bool user_can_read(uint64_t address);
bool user_can_write(uint64_t address);

/* The same for many pages at once. It may say no although it could, as it does before Linux 5.14.
 */
bool user_can_use_all(uint64_t address, uint64_t size, bool write);

/* Whether the range has no holes. */
bool user_is_mapped(uint64_t address, uint64_t size);

int copy_from_user(void *to, uint64_t from, size_t size);
int copy_to_user(uint64_t to, const void *from, size_t size);

/* The driver's copy of an ioctl's argument, handled as the kernel's dispatchers do. */
struct ioctl_copy {
	void *data;  /* zero-extended to the size that the driver declares */
	size_t size; /* as the caller's request has it */
	uint64_t user;
	bool goes_back;
	uint64_t small[32];
};

/* @declared is the driver's own definition of @request. End the copy even if this fails. */
int ioctl_copy_begin(struct ioctl_copy *copy, unsigned long declared, unsigned long request,
		     uint64_t argument);

/* Copies back even after a failure. Returns @result, or -EFAULT. */
int ioctl_copy_end(struct ioctl_copy *copy, int result);
