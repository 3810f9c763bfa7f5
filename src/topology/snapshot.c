// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "topology/cpuset.h"
#include "topology/links.h"
#include "topology/reader.h"
#include "topology/scan.h"
#include "util/log.h"

#define MAX_ATTEMPTS 16
#define GENERATION   "generation_id"

/* For a file without which there is no topology at all. */
static int fail(const char *root, const char *file, int err)
{
	if (is_shortage(err))
		return err;
	finding_report(FINDING_DAMAGED_TOPOLOGY, NULL, "cannot read %s/%s: %s", root, file,
		       err == -ERR_NOT_A_NUMBER ? "not a number" : strerror(-err));
	return -EIO;
}

static int read_generation(const struct reader *reader, uint32_t *generation)
{
	int err = read_number(reader->root, GENERATION, generation);

	return err ? fail(reader->snapshot->root, GENERATION, err) : 0;
}

/* These only name the firmware, so a machine can do without them. */
static int read_platform(struct reader *reader)
{
	int err = file_read(reader->root, "system_properties", reader->text, sizeof(reader->text));

	if (is_shortage(err))
		return err;
	if (err || props_parse_system(reader->text, &reader->snapshot->system))
		log_warning("cannot read %s/system_properties", reader->snapshot->root);
	return 0;
}

static int note_node(const char *name, void *sysfs_ids)
{
	uint32_t id;

	if (!scan_u32(&name, &id) || *name)
		return 0;
	if (id >= MAX_NODES)
		return -ERANGE;
	cpuset_add(sysfs_ids, id);
	return 0;
}

static int read_nodes(struct reader *reader)
{
	struct snapshot *snapshot = reader->snapshot;
	struct cpuset sysfs_ids = { 0 };
	int err = file_list(reader->root, "nodes", note_node, &sysfs_ids);
	uint32_t room = cpuset_count(&sysfs_ids);

	if (err == -ERANGE) {
		finding_report(FINDING_DAMAGED_TOPOLOGY, NULL,
			       "cannot read %s/nodes: there are more than %d", snapshot->root,
			       MAX_NODES);
		return -EIO;
	}
	if (err || !room)
		return fail(snapshot->root, "nodes", err ? err : -ENODATA);

	snapshot->nodes = calloc(room, sizeof(*snapshot->nodes));
	snapshot->details = calloc(room, sizeof(*snapshot->details));
	if (!snapshot->nodes || !snapshot->details)
		return -ENOMEM;

	cpuset_for_each(sysfs_id, &sysfs_ids) {
		err = node_read(reader, sysfs_id);
		if (err < 0)
			return err;
	}
	return 0;
}

/* Whether enough is left to be of use. What is not left has been reported. */
static int check_remains(const struct reader *reader)
{
	const struct snapshot *snapshot = reader->snapshot;
	bool has_cpu = false, has_gpu = false;

	for (uint32_t id = 0; id < snapshot->system.NumNodes; id++) {
		has_cpu |= snapshot->nodes[id].props.NumCPUCores != 0;
		has_gpu |= snapshot->nodes[id].gpu_id != 0;
	}
	if (reader->saw_denial && !has_gpu)
		return -ERR_ALL_GPUS_DENIED;
	if (reader->saw_refusal && !has_gpu)
		return -EIO;
	return reader->saw_damage && !has_cpu ? -EIO : 0;
}

/* -ERR_TOPOLOGY_CHANGED if the driver changed the topology meanwhile. */
static int read_driver(struct reader *reader)
{
	uint32_t generation;
	int err;

	err = read_generation(reader, &reader->snapshot->sources.generation);
	if (!err)
		err = read_platform(reader);
	if (!err)
		err = read_nodes(reader);
	if (!err)
		err = read_generation(reader, &generation);
	if (err)
		return err;
	return generation == reader->snapshot->sources.generation ? check_remains(reader)
								  : -ERR_TOPOLOGY_CHANGED;
}

static int complete(struct reader *reader)
{
	struct snapshot *snapshot = reader->snapshot;
	int err;

	links_renumber(snapshot);
	err = reader->has_p2p_links ? 0 : links_add_indirect(snapshot);
	if (!err)
		err = cpus_describe(reader);
	if (err)
		return err;

	links_find_neighbours(snapshot);
	overrides_report(&snapshot->sources.overrides, snapshot->nodes, snapshot->system.NumNodes);
	for (uint32_t slot = 0; slot < reader->apertures->count; slot++)
		snapshot->bound_gpus += reader->is_bound[slot];
	snapshot->sources.saw_fault = reader->saw_damage || reader->saw_refusal;
	snapshot->bad_override = snapshot->sources.overrides.unreadable[0];
	return 0;
}

static int fill(struct snapshot *snapshot, const struct kfd_apertures *apertures)
{
	struct reader *reader = malloc(sizeof(*reader));
	int err;

	if (!reader)
		return -ENOMEM;
	/* Most pages of the text are never touched. */
	memset(reader, 0, offsetof(struct reader, text));
	reader->snapshot = snapshot;
	reader->apertures = apertures;
	reader->root = file_open_dir(AT_FDCWD, snapshot->root);
	if (reader->root < 0) {
		err = fail(snapshot->root, "", reader->root);
		goto free_reader;
	}

	overrides_read(&snapshot->sources.overrides);
	err = read_driver(reader);
	if (!err)
		err = complete(reader);

	file_close(reader->root);
free_reader:
	free(reader);
	return err;
}

int snapshot_take(const char *root, const struct kfd_apertures *apertures,
		  struct snapshot **snapshot)
{
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		size_t path_size = strlen(root) + sizeof("/" GENERATION);
		struct snapshot *fresh = calloc(1, sizeof(*fresh) + path_size);
		int err;

		if (!fresh)
			return -ENOMEM;
		fresh->root = root;
		snprintf(fresh->generation_path, path_size, "%s/" GENERATION, root);
		err = fill(fresh, apertures);
		if (!err) {
			*snapshot = fresh;
			return 0;
		}
		snapshot_free(fresh);
		if (err != -ERR_TOPOLOGY_CHANGED)
			return err;
	}

	finding_report(FINDING_DRIVER_FAILED, "try again once no GPU is being added or partitioned",
		       "%s keeps changing", root);
	return -ERR_TOPOLOGY_CHANGED;
}

bool snapshot_is_current(const struct snapshot *snapshot)
{
	struct overrides overrides;
	uint32_t generation;

	overrides_read(&overrides);
	return !memcmp(&overrides, &snapshot->sources.overrides, sizeof(overrides)) &&
	       !read_number(AT_FDCWD, snapshot->generation_path, &generation) &&
	       generation == snapshot->sources.generation;
}

bool snapshot_may_gain_nodes(const struct snapshot *snapshot)
{
	const struct sources *sources = &snapshot->sources;
	struct drm_gpu gpu;

	for (uint32_t i = 0; i < sources->closed_count; i++)
		if (!backend->open_gpu(sources->closed_minors[i], &gpu))
			return true;
	return sources->saw_fault;
}

static bool details_differ(const struct node_details *a, const struct node_details *b,
			   const HsaNodeProperties *props)
{
	return a->array_count != b->array_count ||
	       memcmp(a->banks, b->banks, props->NumMemoryBanks * sizeof(*a->banks)) != 0 ||
	       memcmp(a->caches, b->caches, props->NumCaches * sizeof(*a->caches)) != 0 ||
	       memcmp(a->links, b->links, props->NumIOLinks * sizeof(*a->links)) != 0;
}

static bool answers_differ(const struct snapshot *a, const struct snapshot *b)
{
	if (memcmp(&a->system, &b->system, sizeof(a->system)) != 0 ||
	    memcmp(a->nodes, b->nodes, a->system.NumNodes * sizeof(*a->nodes)) != 0)
		return true;
	for (uint32_t id = 0; id < a->system.NumNodes; id++)
		if (details_differ(&a->details[id], &b->details[id], &a->nodes[id].props))
			return true;
	return false;
}

struct snapshot *snapshot_replace(struct snapshot *old, struct snapshot *fresh)
{
	if (!old || !old->was_lent) {
		fresh->older = old ? old->older : NULL;
		snapshot_free(old);
	} else if (answers_differ(old, fresh)) {
		fresh->older = old;
	} else {
		old->sources = fresh->sources;
		old->bad_override = fresh->bad_override;
		snapshot_free(fresh);
		return old;
	}
	return fresh;
}

void snapshot_free(struct snapshot *snapshot)
{
	if (!snapshot)
		return;
	for (uint32_t id = 0; id < snapshot->system.NumNodes; id++)
		node_details_free(&snapshot->details[id]);
	free(snapshot->details);
	free(snapshot->nodes);
	free(snapshot);
}
