// SPDX-License-Identifier: MIT
/* The backend for a model, and the ioctls that need nothing of the model itself. */
#include "model/backend.h"

#include <limits.h>
#include <stdlib.h>
#include <time.h>

#include "model/model.h"
#include "util/cancel.h"
#include "util/config.h"

/* The first with event ages. */
#define DRIVER_MINOR_VERSION 14

#define FIRST_GPU_ADDRESS (16 * KIB)
#define LDS_BASE	  (4ULL << 60)
#define SCRATCH_BASE	  (5ULL << 60)

/* What models expect a client to find in the register GB_ADDR_CONFIG. */
#define ADDRESS_CONFIG 0x10000444

static struct model *the_model;
static char topology[PATH_MAX];

struct model_gpu *model_find_gpu(struct model *model, uint32_t gpu_id)
{
	for (uint32_t i = 0; i < model->gpu_count; i++)
		if (model->gpus[i].gpu_id == gpu_id)
			return &model->gpus[i];
	return NULL;
}

static int get_version(struct model *model, void *data)
{
	struct kfd_ioctl_get_version_args *args = data;

	args->major_version = KFD_IOCTL_MAJOR_VERSION;
	args->minor_version = DRIVER_MINOR_VERSION;
	return 0;
}

static int get_apertures(struct model *model, void *data)
{
	struct kfd_ioctl_get_process_apertures_new_args *args = data;
	struct kfd_process_device_apertures *list = (void *)args->kfd_process_device_apertures_ptr;
	uint32_t count = MIN(args->num_of_nodes, model->gpu_count);

	for (uint32_t i = 0; i < count; i++)
		list[i] = (struct kfd_process_device_apertures){
			.gpu_id = model->gpus[i].gpu_id,
			.gpuvm_base = FIRST_GPU_ADDRESS,
			.gpuvm_limit = MODEL_WINDOW_SIZE - 1,
			.lds_base = LDS_BASE,
			.lds_limit = LDS_BASE + 4 * GIB - 1,
			.scratch_base = SCRATCH_BASE,
			.scratch_limit = SCRATCH_BASE + 4 * GIB - 1,
		};
	args->num_of_nodes = count ? count : model->gpu_count;
	return 0;
}

/* A model has no clock of its own. */
static int get_clocks(struct model *model, void *data)
{
	struct kfd_ioctl_get_clock_counters_args *args = data;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	args->gpu_clock_counter = 0;
	args->cpu_clock_counter = now.tv_sec * NANOSECONDS + now.tv_nsec;
	args->system_clock_counter = args->cpu_clock_counter;
	args->system_clock_freq = NANOSECONDS;
	return 0;
}

static int get_tile_config(struct model *model, void *data)
{
	struct kfd_ioctl_get_tile_config_args *args = data;

	args->num_tile_configs = 0;
	args->num_macro_tile_configs = 0;
	args->gb_addr_config = ADDRESS_CONFIG;
	return 0;
}

static int set_xnack_mode(struct model *model, void *data)
{
	struct kfd_ioctl_set_xnack_mode_args *args = data;

	if (args->xnack_enabled > 0)
		return -EPERM;
	args->xnack_enabled = 0;
	return 0;
}

/* A model sees only the file, so this is what a driver built without SVM answers. */
static int refuse_svm(struct model *model, void *args)
{
	return -EPERM;
}

/* For settings that every runtime makes as it starts, and the interface cannot pass on. */
static int accept_setting(struct model *model, void *args)
{
	return 0;
}

#define REQUEST(name) [_IOC_NR(AMDKFD_IOC_##name)]

static const struct {
	model_ioctl *handler;
	bool locked;
} requests[] = {
	REQUEST(GET_VERSION) = { get_version, false },
	REQUEST(GET_PROCESS_APERTURES_NEW) = { get_apertures, false },
	REQUEST(GET_CLOCK_COUNTERS) = { get_clocks, false },
	REQUEST(GET_TILE_CONFIG) = { get_tile_config, false },
	REQUEST(SET_XNACK_MODE) = { set_xnack_mode, false },
	REQUEST(SVM) = { refuse_svm, false },
	REQUEST(ACQUIRE_VM) = { accept_setting, false },
	REQUEST(SET_MEMORY_POLICY) = { accept_setting, false },
	REQUEST(SET_SCRATCH_BACKING_VA) = { accept_setting, false },
	REQUEST(SET_TRAP_HANDLER) = { accept_setting, false },
	REQUEST(RUNTIME_ENABLE) = { accept_setting, false },
	REQUEST(AVAILABLE_MEMORY) = { model_available_memory, true },
	REQUEST(ALLOC_MEMORY_OF_GPU) = { model_alloc, true },
	REQUEST(FREE_MEMORY_OF_GPU) = { model_free, true },
	REQUEST(MAP_MEMORY_TO_GPU) = { model_map, true },
	REQUEST(UNMAP_MEMORY_FROM_GPU) = { model_unmap, true },
	REQUEST(CREATE_QUEUE) = { model_create_queue, true },
	REQUEST(DESTROY_QUEUE) = { model_destroy_queue, true },
	REQUEST(CREATE_EVENT) = { model_create_event, false },
	REQUEST(DESTROY_EVENT) = { model_destroy_event, false },
	REQUEST(SET_EVENT) = { model_set_event, false },
	REQUEST(RESET_EVENT) = { model_reset_event, false },
	REQUEST(WAIT_EVENTS) = { model_wait, false },
};

static int dispatch(unsigned long request, void *args)
{
	NO_CANCELLATION;
	unsigned int number = _IOC_NR(request);
	int err;

	if (number >= ARRAY_SIZE(requests) || !requests[number].handler)
		return -ENOTTY;
	if (!requests[number].locked)
		return requests[number].handler(the_model, args);

	pthread_mutex_lock(&the_model->lock);
	err = requests[number].handler(the_model, args);
	pthread_mutex_unlock(&the_model->lock);
	return err;
}

bool model_is_requested(void)
{
	char start[2];

	return config_text("HSA_MODEL_TOPOLOGY", start, sizeof(start)) != 0;
}

static int open_model(struct backend_info *info)
{
	if (!the_model) {
		config_text("HSA_MODEL_TOPOLOGY", topology, sizeof(topology));
		the_model = model_load(topology);
	}
	*info = (struct backend_info){ .topology_root = topology, .fd = -1 };
	return the_model ? 0 : -ENODEV;
}

static int open_gpu(unsigned int render_minor, struct drm_gpu *gpu)
{
	*gpu = (struct drm_gpu){ .fd = the_model->file };
	return 0;
}

static int map(struct mapping *mapping, const struct drm_gpu *gpu)
{
	return sys_map(mapping, the_model->file);
}

static void forget_parent(void)
{
	model_detach(the_model);
	free(the_model);
	the_model = NULL;
}

const struct backend model_backend = {
	.open = open_model,
	.ioctl = dispatch,
	.open_gpu = open_gpu,
	.map = map,
	.forget_parent = forget_parent,
};
