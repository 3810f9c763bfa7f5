// SPDX-License-Identifier: MIT
/* Builds a model from HSA_MODEL_LIB, HSA_MODEL_MEMFILE and a topology. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/model.h"
#include "os/descriptor.h"
#include "os/file.h"
#include "os/sys.h"
#include "util/config.h"
#include "util/finding.h"

#define WITHOUT_MODEL "correct that, or unset HSA_MODEL_TOPOLOGY to use the real driver"

/* Evaluates to false. */
#define refuse(...) (finding_report(FINDING_BAD_MODEL, WITHOUT_MODEL, __VA_ARGS__), false)

static bool is_complete(const struct hsakmt_model_functions *functions)
{
	return functions->create && functions->set_global_aperture && functions->alloced_memory &&
	       functions->freed_memory && functions->register_queue && functions->set_set_event &&
	       functions->destroy_queue;
}

static bool load_library(struct model *model)
{
	const struct hsakmt_model_functions *functions;
	get_hsakmt_model_functions_t get_functions;
	void *library;
	char path[PATH_MAX];

	if (config_text("HSA_MODEL_LIB", path, sizeof(path)) <= 0)
		return refuse("HSA_MODEL_TOPOLOGY is set, but HSA_MODEL_LIB names no library");

	/* Even a model that is turned down may have started threads, so it is never unloaded. */
	library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	if (!library)
		return refuse("HSA_MODEL_LIB cannot be loaded: %s", dlerror());

	get_functions = dlsym(library, "get_hsakmt_model_functions");
	functions = get_functions ? get_functions() : NULL;
	if (!functions)
		return refuse("HSA_MODEL_LIB=%s is no model: it needs get_hsakmt_model_functions",
			      path);
	if (functions->version_major != HSAKMT_MODEL_INTERFACE_VERSION_MAJOR ||
	    functions->version_minor < HSAKMT_MODEL_INTERFACE_VERSION_MINOR)
		return refuse("HSA_MODEL_LIB=%s has interface version %u.%u, where %u.%u is needed",
			      path, functions->version_major, functions->version_minor,
			      HSAKMT_MODEL_INTERFACE_VERSION_MAJOR,
			      HSAKMT_MODEL_INTERFACE_VERSION_MINOR);
	if (!is_complete(functions))
		return refuse("HSA_MODEL_LIB=%s lacks a function of its interface", path);

	model->functions = functions;
	return true;
}

static bool create_file(struct model *model)
{
	char path[PATH_MAX];
	int length = config_text("HSA_MODEL_MEMFILE", path, sizeof(path));

	if (length < 0)
		return refuse("HSA_MODEL_MEMFILE is too long for a path");
	if (!length) {
		model->file = memfd_create("hsakmt-model", MFD_CLOEXEC);
		return model->file >= 0 || refuse("the model has no memory: %s", strerror(errno));
	}

	model->file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (model->file < 0)
		return refuse("HSA_MODEL_MEMFILE=%s cannot be created: %s", path, strerror(errno));
	unlink(path);
	return true;
}

static uint64_t read_vram_size(int nodes, unsigned int node)
{
	static const char key[] = "size_in_bytes";
	char path[64], text[1024];
	uint64_t total = 0;

	for (unsigned int bank = 0;; bank++) {
		const char *line;

		snprintf(path, sizeof(path), "%u/mem_banks/%u/properties", node, bank);
		if (file_read(nodes, path, text, sizeof(text)) < 0)
			return total;
		line = strstr(text, key);
		if (line)
			total += strtoull(line + strlen(key), NULL, 10);
	}
}

static bool list_gpus(struct model *model, const char *topology)
{
	char path[PATH_MAX + sizeof("/nodes")], text[32];
	int nodes;

	snprintf(path, sizeof(path), "%s/nodes", topology);
	nodes = file_open_dir(AT_FDCWD, path);
	if (nodes < 0)
		return refuse("HSA_MODEL_TOPOLOGY is no topology: %s: %s", path, strerror(-nodes));

	for (unsigned int node = 0; model->gpu_count < MODEL_MAX_GPUS; node++) {
		struct model_gpu *gpu = &model->gpus[model->gpu_count];

		snprintf(path, sizeof(path), "%u/gpu_id", node);
		if (file_read(nodes, path, text, sizeof(text)) < 0)
			break;
		gpu->gpu_id = strtoul(text, NULL, 10);
		if (gpu->gpu_id) {
			gpu->vram_size = read_vram_size(nodes, node);
			model->gpu_count++;
		}
	}
	file_close(nodes);
	return model->gpu_count || refuse("HSA_MODEL_TOPOLOGY=%s has no GPU", topology);
}

static int map_gpu(struct model *model, struct model_gpu *gpu)
{
	struct mapping window = { .size = MODEL_WINDOW_SIZE };
	struct mapping doorbells = { .size = MODEL_DOORBELLS_SIZE, .prot = PROT_READ | PROT_WRITE };
	int err = sys_map(&window, -1);

	if (err)
		return err;
	gpu->window = window.address;

	err = model_grow_file(model, doorbells.size, &doorbells.offset);
	if (!err)
		err = sys_map(&doorbells, model->file);
	gpu->doorbell_offset = doorbells.offset;
	gpu->doorbells = (uint64_t *)doorbells.address;
	return err;
}

static bool start_gpus(struct model *model)
{
	const struct hsakmt_model_functions *functions = model->functions;
	int err = 0;

	descriptor_mark(model->file);
	for (uint32_t i = 0; i < model->gpu_count && !err; i++)
		err = map_gpu(model, &model->gpus[i]);
	if (!err)
		err = model_grow_file(model, KFD_SIGNAL_EVENT_LIMIT * sizeof(uint64_t),
				      &model->events.page_offset);
	if (err)
		return refuse("the model's memory cannot be mapped: %s", strerror(-err));

	for (uint32_t i = 0; i < model->gpu_count; i++) {
		struct model_gpu *gpu = &model->gpus[i];

		gpu->device = functions->create();
		if (!gpu->device)
			return refuse("the model in HSA_MODEL_LIB cannot create a GPU");
		functions->set_global_aperture(gpu->device, (void *)gpu->window, MODEL_WINDOW_SIZE);
		functions->set_set_event(gpu->device, model_raise_event, &model->events);
	}
	return true;
}

void model_detach(struct model *model)
{
	for (uint32_t i = 0; i < model->gpu_count; i++) {
		struct model_gpu *gpu = &model->gpus[i];

		if (gpu->window)
			sys_unmap(gpu->window, MODEL_WINDOW_SIZE);
		if (gpu->doorbells)
			sys_unmap((uintptr_t)gpu->doorbells, MODEL_DOORBELLS_SIZE);
	}
	if (model->file >= 0)
		descriptor_close_if_ours(model->file);
}

struct model *model_load(const char *topology)
{
	struct model *model = calloc(1, sizeof(*model));

	if (!model)
		return NULL;
	model->file = -1;
	pthread_mutex_init(&model->lock, NULL);
	model_events_init(&model->events);

	if (list_gpus(model, topology) && load_library(model) && create_file(model) &&
	    start_gpus(model))
		return model;

	for (uint32_t i = 0; i < model->gpu_count; i++)
		if (model->gpus[i].device && model->functions->destroy)
			model->functions->destroy(model->gpus[i].device);
	model_detach(model);
	free(model);
	return NULL;
}
