// SPDX-License-Identifier: MIT
#include "cpu_set.h"

#include <stdlib.h>

void cpu_set_add(struct cpu_set *set, uint32_t first, uint32_t count)
{
	for (uint32_t cpu = first; cpu - first < count && cpu < MAX_CPUS; cpu++) {
		set->words[cpu / 32] |= 1U << cpu % 32;
		if (set->width <= cpu)
			set->width = cpu + 1;
	}
}

bool cpu_set_has(const struct cpu_set *set, uint32_t cpu)
{
	return cpu < set->width && set->words[cpu / 32] >> cpu % 32 & 1;
}

struct cpu_set cpu_set_read(const struct tree *tree, const char *path)
{
	char *text = tree_read(tree, path);
	struct cpu_set set = { .width = 1 };
	unsigned int first, last;

	for (const char *list = text; range_next(&list, &first, &last);)
		cpu_set_add(&set, first, last - first + 1);
	free(text);
	return set;
}

void cpu_set_write(struct tree *tree, const struct cpu_set *set, const char *list, const char *mask)
{
	char text[MAX_CPUS * sizeof("8191")];
	uint32_t word = (set->width - 1) / 32;
	int length = 0;

	for (uint32_t cpu = 0; cpu < set->width; cpu++) {
		if (!cpu_set_has(set, cpu))
			continue;
		if (!cpu_set_has(set, cpu - 1))
			length += sprintf(text + length, length ? ",%u" : "%u", cpu);
		else if (!cpu_set_has(set, cpu + 1))
			length += sprintf(text + length, "-%u", cpu);
	}
	tree_write(tree, list, "%.*s\n", length, text);
	if (!mask)
		return;

	length = sprintf(text, "%0*x", (int)(set->width - word * 32 + 3) / 4, set->words[word]);
	while (word--)
		length += sprintf(text + length, ",%08x", set->words[word]);
	tree_write(tree, mask, "%s\n", text);
}
