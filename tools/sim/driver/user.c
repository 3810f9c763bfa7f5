// SPDX-License-Identifier: MIT
/*
 * Access to the program's memory. Pages are probed with futex operations: the one system call that
 * can test for writing without changing a byte, and that no container forbids.
 */
#include <linux/futex.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "driver/core.h"
#include "preload/host.h"

#define SMALLEST_PAGE 4096UL

static uint32_t unwatched;

bool user_can_read(uint64_t address)
{
	if (settings.bookkeeping_only)
		return address >= SMALLEST_PAGE;
	return host.syscall(SYS_futex, address & ~3UL, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0UL,
			    &unwatched, 0) >= 0 ||
	       errno == EAGAIN;
}

bool user_can_write(uint64_t address)
{
	if (settings.bookkeeping_only)
		return address >= SMALLEST_PAGE;
	return host.syscall(SYS_futex, &unwatched, FUTEX_WAKE_OP_PRIVATE, 0, 0UL, address & ~3UL,
			    FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0x7ff)) >= 0;
}

static bool all_pages(bool (*probe)(uint64_t address), uint64_t address, size_t size)
{
	if (address + size < address)
		return false;
	for (uint64_t at = address; at < address + size; at = (at | (SMALLEST_PAGE - 1)) + 1)
		if (!probe(at))
			return false;
	return true;
}

int copy_from_user(void *to, uint64_t from, size_t size)
{
	if (!all_pages(user_can_read, from, size))
		return -EFAULT;
	if (size)
		memcpy(to, (const void *)from, size);
	return 0;
}

int copy_to_user(uint64_t to, const void *from, size_t size)
{
	if (!all_pages(user_can_write, to, size))
		return -EFAULT;
	if (size)
		memcpy((void *)to, from, size);
	return 0;
}

bool user_is_ordinary_memory(uint64_t address, uint64_t size)
{
	if (address + size < address || cpu_maps_device(address, size))
		return false;
	/* An asynchronous msync does nothing but look for holes. */
	return settings.bookkeeping_only || !msync((void *)address, size, MS_ASYNC);
}
