// SPDX-License-Identifier: MIT
/*
 * Takes a whole snapshot, with this file in place of os/file.c. The input is a machine: each '@'
 * starts a file, whose first line is its path. The topology is at /t.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "os/file.h"
#include "topology/topology.h"
#include "util/util.h"

#define PATH_SIZE 256

static struct file {
	const char *path, *text;
} files[256];
static size_t file_count;

/* A descriptor is an index here. */
static char directories[8][PATH_SIZE];
static int open_directories;

static void join(char *full, int dir, const char *path, const char *suffix)
{
	assert(snprintf(full, PATH_SIZE, "%s%s%s", dir == AT_FDCWD ? "" : directories[dir], path,
			suffix) < PATH_SIZE);
}

static const char *find_text(const char *path)
{
	for (size_t i = 0; i < file_count; i++)
		if (!strcmp(files[i].path, path))
			return files[i].text;
	return NULL;
}

int file_open_dir(int dir, const char *path)
{
	char full[PATH_SIZE];

	join(full, dir, path, "/");
	for (size_t i = 0; i < file_count; i++) {
		if (!strncmp(files[i].path, full, strlen(full))) {
			memcpy(directories[open_directories], full, sizeof(full));
			return open_directories++;
		}
	}
	return -ENOENT;
}

void file_close(int fd)
{
	assert(fd == --open_directories);
}

/* A file that starts with '!' belongs to a hidden GPU. */
int file_read(int dir, const char *path, char *text, size_t size)
{
	char full[PATH_SIZE];
	const char *found;

	join(full, dir, path, "");
	found = find_text(full);
	if (!found || *found == '!')
		return found ? -EPERM : -ENOENT;
	return (size_t)snprintf(text, size, "%s", found) < size ? 0 : -EFBIG;
}

int file_read_all(const char *path, size_t limit, char **text)
{
	const char *found = find_text(path);

	*text = found ? strdup(found) : NULL;
	return *text ? 0 : -ENOENT;
}

int file_list(int dir, const char *path, int (*visit)(const char *name, void *data), void *data)
{
	char full[PATH_SIZE], name[PATH_SIZE];
	int err = 0;

	join(full, dir, path, "/");
	for (size_t i = 0; i < file_count && !err; i++) {
		const char *rest;

		if (strncmp(files[i].path, full, strlen(full)) != 0)
			continue;
		rest = files[i].path + strlen(full);
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(rest, "/"), rest);
		err = visit(name, data);
	}
	return err;
}

static int open_gpu(unsigned int render_minor, struct drm_gpu *gpu)
{
	static const int results[] = { 0, 0, 0, 0, -ENOENT, -EPERM, -EIO, -EINVAL };

	*gpu = (struct drm_gpu){ .marketing_name = render_minor % 2 ? "Some GPU" : NULL };
	return results[render_minor % ARRAY_SIZE(results)];
}

int kfd_acquire_vm(uint32_t gpu_id, int drm_fd)
{
	return gpu_id == 3 ? -EBUSY : 0;
}

const struct backend *backend = &(const struct backend){ .open_gpu = open_gpu };

/* What the rest of the library, and its clients, take for granted. */
static void check_gpu(const struct snapshot *snapshot, const struct node *gpu)
{
	const HsaNodeProperties *props = &gpu->props;

	assert(gpu->gfx && gpu->apertures.gpu_id == gpu->gpu_id);
	assert(props->NumShaderBanks && props->NumArrays);
	assert(props->NumFComputeCores / props->NumSIMDPerCU / props->NumXcc);
	assert(gpu->near_cpu == NO_NODE || !snapshot->nodes[gpu->near_cpu].gpu_id);
	assert(gpu->peer_count && gpu->peers[0] == gpu->id);
	for (uint32_t i = 0; i < gpu->peer_count; i++) {
		assert(snapshot->nodes[gpu->peers[i]].gpu_id);
		for (uint32_t j = 0; j < i; j++)
			assert(gpu->peers[i] != gpu->peers[j]);
	}
}

static void check_node(const struct snapshot *snapshot, uint32_t id)
{
	const struct node_details *details = &snapshot->details[id];
	const struct node *node = &snapshot->nodes[id];
	const HsaNodeProperties *props = &node->props;
	HsaCacheProperties cache;

	assert(node->id == id && props->NumIOLinks < snapshot->system.NumNodes);
	assert(!props->MarketingName[HSA_PUBLIC_NAME_SIZE - 1]);
	assert(!props->AMDName[HSA_PUBLIC_NAME_SIZE - 1]);
	for (uint32_t i = 0; i < props->NumIOLinks; i++)
		assert(details->links[i].NodeFrom == id &&
		       details->links[i].NodeTo < snapshot->system.NumNodes);
	for (uint32_t i = 0; i < props->NumCaches; i++)
		caches_expand(&details->caches[i], 1, &cache);
	if (node->gpu_id)
		check_gpu(snapshot, node);
}

void fuzz(char *text)
{
	static const struct kfd_apertures apertures = {
		.count = 3, .gpus = { { .gpu_id = 1 }, { .gpu_id = 2 }, { .gpu_id = 3 } }
	};
	struct snapshot *snapshot;

	for (file_count = 0; text && file_count < ARRAY_SIZE(files);) {
		char *part = strsep(&text, "@");
		const char *path = strsep(&part, "\n");

		files[file_count++] = (struct file){ path, part ? part : "" };
	}

	if (!snapshot_take("/t", &apertures, &snapshot)) {
		for (uint32_t id = 0; id < snapshot->system.NumNodes; id++)
			check_node(snapshot, id);
		assert(snapshot_is_current(snapshot));
		snapshot_free(snapshot);
	}
	assert(!open_directories);
}
