// SPDX-License-Identifier: MIT
/* Reads one node's directory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/file.h"
#include "topology/reader.h"

struct visit {
	struct reader *reader;
	uint32_t sysfs_id;
	int dir;
	struct node *node;
	struct node_details *details;
};

/* A directory of numbered items, each with a file of properties. */
struct group {
	const char *name;
	size_t item_size;
	const char *(*parse)(const char *text, void *item);
	bool is_links;
};

static const char *parse_bank(const char *text, void *item)
{
	return props_parse_bank(text, item);
}

static const char *parse_cache(const char *text, void *item)
{
	return props_parse_cache(text, item);
}

static const char *parse_link(const char *text, void *item)
{
	return props_parse_link(text, item);
}

static const struct group banks = { "mem_banks", sizeof(HsaMemoryProperties), parse_bank, false };
static const struct group caches = { "caches", sizeof(struct cache), parse_cache, false };
static const struct group io_links = { "io_links", sizeof(HsaIoLinkProperties), parse_link, true };
static const struct group p2p_links = { "p2p_links", sizeof(HsaIoLinkProperties), parse_link,
					true };

/* Explains why @file is of no use: reading it gave @err, or else @property is bad. */
static int reject(const struct visit *visit, const char *file, int err, const char *property,
		  const char *loser)
{
	if (is_shortage(err))
		return err;
	if (err == -EPERM) {
		finding_report(FINDING_HIDDEN_GPU,
			       "to use it, start the container with --device /dev/dri",
			       "the device cgroup hides topology node %u", visit->sysfs_id);
		return LEFT_OUT;
	}

	if (!err)
		return report_bad_property(visit->reader, visit->sysfs_id, file, property, loser);
	return report_damage(visit->reader, visit->sysfs_id, file,
			     err == -ERR_NOT_A_NUMBER ? "not a number" : strerror(-err), loser);
}

/* Where a group's reading stands. */
struct batch {
	const struct group *group;
	int dir; /* its own, since each step of a path costs sysfs a lock; or -errno */
	void *items;
	uint32_t *used;
};

/* Appends the group's item number @index. */
static int read_item(const struct visit *visit, const struct batch *batch, uint32_t index)
{
	const struct group *group = batch->group;
	struct reader *reader = visit->reader;
	void *item = (char *)batch->items + *batch->used * group->item_size;
	/* A CPU node is of use without one of its links, and the GPUs need it. */
	bool can_spare = group->is_links && !visit->node->gpu_id;
	char name[32], file[64];
	const char *bad = NULL;
	int err = batch->dir;

	snprintf(name, sizeof(name), "%u/properties", index);
	if (err >= 0)
		err = file_read(batch->dir, name, reader->text, sizeof(reader->text));
	if (err == -EPERM && group->is_links)
		return 0; /* it leads to a hidden GPU */
	if (!err)
		bad = group->parse(reader->text, item);
	if (!err && !bad && group->is_links &&
	    ((HsaIoLinkProperties *)item)->NodeFrom != visit->sysfs_id)
		bad = "node_from";
	if (!err && !bad) {
		(*batch->used)++;
		return 0;
	}

	snprintf(file, sizeof(file), "%s/%s", group->name, name);
	err = reject(visit, file, err, bad, can_spare ? "link" : "node");
	return err == LEFT_OUT && can_spare ? 0 : err;
}

/* Appends the group's @count items to the @used ones in @items. */
static int read_group(const struct visit *visit, const struct group *group, uint32_t count,
		      void *items, uint32_t *used)
{
	struct batch batch = { group, -ENOENT, items, used };
	int err = 0;

	if (count)
		batch.dir = file_open_dir(visit->dir, group->name);
	for (uint32_t i = 0; i < count && !err; i++)
		err = read_item(visit, &batch, i);
	if (batch.dir >= 0)
		file_close(batch.dir);
	return err;
}

static int read_groups(const struct visit *visit, const struct node_props *props)
{
	uint32_t p2p_count = props->p2p_links == PROPS_ABSENT ? 0 : props->p2p_links;
	struct node_details *details = visit->details;
	HsaNodeProperties *hsa = &visit->node->props;
	int err;

	/* One more than needed, so that NULL means failure alone. */
	details->banks = calloc(props->banks + 1, banks.item_size);
	details->caches = calloc(props->caches + 1, caches.item_size);
	details->links = calloc(props->io_links + p2p_count + 1, io_links.item_size);
	if (!details->banks || !details->caches || !details->links)
		return -ENOMEM;

	err = read_group(visit, &banks, props->banks, details->banks, &hsa->NumMemoryBanks);
	if (!err)
		err = read_group(visit, &caches, props->caches, details->caches, &hsa->NumCaches);
	if (!err)
		err = read_group(visit, &io_links, props->io_links, details->links,
				 &hsa->NumIOLinks);
	if (!err)
		err = read_group(visit, &p2p_links, p2p_count, details->links, &hsa->NumIOLinks);
	return err;
}

static const char *find_bad_count(const struct node_props *props, uint32_t gpu_id)
{
	if (props->banks > MAX_BANKS)
		return "mem_banks_count";
	if (props->caches > MAX_CACHES)
		return "caches_count";
	if (props->io_links > MAX_NODES)
		return "io_links_count";
	if (props->p2p_links > MAX_NODES && props->p2p_links != PROPS_ABSENT)
		return "p2p_links_count";
	return !gpu_id != !props->hsa.NumFComputeCores ? "simd_count" : NULL;
}

static int read_node(const struct visit *visit)
{
	struct reader *reader = visit->reader;
	struct node *node = visit->node;
	struct node_props props;
	const char *bad;
	int err;

	err = read_number(visit->dir, "gpu_id", &node->gpu_id);
	if (err)
		return reject(visit, "gpu_id", err, NULL, "node");

	err = file_read(visit->dir, "properties", reader->text, sizeof(reader->text));
	if (err)
		return reject(visit, "properties", err, NULL, "node");
	bad = props_parse_node(reader->text, &props);
	if (!bad)
		bad = find_bad_count(&props, node->gpu_id);
	if (bad)
		return reject(visit, "properties", 0, bad, "node");

	node->props = props.hsa;
	visit->details->array_count = props.array_count;
	reader->has_p2p_links |= props.p2p_links != PROPS_ABSENT;

	err = node->gpu_id ? gpu_admit(reader, visit->sysfs_id, &props, node) : 0;
	return err ? err : read_groups(visit, &props);
}

void node_details_free(struct node_details *details)
{
	free(details->banks);
	free(details->caches);
	free(details->links);
}

int node_read(struct reader *reader, uint32_t sysfs_id)
{
	struct snapshot *snapshot = reader->snapshot;
	uint32_t id = snapshot->system.NumNodes;
	struct visit visit = { reader, sysfs_id, -1, &snapshot->nodes[id], &snapshot->details[id] };
	char path[32];
	int err;

	snprintf(path, sizeof(path), "nodes/%u", sysfs_id);
	visit.dir = file_open_dir(reader->root, path);
	if (visit.dir < 0)
		return reject(&visit, "", visit.dir, NULL, "node");

	memset(visit.node, 0, sizeof(*visit.node));
	visit.node->id = id;
	visit.node->numa_node = NO_NODE;
	visit.node->near_cpu = NO_NODE;
	*visit.details = (struct node_details){ .sysfs_id = sysfs_id };

	err = read_node(&visit);
	file_close(visit.dir);
	if (err)
		node_details_free(visit.details);
	else
		snapshot->system.NumNodes++;
	return err;
}
