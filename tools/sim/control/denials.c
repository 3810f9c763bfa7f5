// SPDX-License-Identifier: MIT
#include "control/denials.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "control/path.h"
#include "control/process.h"
#include "machine/denials.h"
#include "machine/properties.h"

#define RENDER_MINORS 1024

static struct rule {
	struct rule *next;
	struct denial denial;
	char path[];
} *_Atomic rules;

static bool hidden[RENDER_MINORS];

static struct denial *rule_for(const char *path)
{
	char normal[PATH_MAX];
	struct rule *rule;

	path_normalise(normal, "", path);
	for (rule = rules; rule; rule = rule->next)
		if (!strcmp(rule->path, normal))
			return &rule->denial;

	size_t size = strlen(normal) + 1;

	rule = heap_alloc(sizeof(*rule) + size);
	memcpy(rule->path, normal, size);
	rule->next = rules;
	rules = rule;
	return &rule->denial;
}

struct denial denial_for(const char *normal)
{
	struct denial denial = { 0 };

	if (!rules)
		return denial;

	ENTER(process);

	for (const struct rule *rule = rules; rule; rule = rule->next) {
		if (!path_covers(rule->path, normal))
			continue;
		if (!denial.open_error)
			denial.open_error = rule->denial.open_error;
		if (!denial.read_error)
			denial.read_error = rule->denial.read_error;
		if (!denial.mmap_error)
			denial.mmap_error = rule->denial.mmap_error;
	}
	return denial;
}

void sim_deny_open(const char *path, int error)
{
	ENTER(process);

	rule_for(path)->open_error = error;
}

void sim_deny_read(const char *path, int error)
{
	ENTER(process);

	rule_for(path)->read_error = error;
}

/* Reads a value from the properties file in @directory. False if there is no such file. */
static bool read_value(const char *directory, const char *name, uint64_t *value)
{
	char *text = file_read("%s%s/properties", simulator.root, directory);
	bool found = text;

	*value = property_value(text, name);
	heap_free(text);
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
	ENTER(process);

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
}

bool gpu_is_hidden(const struct gpu *gpu)
{
	return hidden[gpu->render_minor % RENDER_MINORS];
}

static const char *apply(const struct denial_rule *rule, void *unused)
{
	if (rule->what == DENIED_GPU)
		sim_hide_gpu(rule->number);
	else if (rule->what == DENIED_OPEN)
		rule_for(rule->path)->open_error = rule->number;
	else if (rule->what == DENIED_READ)
		rule_for(rule->path)->read_error = rule->number;
	else
		rule_for(rule->path)->mmap_error = rule->number;
	return NULL;
}

void denials_load(void)
{
	while (rules) {
		struct rule *rule = rules;

		rules = rule->next;
		heap_free(rule);
	}
	memset(hidden, 0, sizeof(hidden));

	char *text = file_read("%s/denials", simulator.root);
	unsigned int line;
	const char *why = denials_parse(text, apply, NULL, &line);

	if (why)
		driver_refuse("%s/denials:%u: %s", simulator.root, line, why);
	heap_free(text);
}
