// SPDX-License-Identifier: MIT
/* Sets of CPU or node numbers, which sysfs writes as "0-3,8". */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The most CPUs that Linux can be configured for. */
#define CPUSET_SIZE 8192

struct cpuset {
	uint64_t words[CPUSET_SIZE / 64];
};

/* Returns 0, or -EINVAL and an empty set. */
int cpuset_parse(struct cpuset *set, const char *list);

/* Returns the lowest member from @from on, or CPUSET_SIZE. */
uint32_t cpuset_next(const struct cpuset *set, uint32_t from);

uint32_t cpuset_count(const struct cpuset *set);

static inline void cpuset_add(struct cpuset *set, uint32_t member)
{
	set->words[member / 64] |= UINT64_C(1) << member % 64;
}

static inline bool cpuset_has(const struct cpuset *set, uint32_t member)
{
	return member < CPUSET_SIZE && (set->words[member / 64] >> member % 64 & 1);
}

#define cpuset_for_each(member, set)                                        \
	for (uint32_t member = cpuset_next(set, 0); (member) < CPUSET_SIZE; \
	     (member) = cpuset_next(set, (member) + 1))
