// SPDX-License-Identifier: MIT
#include "os/sys.h"

#include <fcntl.h>
#include <linux/udmabuf.h>
#include <numaif.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "os/file.h"
#include "util/cancel.h"
#include "util/util.h"

/* Linux's numbers, which not every libc or libnuma declares. */
#define ADVICE_POPULATE_READ 22
#define POLICY_STATIC_NODES  (1 << 15)

#define MAX_NUMA_NODES 1024
#define LONG_BITS      (8 * sizeof(long))

READ_MOSTLY uint64_t page_size;

static int result_of(long result)
{
	return result < 0 ? -errno : result;
}

void sys_init(void)
{
	page_size = sysconf(_SC_PAGESIZE);
}

pid_t sys_pid(void)
{
	return getpid();
}

void sys_close(int fd)
{
	NO_CANCELLATION;

	close(fd);
}

void sys_close_on_exec(int fd)
{
	fcntl(fd, F_SETFD, FD_CLOEXEC);
}

int sys_map(struct mapping *mapping, int fd)
{
	static const int placement_flags[] = {
		[PLACE_IF_FREE] = MAP_FIXED_NOREPLACE,
		[PLACE_OVER] = MAP_FIXED,
	};
	int flags = placement_flags[mapping->placement];
	void *wanted = (void *)mapping->address, *got;

	if (fd >= 0)
		flags |= MAP_SHARED;
	else
		flags |= MAP_PRIVATE | MAP_ANONYMOUS | (mapping->prot ? 0 : MAP_NORESERVE);

	got = mmap(wanted, mapping->size, mapping->prot, flags, fd, mapping->offset);
	if (got == MAP_FAILED)
		return errno == EEXIST ? -EADDRINUSE : -errno;

	/* Before Linux 4.17, and under qemu-user, MAP_FIXED_NOREPLACE is only a hint. */
	if (mapping->placement == PLACE_IF_FREE && got != wanted) {
		munmap(got, mapping->size);
		return -EADDRINUSE;
	}
	mapping->address = (uintptr_t)got;
	return 0;
}

int sys_unmap(uint64_t address, uint64_t size)
{
	return result_of(munmap((void *)address, size));
}

int sys_move(uint64_t address, uint64_t size, uint64_t new_address)
{
	void *moved = mremap((void *)address, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
			     (void *)new_address);

	return moved == MAP_FAILED ? -errno : 0;
}

int sys_advise(uint64_t address, uint64_t size, int advice)
{
	return result_of(madvise((void *)address, size, advice));
}

OUT_OF_LINE int sys_touch(uint64_t address, uint64_t size)
{
	uint64_t start = align_down(address, page_size);
	int err = sys_advise(start, address - start + size, ADVICE_POPULATE_READ);

	/* EINVAL comes from device mappings and from kernels before 5.14, which cannot tell. */
	return err && err != -EINVAL ? -EFAULT : 0;
}

bool sys_thread_has_numa_policy(void)
{
	int mode;

	return !get_mempolicy(&mode, NULL, 0, NULL, 0) && mode != MPOL_DEFAULT;
}

int sys_numa_bind(uint64_t address, uint64_t size, unsigned int numa_node, bool strict)
{
	unsigned long mask[MAX_NUMA_NODES / LONG_BITS + 1] = { 0 };
	int mode = POLICY_STATIC_NODES | (strict ? MPOL_BIND : MPOL_PREFERRED);

	if (numa_node >= MAX_NUMA_NODES)
		return -EINVAL;
	mask[numa_node / LONG_BITS] = 1UL << numa_node % LONG_BITS;

	/* The kernel reads one bit fewer than it is told. */
	return result_of(mbind((void *)address, size, mode, mask, numa_node + 2, 0));
}

/* libnuma's own function takes much stack, and prints when it fails. */
uint64_t sys_numa_free_bytes(unsigned int numa_node)
{
	NO_CANCELLATION;
	static const char key[] = "MemFree:";
	char path[64], *text, *line;
	uint64_t kibibytes;

	snprintf(path, sizeof(path), "/sys/devices/system/node/node%u/meminfo", numa_node);
	if (file_read_all(path, MIB, &text))
		return 0;
	line = strstr(text, key);
	kibibytes = line ? strtoull(line + strlen(key), NULL, 10) : 0;
	free(text);
	return kibibytes * KIB;
}

int sys_sealed_memfd(uint64_t size)
{
	int fd = memfd_create("hsakmt", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	int err;

	if (fd < 0)
		return -errno;
	if (!ftruncate(fd, size) && !fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW))
		return fd;

	err = -errno;
	sys_close(fd);
	return err;
}

int sys_dmabuf_size(int fd, uint64_t *size)
{
	off_t end = lseek(fd, 0, SEEK_END);

	*size = end;
	return end < 0 ? -errno : 0;
}

int sys_udmabuf(int memfd, uint64_t size)
{
	NO_CANCELLATION;
	struct udmabuf_create args = { .memfd = memfd,
				       .flags = UDMABUF_FLAGS_CLOEXEC,
				       .size = size };
	int device = open("/dev/udmabuf", O_RDONLY | O_CLOEXEC);
	int dmabuf;

	if (device < 0)
		return -errno;
	dmabuf = result_of(ioctl(device, UDMABUF_CREATE, &args));
	close(device);
	return dmabuf;
}
