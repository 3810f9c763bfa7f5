// SPDX-License-Identifier: MIT
/* Takes the input as /proc/cpuinfo, and as a list of CPUs. */
#include <string.h>

#include "fuzz.h"
#include "topology/cpuinfo.h"

static void try_cpuinfo(const char *text)
{
	struct cpuinfo info;

	assert(!cpuinfo_parse(&info, text));
	cpuset_for_each(number, &info.listed) {
		const struct cpu *cpu = &info.cpus[number];

		assert(strnlen(cpu->name, sizeof(cpu->name)) < sizeof(cpu->name));
		assert(!strpbrk(cpu->name, "\r\n"));
		assert(cpuinfo_find(&info, cpu->id) <= number);
	}
	cpuinfo_free(&info);
}

static void try_list(const char *text)
{
	uint32_t members = 0;
	struct cpuset set;
	int err = cpuset_parse(&set, text);

	cpuset_for_each(member, &set) {
		assert(!err && cpuset_has(&set, member));
		members++;
	}
	assert(members == cpuset_count(&set));
}

void fuzz(char *text)
{
	try_cpuinfo(text);
	try_list(text);
}
