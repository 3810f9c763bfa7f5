// SPDX-License-Identifier: MIT
/* Files that exist but cannot be opened or read, and GPUs that a device cgroup hides. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/core.h"

#define CLASS_LINK   "/sys/class/kfd/kfd"
#define CLASS_TARGET "/sys/devices/virtual/kfd/kfd"

#define RENDER_MINORS 1024

static struct rule {
	struct rule *next;
	struct denial denial;
	char path[];
} * rules;

static bool hidden[RENDER_MINORS];

bool path_covers(const char *top, const char *path)
{
	size_t length = strlen(top);

	return !strncmp(top, path, length) && (!path[length] || path[length] == '/');
}

bool path_normalise(char normal[PATH_MAX], const char *directory, const char *path)
{
	char *end = stpcpy(normal, directory);

	while (*(path += strspn(path, "/"))) {
		size_t length = strcspn(path, "/");

		if (end + length + sizeof(CLASS_TARGET) >= normal + PATH_MAX)
			return false;
		if (length == 2 && path[0] == '.' && path[1] == '.') {
			while (end > normal && *--end != '/')
				;
		} else if (length != 1 || path[0] != '.') {
			*end++ = '/';
			end = mempcpy(end, path, length);
		}
		*end = '\0';
		if (end == normal + strlen(CLASS_LINK) && !strcmp(normal, CLASS_LINK))
			end = stpcpy(normal, CLASS_TARGET);
		path += length;
	}
	return true;
}

static struct denial *rule_for(const char *path)
{
	char normal[PATH_MAX];
	struct rule *rule;

	path_normalise(normal, "", path);
	for (rule = rules; rule; rule = rule->next)
		if (!strcmp(rule->path, normal))
			return &rule->denial;

	size_t size = strlen(normal) + 1;

	rule = driver_alloc(sizeof(*rule) + size);
	memcpy(rule->path, normal, size);
	rule->next = rules;
	rules = rule;
	return &rule->denial;
}

struct denial denial_for(const char *path)
{
	struct denial denial = { 0 };

	if (!rules)
		return denial;
	driver_lock();
	for (const struct rule *rule = rules; rule; rule = rule->next) {
		if (!path_covers(rule->path, path))
			continue;
		if (!denial.open_error)
			denial.open_error = rule->denial.open_error;
		if (!denial.read_error)
			denial.read_error = rule->denial.read_error;
	}
	driver_unlock();
	return denial;
}

void sim_deny_open(const char *path, int error)
{
	driver_lock();
	rule_for(path)->open_error = error;
	driver_unlock();
}

void sim_deny_read(const char *path, int error)
{
	driver_lock();
	rule_for(path)->read_error = error;
	driver_unlock();
}

/* Reads a value from the properties file in @directory. False if there is no such file. */
static bool read_value(const char *directory, const char *name, uint64_t *value)
{
	char *text = machine_read("%s/properties", directory);
	bool found = text;

	*value = text_value(text, name);
	free(text);
	return found;
}

/* The driver makes a CPU's indirect links from the GPU's own, so they belong to that GPU. */
static void hide_cpu_links(unsigned int gpu_node)
{
	char path[128];
	uint64_t value;

	for (unsigned int node = 0;; node++) {
		snprintf(path, sizeof(path), TOPOLOGY_PATH "/nodes/%u", node);
		if (!read_value(path, "simd_count", &value))
			return;
		if (value)
			continue;
		for (unsigned int link = 0;; link++) {
			snprintf(path, sizeof(path), TOPOLOGY_PATH "/nodes/%u/p2p_links/%u", node,
				 link);
			if (!read_value(path, "node_to", &value))
				break;
			if (value == gpu_node)
				sim_deny_read(path, EPERM);
		}
	}
}

void sim_hide_gpu(unsigned int render_minor)
{
	char path[128];
	uint64_t minor;

	driver_lock();
	hidden[render_minor % RENDER_MINORS] = true;
	snprintf(path, sizeof(path), "/dev/dri/renderD%u", render_minor);
	sim_deny_open(path, EPERM);
	for (unsigned int node = 0;; node++) {
		snprintf(path, sizeof(path), TOPOLOGY_PATH "/nodes/%u", node);
		if (!read_value(path, "drm_render_minor", &minor))
			break;
		if (minor == render_minor) {
			sim_deny_read(path, EPERM);
			hide_cpu_links(node);
		}
	}
	driver_unlock();
}

bool gpu_is_hidden(const struct gpu *gpu)
{
	return hidden[gpu->render_minor % RENDER_MINORS];
}

static void apply_line(char *line)
{
	char *rest;
	const char *verb = strtok_r(line, " \t", &rest);
	const char *number = strtok_r(NULL, " \t", &rest);
	const char *path = strtok_r(NULL, " \t", &rest);
	int value = number ? strtol(number, NULL, 10) : 0;

	if (!verb || verb[0] == '#')
		return;
	if (value > 0 && !strcasecmp(verb, "hide"))
		sim_hide_gpu(value);
	else if (value > 0 && path && !strcasecmp(verb, "open"))
		sim_deny_open(path, value);
	else if (value > 0 && path && !strcasecmp(verb, "read"))
		sim_deny_read(path, value);
	else
		driver_report("%s/denials: the line that starts with '%s' is not "
			      "'open ERRNO PATH', 'read ERRNO PATH' or 'hide MINOR'",
			      settings.root, verb);
}

void denials_load(void)
{
	while (rules) {
		struct rule *rule = rules;

		rules = rule->next;
		free(rule);
	}
	memset(hidden, 0, sizeof(hidden));

	char *text = machine_read("/denials");

	for (char *rest = text; rest;)
		apply_line(strsep(&rest, "\r\n"));
	free(text);
}
