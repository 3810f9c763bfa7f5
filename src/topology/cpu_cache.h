// SPDX-License-Identifier: MIT
/* The caches of CPUs, which Linux describes once for each CPU that shares them. */
#pragma once

#include "topology/cpuinfo.h"
#include "topology/reader.h"

#define MAX_CACHES_PER_CPU 16

/* One serves all nodes, since a cache can span several. Zero it, then set the first three. */
struct cache_survey {
	struct reader *reader;
	const struct cpuinfo *info;
	int dir; /* /sys/devices/system/cpu */
	/* For each index, the CPUs whose cache is known already from a CPU that shares it. */
	struct cpuset covered[MAX_CACHES_PER_CPU];
};

/* Gives node @id each cache whose lowest listed CPU is among @cpus. Fails only in a shortage. */
int cpu_caches_read(struct cache_survey *survey, uint32_t id, const struct cpuset *cpus);
