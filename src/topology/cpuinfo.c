// SPDX-License-Identifier: MIT
#include "topology/cpuinfo.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "topology/scan.h"

/* Returns the value if @line reads "key : value", or else NULL. */
static inline const char *value_of(const char *line, const char *key)
{
	size_t length = strlen(key);

	if ((*line | ' ') != *key || strncasecmp(line, key, length) != 0)
		return NULL;
	line += length;
	scan_blanks(&line);
	if (!scan_char(&line, ':'))
		return NULL;
	scan_blanks(&line);
	return line;
}

/* Appends @prefix and @value, up to one of the characters in @ends, to the CPU's name. */
static void extend_name(struct cpu *cpu, const char *prefix, const char *value, const char *ends)
{
	size_t used = strlen(cpu->name);

	snprintf(cpu->name + used, sizeof(cpu->name) - used, "%s%.*s", prefix,
		 (int)strcspn(value, ends), value);
}

static void parse_detail(struct cpu *cpu, const char *line)
{
	const char *value = value_of(line, "apicid");

	if (value)
		scan_u32(&value, &cpu->id);

	value = value_of(line, "model name");
	if (value)
		extend_name(cpu, "", value, "\r\n");

	/* POWER: "POWER9, altivec supported". */
	value = value_of(line, "cpu");
	if (value)
		extend_name(cpu, "", value, ",\r\n");

	/* Arm has only numbers to tell designs apart. */
	value = value_of(line, "cpu implementer");
	if (value)
		extend_name(cpu, *cpu->name ? ", implementer " : "Arm CPU, implementer ", value,
			    "\r\n");
	value = value_of(line, "cpu part");
	if (value)
		extend_name(cpu, ", part ", value, "\r\n");
}

static struct cpu *add_cpu(struct cpuinfo *info, uint32_t number)
{
	if (number >= info->capacity) {
		uint32_t capacity = 2 * number + 16;
		struct cpu *cpus = realloc(info->cpus, capacity * sizeof(*cpus));

		if (!cpus)
			return NULL;
		info->cpus = cpus;
		info->capacity = capacity;
	}

	cpuset_add(&info->listed, number);
	info->cpus[number] = (struct cpu){ .id = number };
	return &info->cpus[number];
}

int cpuinfo_parse(struct cpuinfo *info, const char *text)
{
	struct cpu *cpu = NULL;

	*info = (struct cpuinfo){ 0 };
	do {
		const char *value = value_of(text, "processor");
		uint64_t number;

		if (!value) {
			if (cpu)
				parse_detail(cpu, text);
		} else if (scan_number(&value, CPUSET_SIZE - 1, &number)) {
			cpu = add_cpu(info, number);
			if (!cpu)
				return -ENOMEM;
		} else {
			cpu = NULL;
		}
		text = strchrnul(text, '\n');
	} while (scan_char(&text, '\n'));

	return 0;
}

void cpuinfo_free(struct cpuinfo *info)
{
	free(info->cpus);
}

uint32_t cpuinfo_find(const struct cpuinfo *info, uint32_t id)
{
	cpuset_for_each(number, &info->listed)
		if (info->cpus[number].id == id)
			return number;
	return CPUSET_SIZE;
}
