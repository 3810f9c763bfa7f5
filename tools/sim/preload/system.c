// SPDX-License-Identifier: MIT
/* What a program asks about the machine without opening a file: CPUs, pages and NUMA nodes. */
#include <dlfcn.h>
#include <linux/mempolicy.h>

#include "base/heap.h"
#include "base/user.h"
#include "machine/properties.h"
#include "preload/export.h"
#include "preload/mappings.h"

#define ONLINE_NODES "/sys/devices/system/node/online"
#define MASK_BITS    64

/* Reads a file such as "0,2-5". Returns how many numbers it lists; @mask takes those below 64. */
static unsigned int read_list(const char *path, uint64_t *mask)
{
	ENTER(process);
	char *text = file_read("%s%s", simulator.root, path);
	unsigned int count = 0, first, last;

	*mask = 0;
	for (const char *list = text; range_next(&list, &first, &last); count += last - first + 1)
		for (unsigned int bit = first; bit <= last && bit < MASK_BITS; bit++)
			*mask |= 1ULL << bit;
	heap_free(text);
	return count;
}

/* Read once, because every allocation may ask. */
static uint64_t numa_nodes(void)
{
	uint64_t mask = simulator.numa_nodes;

	if (!mask) {
		read_list(ONLINE_NODES, &mask);
		simulator.numa_nodes = mask = mask ? mask : 1;
	}
	return mask;
}

/* Sanitizers call this before they, or libc, are ready for anything else. */
UNCHECKED static long sim_sysconf(int name)
{
	bool cpus = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;

	host_resolve();
	if (name == _SC_PAGESIZE && (simulator_started || environ) && intercepting())
		return settings.page_size;
	if (!cpus || !intercepting())
		return host.sysconf(name);

	uint64_t mask;
	unsigned int count =
		read_list(name == _SC_NPROCESSORS_ONLN ? "/sys/devices/system/cpu/online"
						       : "/sys/devices/system/cpu/possible",
			  &mask);

	return count ? count : host.sysconf(name);
}
EXPORT(sim_sysconf, sysconf);
EXPORT(sim_sysconf, __sysconf);

static int sim_getpagesize(void)
{
	return sim_sysconf(_SC_PAGESIZE);
}
EXPORT(sim_getpagesize, getpagesize);

static int sim_get_nprocs(void)
{
	return sim_sysconf(_SC_NPROCESSORS_ONLN);
}
EXPORT(sim_get_nprocs, get_nprocs);

static int sim_get_nprocs_conf(void)
{
	return sim_sysconf(_SC_NPROCESSORS_CONF);
}
EXPORT(sim_get_nprocs_conf, get_nprocs_conf);

/* libnuma counts nodes as it is loaded, which is before a test can choose its machine. */
static int sim_numa_max_node(void)
{
	if (intercepting())
		return 63 - __builtin_clzll(numa_nodes());

	int (*next)(void) = (int (*)(void))dlsym(RTLD_NEXT, "numa_max_node");

	return next ? next() : 0;
}
EXPORT(sim_numa_max_node, numa_max_node);

/* The kernel reads one bit less than it is told to. */
static int read_node_mask(uint64_t address, uint64_t max_node, uint64_t *mask)
{
	*mask = 0;
	if (!address || max_node <= 1)
		return 0;
	if (copy_from_user(mask, address, sizeof(*mask)))
		return -EFAULT;
	if (max_node - 1 < MASK_BITS)
		*mask &= (1ULL << (max_node - 1)) - 1;
	return 0;
}

static int check_policy(int mode, uint64_t mask)
{
	int policy = mode & ~MPOL_MODE_FLAGS;

	if (policy == MPOL_DEFAULT || policy == MPOL_LOCAL)
		return mask ? -EINVAL : 0;
	if (!mask)
		return mode == MPOL_PREFERRED ? 0 : -EINVAL;
	return policy >= 0 && policy < MPOL_MAX && mask & numa_nodes() ? 0 : -EINVAL;
}

/* The policy is checked against the simulated nodes, and has no effect. */
static long sim_mbind(uint64_t address, uint64_t size, int mode, uint64_t nodes, uint64_t max_node)
{
	struct call call;
	uint64_t mask;
	int err = call_begin(&call, SIM_MBIND, SIM_ANY);
	int mask_err = read_node_mask(nodes, max_node, &mask);

	if (call.record) {
		call.record->address = address;
		call.record->size = size;
		call.record->flags = mode;
		call.record->nodes = mask;
	}
	if (!err)
		err = mask_err ? mask_err : check_policy(mode, mask);
	if (!err && address % settings.page_size)
		err = -EINVAL;
	if (!err && mode != MPOL_DEFAULT && !user_is_mapped(address, size))
		err = -EFAULT;
	return call_end(&call, err);
}

struct policy {
	bool is_set;
	int mode;
	uint64_t nodes;
};

/* A thread that has set no policy has the first thread's, from which it would have inherited. */
static _Thread_local struct policy thread_policy;
static struct policy first_policy;

static long sim_set_mempolicy(int mode, uint64_t nodes, uint64_t max_node)
{
	uint64_t mask;
	int err = read_node_mask(nodes, max_node, &mask);

	if (!err)
		err = check_policy(mode, mask);
	if (err)
		return set_errno(err);
	thread_policy = (struct policy){ true, mode, mask & numa_nodes() };
	if (gettid() == getpid())
		first_policy = thread_policy;
	return 0;
}

static long sim_get_mempolicy(int *mode, uint64_t *nodes, uint64_t max_node, uint64_t flags)
{
	struct policy policy = thread_policy.is_set ? thread_policy : first_policy;

	if (flags)
		policy = (struct policy){ .nodes = flags & MPOL_F_MEMS_ALLOWED ? numa_nodes() : 0 };
	if (mode)
		*mode = policy.mode;
	if (nodes && max_node > 1) {
		memset(nodes, 0, round_up(max_node - 1, MASK_BITS) / 8);
		*nodes = policy.nodes;
	}
	return 0;
}

/* libnuma's calls are made through this function, and those of a program's hooks on mmap. */
UNCHECKED static long sim_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	bool may_start = simulator_started || environ;

	host_resolve();
	switch (may_start && intercepting() ? number : -1) {
	case SYS_mbind:
		return sim_mbind(a, b, c, d, e);
	case SYS_get_mempolicy:
		return sim_get_mempolicy((int *)a, (uint64_t *)b, c, e);
	case SYS_set_mempolicy:
		return sim_set_mempolicy(a, b, c);
	case SYS_mmap:
		return serve_mmap(BY_NUMBER, (struct mmap_request){ a, b, c, d, f }, e);
	case SYS_munmap:
		return serve_munmap(BY_NUMBER, (void *)a, b);
	case SYS_mremap:
		return serve_mremap(BY_NUMBER, (void *)a, b, c, d, (void *)e);
	case SYS_mprotect:
		return serve_mprotect(BY_NUMBER, (void *)a, b, c);
	case SYS_madvise:
		return serve_madvise(BY_NUMBER, (void *)a, b, c);
	default:
		return host.syscall(number, a, b, c, d, e, f);
	}
}
EXPORT(sim_syscall, syscall);

#ifndef __GLIBC__
/* With another libc, libnuma has the system call instruction in this one. */
static long numa_mbind(long address, long size, int mode, long nodes, long max_node, int flags)
{
	return sim_syscall(SYS_mbind, address, size, mode, nodes, max_node, flags);
}
EXPORT(numa_mbind, mbind);

static long numa_get_mempolicy(long mode, long nodes, long max_node, long address, int flags)
{
	return sim_syscall(SYS_get_mempolicy, mode, nodes, max_node, address, flags, 0);
}
EXPORT(numa_get_mempolicy, get_mempolicy);

static long numa_set_mempolicy(int mode, long nodes, long max_node)
{
	return sim_syscall(SYS_set_mempolicy, mode, nodes, max_node, 0, 0, 0);
}
EXPORT(numa_set_mempolicy, set_mempolicy);
#endif

/* AddressSanitizer refuses to start behind a preloaded library unless it is told not to mind. */
UNCHECKED static const char *asan_options(void)
{
	return "verify_asan_link_order=0";
}
EXPORT(asan_options, __asan_default_options);
