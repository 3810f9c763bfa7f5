// SPDX-License-Identifier: MIT
/* What /proc/cpuinfo says of each CPU. It may list any subset of them, as in a container. */
#pragma once

#include "hsakmt/hsakmttypes.h"
#include "topology/cpuset.h"

struct cpu {
	/* The driver's id for it: the APIC id on x86, and elsewhere the CPU's number. */
	uint32_t id;
	char name[HSA_PUBLIC_NAME_SIZE];
};

struct cpuinfo {
	struct cpuset listed;
	struct cpu *cpus; /* indexed by the members of @listed */
	uint32_t capacity;
};

/* Skips what it cannot make sense of. Returns 0 or -ENOMEM; call cpuinfo_free() after either. */
int cpuinfo_parse(struct cpuinfo *info, const char *text);

void cpuinfo_free(struct cpuinfo *info);

/* Returns the number of the CPU that the driver calls @id, or CPUSET_SIZE. */
uint32_t cpuinfo_find(const struct cpuinfo *info, uint32_t id);
