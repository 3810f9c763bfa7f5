// SPDX-License-Identifier: MIT
/* Copies machines that come from outside, and says what an incomplete one lacks. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "parts.h"

/* The directories of a node, each with a key that shows its files to be whole. */
static const struct part {
	const char *directory;
	const char *count;
	const char *key;
} parts[] = {
	{ "mem_banks", "mem_banks_count", "size_in_bytes" },
	{ "caches", "caches_count", "type" },
	{ "io_links", "io_links_count", "flags" },
	{ "p2p_links", "p2p_links_count", "flags" },
};

struct import {
	struct tree *tree;
	const char *directory;
	/* A capture has empty files for what was unreadable, and keeps a driver's oddities. */
	bool captured;
	uint32_t minors[MAX_NODES];
};

/* Returns the text, or NULL if there is none to check. */
static char *copy_file(struct import *import, const char *path)
{
	char *text = text_read(PATH("%s/%s", import->directory, path));

	if (!text) {
		tree_fail(import->tree, "incomplete topology: %s/%s: %s", import->directory, path,
			  strerror(errno));
		return NULL;
	}
	tree_write(import->tree, PATH(MACHINE_TOPOLOGY "/%s", path), "%s", text);
	if (*text)
		return text;
	free(text);
	if (!import->captured)
		tree_fail(import->tree, "incomplete topology: %s/%s is empty", import->directory,
			  path);
	return NULL;
}

static uint64_t require(struct import *import, const char *path, const char *text, const char *key)
{
	uint64_t value = 0;

	if (text && !property_find(text, key, &value))
		tree_fail(import->tree, "incomplete topology: %s/%s has no line \"%s NUMBER\"",
			  import->directory, path, key);
	return value;
}

static void copy_parts(struct import *import, uint32_t node, const struct part *part,
		       uint64_t count)
{
	tree_mkdir(import->tree, PATH(MACHINE_TOPOLOGY "/nodes/%u/%s", node, part->directory));
	for (uint64_t i = 0; i < count && !import->tree->failed; i++) {
		const struct path path =
			path_format("nodes/%u/%s/%" PRIu64 "/properties", node, part->directory, i);
		char *text = copy_file(import, path.text);

		require(import, path.text, text, part->key);
		free(text);
	}
}

static void check_render_minor(struct import *import, uint32_t node, uint64_t minor)
{
	if (minor < 128 || minor > UINT16_MAX)
		tree_fail(import->tree,
			  "%s/nodes/%u is a GPU, but its drm_render_minor is %" PRIu64
			  "; render nodes start at 128",
			  import->directory, node, minor);
	for (uint32_t other = 0; other < node; other++)
		if (import->minors[other] == minor)
			tree_fail(import->tree, "%s/nodes/%u and %u have the same drm_render_minor",
				  import->directory, other, node);
	import->minors[node] = minor;
}

static void copy_node(struct import *import, uint32_t node)
{
	const struct path path = path_format("nodes/%u/properties", node);
	char *text = copy_file(import, path.text);
	/* No thunk needs the name, and some tools drop a file that is only a newline. */
	char *name = text_read(PATH("%s/nodes/%u/name", import->directory, node));

	tree_write(import->tree, PATH(MACHINE_TOPOLOGY "/nodes/%u/name", node), "%s",
		   name ? name : "\n");
	free(name);
	free(copy_file(import, PATH("nodes/%u/gpu_id", node)));
	if (!text)
		return;
	require(import, path.text, text, "cpu_cores_count");
	require(import, path.text, text, "max_engine_clk_ccompute");
	if (require(import, path.text, text, "simd_count") && !import->captured)
		check_render_minor(import, node,
				   require(import, path.text, text, "drm_render_minor"));
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		copy_parts(import, node, &parts[i], property_value(text, parts[i].count));
	free(text);
}

/* One more than the highest node number, so that a gap shows as a missing file. */
static unsigned long count_nodes(const char *directory)
{
	DIR *nodes = opendir(PATH("%s/nodes", directory));
	const struct dirent *entry;
	unsigned long count = 1;

	while (nodes && (entry = readdir(nodes))) {
		char *end;
		const unsigned long node = strtoul(entry->d_name, &end, 10);

		if (!*end && node >= count)
			count = node + 1;
	}
	if (nodes)
		closedir(nodes);
	return count;
}

static void copy_topology(struct tree *tree, const char *directory, bool captured)
{
	struct import import = { .tree = tree, .directory = directory, .captured = captured };
	const unsigned long count = count_nodes(directory);

	if (count > MAX_NODES)
		tree_fail(tree, "%s has %lu nodes; the limit is %d", directory, count, MAX_NODES);
	free(copy_file(&import, "generation_id"));
	free(copy_file(&import, "system_properties"));
	for (uint32_t node = 0; node < count && !tree->failed; node++)
		copy_node(&import, node);
}

void import_topology(struct tree *tree, const char *directory)
{
	copy_topology(tree, directory, false);
}

static void copy_all(struct tree *tree, const char *directory, const char *path);

static void copy_entries(struct tree *tree, const char *directory, const char *path)
{
	DIR *entries = opendir(PATH("%s/%s", directory, path));
	const struct dirent *entry;

	if (!entries) {
		tree_fail(tree, "cannot read %s/%s: %s", directory, path, strerror(errno));
		return;
	}
	while (!tree->failed && (entry = readdir(entries)))
		if (entry->d_name[0] != '.')
			copy_all(tree, directory, PATH("%s/%s", path, entry->d_name));
	closedir(entries);
}

/* Leaves out links and special files, which a capture never has. */
static void copy_all(struct tree *tree, const char *directory, const char *path)
{
	struct stat status;
	char *text;

	if (lstat(PATH("%s/%s", directory, path), &status))
		return;
	if (S_ISDIR(status.st_mode) && !strcmp(path, MACHINE_TOPOLOGY)) {
		copy_topology(tree, PATH("%s/%s", directory, path), true);
	} else if (S_ISDIR(status.st_mode)) {
		copy_entries(tree, directory, path);
	} else if (S_ISREG(status.st_mode)) {
		text = text_read(PATH("%s/%s", directory, path));
		if (text)
			tree_write(tree, path, "%s", text);
		else
			tree_fail(tree, "cannot read %s/%s: %s", directory, path, strerror(errno));
		free(text);
	}
}

static void check_format(struct tree *tree, const char *directory)
{
	char *manifest = text_read(PATH("%s/" MACHINE_MANIFEST, directory));
	const uint64_t format = manifest ? property_value(manifest, "format") : 0;

	if (!manifest)
		tree_fail(tree, "incomplete machine: %s/" MACHINE_MANIFEST ": %s", directory,
			  strerror(errno));
	else if (!format)
		tree_fail(tree, "%s/" MACHINE_MANIFEST " has no line \"format NUMBER\"", directory);
	else if (format > MACHINE_FORMAT)
		tree_fail(tree,
			  "%s has format %" PRIu64
			  ", and this version reads only format %d: use a newer hsakmt",
			  directory, format, MACHINE_FORMAT);
	free(manifest);
}

void import_machine(struct tree *tree, const char *directory)
{
	static const char *const contents[] = { MACHINE_DENIALS, "dev", "proc", "sys" };
	static const char *const required[] = { "proc/cpuinfo", MACHINE_CPUS "/online" };

	check_format(tree, directory);
	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		if (access(PATH("%s/%s", directory, required[i]), R_OK))
			tree_fail(tree, "incomplete machine: %s/%s: %s", directory, required[i],
				  strerror(errno));
	for (size_t i = 0; i < ARRAY_SIZE(contents) && !tree->failed; i++)
		copy_all(tree, directory, contents[i]);
}
