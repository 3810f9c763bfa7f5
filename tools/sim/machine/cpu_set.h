// SPDX-License-Identifier: MIT
/* Sets of CPUs, in the two forms in which sysfs shows them. */
#pragma once

#include "tree.h"

#define MAX_CPUS 8192

struct cpu_set {
	uint32_t width; /* how many CPUs the machine can have; at least 1 */
	uint32_t words[MAX_CPUS / 32];
};

void cpu_set_add(struct cpu_set *set, uint32_t first, uint32_t count);
bool cpu_set_has(const struct cpu_set *set, uint32_t cpu);

/* Reads a list such as "0-3,8". The set is as wide as its last CPU needs, and empty on failure. */
struct cpu_set cpu_set_read(const struct tree *tree, const char *path);

/* Writes that form to @list, and a hexadecimal mask to @mask unless it is NULL. */
void cpu_set_write(struct tree *tree, const struct cpu_set *set, const char *list,
		   const char *mask);
