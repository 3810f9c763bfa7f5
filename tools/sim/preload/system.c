// SPDX-License-Identifier: MIT
/* What a program asks about the machine without opening a file: CPUs, pages and NUMA nodes. */
#include <dlfcn.h>
#include <linux/mempolicy.h>
#include <string.h>
#include <sys/syscall.h>

#include "preload/host.h"

#define ONLINE_NODES "/sys/devices/system/node/online"
#define MASK_BITS    64

struct number_list {
	unsigned int count;
	unsigned int highest;
	uint64_t mask;
};

static struct number_list read_list(const char *path)
{
	struct number_list list;
	int saved = errno;

	driver_lock();
	list.count = machine_list(path, &list.highest, &list.mask);
	driver_unlock();
	errno = saved;
	return list;
}

/* Read once, because every allocation may ask. */
static struct number_list numa_nodes(void)
{
	driver_lock();
	if (!machine.numa_nodes) {
		machine.numa_nodes = read_list(ONLINE_NODES).mask;
		if (!machine.numa_nodes)
			machine.numa_nodes = 1;
	}

	uint64_t mask = machine.numa_nodes;

	driver_unlock();
	return (struct number_list){ __builtin_popcountll(mask), 63 - __builtin_clzll(mask), mask };
}

/* Sanitizers call this before they, or libc, are ready for anything else. */
__attribute__((no_sanitize("address", "undefined"))) static long sim_sysconf(int name)
{
	bool cpus = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;

	host_resolve();
	if (name == _SC_PAGESIZE && (machine_started || environ) && intercepting())
		return settings.page_size;
	if (!cpus || !intercepting())
		return host.sysconf(name);

	unsigned int count =
		read_list(name == _SC_NPROCESSORS_ONLN ? "/sys/devices/system/cpu/online"
						       : "/sys/devices/system/cpu/possible")
			.count;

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
		return numa_nodes().highest;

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
	return policy >= 0 && policy < MPOL_MAX && mask & numa_nodes().mask ? 0 : -EINVAL;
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
	if (!err && mode != MPOL_DEFAULT && !settings.bookkeeping_only &&
	    msync((void *)address, size, MS_ASYNC))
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
	if (err) {
		errno = -err;
		return -1;
	}
	thread_policy = (struct policy){ true, mode, mask & numa_nodes().mask };
	if (gettid() == getpid())
		first_policy = thread_policy;
	return 0;
}

static long sim_get_mempolicy(int *mode, uint64_t *nodes, uint64_t max_node, uint64_t flags)
{
	struct policy policy = thread_policy.is_set ? thread_policy : first_policy;

	if (flags)
		policy = (struct policy){ .nodes = flags & MPOL_F_MEMS_ALLOWED ? numa_nodes().mask
									       : 0 };
	if (mode)
		*mode = policy.mode;
	if (nodes && max_node > 1) {
		memset(nodes, 0, round_up(max_node - 1, MASK_BITS) / 8);
		*nodes = policy.nodes;
	}
	return 0;
}

/* libnuma's calls are made through this function. */
__attribute__((no_sanitize("address", "undefined"))) static long
sim_syscall(long number, long a, long b, long c, long d, long e, long f)
{
	host_resolve();
	if (number == SYS_mbind && intercepting())
		return sim_mbind(a, b, c, d, e);
	if (number == SYS_get_mempolicy && intercepting())
		return sim_get_mempolicy((int *)a, (uint64_t *)b, c, e);
	if (number == SYS_set_mempolicy && intercepting())
		return sim_set_mempolicy(a, b, c);
	return host.syscall(number, a, b, c, d, e, f);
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
