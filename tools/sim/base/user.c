// SPDX-License-Identifier: MIT
/*
 * Pages are probed with futex operations: the one system call that can test for writing without
 * changing a byte, and that no container forbids.
 */
#include "base/user.h"

#include <linux/futex.h>
#include <linux/ioctl.h>

#include "base/heap.h"
#include "base/host.h"

#define SMALLEST_PAGE 4096UL

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ  22
#define MADV_POPULATE_WRITE 23
#endif

static uint32_t unwatched;

bool user_can_read(uint64_t address)
{
	if (settings.bookkeeping_only)
		return address >= SMALLEST_PAGE;

	int result = KERNEL(futex, address & ~3UL, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &unwatched, 0);

	return result >= 0 || result == -EAGAIN;
}

bool user_can_write(uint64_t address)
{
	if (settings.bookkeeping_only)
		return address >= SMALLEST_PAGE;
	return KERNEL(futex, &unwatched, FUTEX_WAKE_OP_PRIVATE, 0, 0UL, address & ~3UL,
		      FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0x7ff)) >= 0;
}

bool user_can_use_all(uint64_t address, uint64_t size, bool write)
{
	return !KERNEL(madvise, address, size, write ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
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

/* An asynchronous msync does nothing but look for holes. */
bool user_is_mapped(uint64_t address, uint64_t size)
{
	return address + size >= address &&
	       (settings.bookkeeping_only || !KERNEL(msync, address, size, MS_ASYNC));
}

int ioctl_copy_begin(struct ioctl_copy *copy, unsigned long declared, unsigned long request,
		     uint64_t argument)
{
	size_t room = MAX(_IOC_SIZE(request), _IOC_SIZE(declared));
	int err = 0;

	copy->data = room <= sizeof(copy->small) ? memset(copy->small, 0, room) : heap_alloc(room);
	copy->size = _IOC_SIZE(request);
	copy->user = argument;
	if (_IOC_DIR(declared) & _IOC_WRITE)
		err = copy_from_user(copy->data, argument, copy->size);
	copy->goes_back = !err && _IOC_DIR(declared) & _IOC_READ;
	return err;
}

int ioctl_copy_end(struct ioctl_copy *copy, int result)
{
	if (copy->goes_back && copy_to_user(copy->user, copy->data, copy->size))
		result = -EFAULT;
	if (copy->data != copy->small)
		heap_free(copy->data);
	return result;
}
