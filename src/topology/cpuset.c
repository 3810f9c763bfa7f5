// SPDX-License-Identifier: MIT
#include "topology/cpuset.h"

#include <errno.h>

#include "topology/scan.h"

/* Ranges must ascend, as the kernel's do. That bounds the work by the size of the set. */
static bool scan_ranges(const char **list, struct cpuset *set)
{
	uint64_t next = 0, first, last;

	do {
		if (!scan_number(list, CPUSET_SIZE - 1, &first) || first < next)
			return false;
		last = first;
		if (scan_char(list, '-') &&
		    (!scan_number(list, CPUSET_SIZE - 1, &last) || last < first))
			return false;
		for (next = first; next <= last; next++)
			cpuset_add(set, next);
	} while (scan_char(list, ','));

	return scan_line_end(list);
}

int cpuset_parse(struct cpuset *set, const char *list)
{
	*set = (struct cpuset){ 0 };
	if (scan_line_end(&list) || scan_ranges(&list, set))
		return 0;

	*set = (struct cpuset){ 0 };
	return -EINVAL;
}

uint32_t cpuset_next(const struct cpuset *set, uint32_t from)
{
	for (; from < CPUSET_SIZE; from = (from | 63) + 1) {
		uint64_t rest = set->words[from / 64] >> from % 64;

		if (rest)
			return from + __builtin_ctzll(rest);
	}
	return CPUSET_SIZE;
}

uint32_t cpuset_count(const struct cpuset *set)
{
	uint32_t count = 0;

	for (int word = 0; word < CPUSET_SIZE / 64; word++)
		count += __builtin_popcountll(set->words[word]);
	return count;
}
