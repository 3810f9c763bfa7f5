// SPDX-License-Identifier: MIT
/* Copies a topology that comes from outside, and says what an incomplete one lacks. */
#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "parts.h"

#define LINK_XGMI 11

struct node {
	bool is_gpu;
	uint64_t gpu_id;
	uint64_t minor;
	uint64_t hive;
	uint64_t card;
	uint64_t counts[4]; /* of each of the parts */
};

static const char *const parts[] = { "mem_banks", "caches", "io_links", "p2p_links" };

struct import {
	struct tree *tree;
	const char *directory;
	/* A capture has empty files for what was unreadable, and keeps a driver's oddities. */
	bool captured;
	uint32_t count;
	struct node nodes[MAX_NODES];
};

/* Returns the text, or NULL after a failure. */
static char *copy_file(struct import *import, const char *name)
{
	const struct path source = path_format("%s/%s", import->directory, name);
	const struct path path = path_format(MACHINE_TOPOLOGY "/%s", name);
	char *text = pasted_read(import->tree, source.text, path.text);

	if (text)
		tree_write(import->tree, path.text, "%s", text);
	if (text && !import->captured && !text[strspn(text, "\n")])
		tree_fail(import->tree, "%s is empty", source.text);
	return text;
}

static void copy_if_present(struct import *import, const char *name)
{
	import_files(import->tree, PATH("%s/%s", import->directory, name),
		     PATH(MACHINE_TOPOLOGY "/%s", name));
}

/* Refuses the line of @file that sets @key. */
static void refuse(struct import *import, const char *file, const char *key, const char *why)
{
	const struct path source = path_format("%s/%s", import->directory, file);
	char *text = text_read(source.text);
	unsigned int number = 1;
	struct property line;

	for (const char *at = text; key && property_next(&at, &line) && !span_is(line.name, key);)
		number++;
	free(text);
	tree_fail(import->tree, "%s:%u: %s", source.text, number, why);
}

static void check_gpu(struct import *import, uint32_t index)
{
	const struct path properties = path_format("nodes/%u/properties", index);
	const struct path id = path_format("nodes/%u/gpu_id", index);
	const struct node *node = &import->nodes[index];

	if (node->minor < 128 || node->minor > UINT16_MAX)
		refuse(import, properties.text, "drm_render_minor",
		       "a GPU needs a drm_render_minor from 128 up");
	if (!node->gpu_id || node->gpu_id > UINT32_MAX)
		refuse(import, id.text, NULL, "a GPU needs an id from 1 to 4294967295");
	for (uint32_t other = 0; other < index; other++) {
		if (import->nodes[other].minor == node->minor)
			refuse(import, properties.text, "drm_render_minor",
			       PATH("node %u has the same drm_render_minor", other));
		if (import->nodes[other].gpu_id == node->gpu_id)
			refuse(import, id.text, NULL, PATH("node %u has the same id", other));
	}
}

static void copy_node(struct import *import, uint32_t index)
{
	char *text = copy_file(import, PATH("nodes/%u/properties", index));
	char *id = copy_file(import, PATH("nodes/%u/gpu_id", index));
	struct node *node = &import->nodes[index];
	uint64_t capability;

	*node = (struct node){
		.is_gpu = property_value(text, "simd_count"),
		.gpu_id = id ? strtoull(id, NULL, 10) : 0,
		.minor = property_value(text, "drm_render_minor"),
		.hive = property_value(text, "hive_id"),
		.card = property_value(text, "domain") << 16 |
			property_value(text, "location_id") >> 3,
	};
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		node->counts[i] = property_value(text, PATH("%s_count", parts[i]));
	if (node->is_gpu && !property_find(text, "capability", &capability))
		tree_fail(import->tree, "%s/nodes/%u/properties has no line \"capability NUMBER\"",
			  import->directory, index);
	if (node->is_gpu && !import->captured)
		check_gpu(import, index);
	free(text);
	free(id);

	/* No thunk needs the name, and some tools drop a file that is only a newline. */
	tree_write(import->tree, PATH(MACHINE_NODE "/name", index), "\n");
	copy_if_present(import, PATH("nodes/%u/name", index));
	copy_if_present(import, PATH("nodes/%u/perf", index));
	copy_if_present(import, PATH("nodes/%u/mem_banks/0/used_memory", index));
}

/* No driver joins GPUs by XGMI unless they share a hive or a card, so this holds for captures too.
 */
static void check_link(struct import *import, uint32_t index, const char *file, const char *text)
{
	const uint64_t peer = property_value(text, "node_to");
	const struct node *from = &import->nodes[index], *to;

	if (peer >= import->count) {
		if (!import->captured)
			refuse(import, file, "node_to", PATH("there is no node %" PRIu64, peer));
		return;
	}
	to = &import->nodes[peer];
	if (property_value(text, "type") == LINK_XGMI && from->is_gpu && to->is_gpu &&
	    from->card != to->card && (!from->hive || from->hive != to->hive))
		refuse(import, PATH("nodes/%" PRIu64 "/properties", from->hive ? peer : index),
		       "hive_id",
		       PATH("XGMI links nodes %u and %" PRIu64
			    ", so they need the same hive_id, and not 0",
			    index, peer));
}

static void copy_parts(struct import *import, uint32_t index, size_t part)
{
	tree_mkdir(import->tree, PATH(MACHINE_NODE "/%s", index, parts[part]));
	for (uint64_t i = 0; i < import->nodes[index].counts[part] && !import->tree->failed; i++) {
		const struct path file =
			path_format("nodes/%u/%s/%" PRIu64 "/properties", index, parts[part], i);
		char *text = copy_file(import, file.text);

		if (strstr(parts[part], "links"))
			check_link(import, index, file.text, text);
		free(text);
	}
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

void import_topology(struct tree *tree, const char *directory, bool captured)
{
	const unsigned long count = count_nodes(directory);
	struct import import = {
		.tree = tree, .directory = directory, .captured = captured, .count = count
	};

	if (count > MAX_NODES)
		tree_fail(tree, "%s has %lu nodes; the limit is %d", directory, count, MAX_NODES);
	free(copy_file(&import, "generation_id"));
	free(copy_file(&import, "system_properties"));
	for (uint32_t node = 0; node < count && !tree->failed; node++)
		copy_node(&import, node);
	for (uint32_t node = 0; node < count && !tree->failed; node++)
		for (size_t part = 0; part < ARRAY_SIZE(parts); part++)
			copy_parts(&import, node, part);
}
