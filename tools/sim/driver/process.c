// SPDX-License-Identifier: MIT
/* The process as the driver sees it: its GPUs, their apertures and its settings on each. */
#include <fcntl.h>
#include <string.h>

#include "driver/core.h"
#include "driver/render.h"
#include "driver/storage.h"
#include "driver/vm.h"

#define GFX9		 90000
#define APERTURE_SIZE	 (1ULL << 32)
#define COMPUTE_VM_SIZE	 (1ULL << 47)
#define DOORBELL_SLOTS	 1024
#define POLICY_ALIGNMENT 0x10000

struct process process;

struct gpu *gpu_find(uint32_t gpu_id)
{
	for (unsigned int i = 0; i < process.gpu_count; i++)
		if (process.gpus[i]->id == gpu_id)
			return process.gpus[i];
	return NULL;
}

/* Whether all GPUs retry after a page fault, either by default or if the process asks them to. */
static bool xnack_is_possible(bool asked)
{
	for (unsigned int i = 0; i < process.gpu_count; i++) {
		uint32_t version = process.gpus[i]->gfx_version;
		bool always = version == 90002 || version == 90004 || version == 90012;
		bool by_choice = version == 90010 || (version >= 90400 && version < 100000) ||
				 version >= GFX1250;

		if (version >= GFX9 && !always && !(asked && by_choice))
			return false;
	}
	return true;
}

int kfd_open(void)
{
	if (process.opened)
		return 0;
	machine_load();
	for (unsigned int i = 0; i < machine.gpu_count; i++) {
		struct gpu *gpu = machine.gpus[i];

		if (!gpu->id || gpu_is_hidden(gpu))
			continue;
		gpu->index = process.gpu_count;
		process.gpus[process.gpu_count++] = gpu;
	}
	if (!process.gpu_count && settings.version == DRIVER_1_23)
		return -EINVAL;
	process.xnack = machine.has_svm && xnack_is_possible(false);
	process.opened = true;
	return 0;
}

struct kfd_process_device_apertures gpu_apertures(const struct gpu *gpu)
{
	bool old = gpu->gfx_version < GFX9;
	uint64_t lds = old ? 1ULL << 61 : 1ULL << 48;
	uint64_t scratch = old ? lds + APERTURE_SIZE : 2ULL << 48;
	struct kfd_process_device_apertures apertures = {
		.lds_base = lds,
		.lds_limit = lds + APERTURE_SIZE - 1,
		.scratch_base = scratch,
		.scratch_limit = scratch + APERTURE_SIZE - 1,
		.gpuvm_base = settings.version == DRIVER_1_11 ? 0x4000 : 0x10000,
		.gpuvm_limit = gpu_vm_size(gpu) / (old ? 1 : 2) - 1,
		.gpu_id = gpu->id,
	};

	if (gpu->gfx_version >= GFX1250) {
		apertures.lds_base = 1ULL << 61;
		apertures.lds_limit = apertures.lds_base + APERTURE_SIZE - 1;
		apertures.scratch_base = 1ULL << 60;
		apertures.scratch_limit = apertures.scratch_base + (1ULL << 57) - 1;
	}
	/* Where the GPU walks the CPU's page tables, its own lie outside the CPU's addresses. */
	if (old && gpu_shares_cpu_tables(gpu)) {
		apertures.gpuvm_base = lds + (1ULL << 48);
		apertures.gpuvm_limit += apertures.gpuvm_base;
	}
	return apertures;
}

bool gpu_shares_cpu_tables(const struct gpu *gpu)
{
	return gpu->is_apu && gpu_property(gpu, "cpu_cores_count");
}

uint64_t gpu_doorbell_slice_size(const struct gpu *gpu)
{
	return round_up(DOORBELL_SLOTS * (gpu->gfx_version < GFX9 ? 4 : 8), settings.page_size);
}

struct storage *gpu_doorbell_storage(struct gpu *gpu)
{
	if (gpu->doorbells)
		return gpu->doorbells;

	struct storage *storage = storage_create(gpu_doorbell_slice_size(gpu));
	void *slots = storage ? storage_host(storage) : NULL;

	if (slots) {
		memset(slots, 0xff, gpu_doorbell_slice_size(gpu));
		gpu->doorbells = storage;
	} else if (storage) {
		storage_put(storage);
	}
	return gpu->doorbells;
}

void *gpu_doorbells(struct gpu *gpu)
{
	return gpu_doorbell_storage(gpu) ? storage_host(gpu->doorbells) : NULL;
}

struct storage *gpu_mmio_storage(struct gpu *gpu)
{
	if (!gpu->mmio && gpu->gfx_version >= GFX9 && settings.page_size == 4096)
		gpu->mmio = storage_create(settings.page_size);
	return gpu->mmio;
}

static int get_version(void *data)
{
	static const uint32_t minors[] = {
		[DRIVER_1_11] = 11,
		[DRIVER_1_17] = 17,
		[DRIVER_DKMS] = 18,
		[DRIVER_1_23] = 23,
	};
	struct kfd_ioctl_get_version_args *args = data;

	args->major_version = 1;
	args->minor_version = minors[settings.version];
	return 0;
}

static unsigned int list_apertures(struct kfd_process_device_apertures *list, unsigned int room)
{
	unsigned int count = 0;

	for (; count < process.gpu_count && count < room; count++)
		list[count] = gpu_apertures(process.gpus[count]);
	return count;
}

static int get_apertures(void *data)
{
	struct kfd_ioctl_get_process_apertures_args *args = data;

	args->num_of_nodes = list_apertures(args->process_apertures, NUM_OF_SUPPORTED_GPUS);
	return 0;
}

static int get_apertures_new(void *data)
{
	struct kfd_ioctl_get_process_apertures_new_args *args = data;
	static struct kfd_process_device_apertures list[SIM_MAX_GPUS];

	if (!args->num_of_nodes) {
		args->num_of_nodes = process.gpu_count;
		return 0;
	}
	if (args->num_of_nodes > machine.node_count)
		return -EINVAL;
	args->num_of_nodes = list_apertures(list, args->num_of_nodes);
	return copy_to_user(args->kfd_process_device_apertures_ptr, list,
			    args->num_of_nodes * sizeof(*list));
}

static int acquire_vm(void *data)
{
	const struct kfd_ioctl_acquire_vm_args *args = data;
	const struct open_file *file = descriptor_find(args->drm_fd);
	struct drm_file *vm = file ? file->drm : NULL;
	struct gpu *gpu = gpu_find(args->gpu_id);

	if (!gpu || (!file && fcntl(args->drm_fd, F_GETFD) < 0))
		return -EINVAL;
	if (gpu->vm)
		return gpu->vm == vm ? 0 : -EBUSY;
	if (!vm || vm->acquired)
		return -EINVAL;
	/* The real driver does not check this, and then writes one GPU's tables for the other. */
	if (vm->gpu->render_minor != gpu->render_minor) {
		driver_report("ACQUIRE_VM: renderD%u does not belong to GPU %u",
			      vm->gpu->render_minor, gpu->id);
		return -EINVAL;
	}
	vm->acquired = true;
	vm->gpu = gpu;
	gpu->vm = vm;
	return 0;
}

static bool alternate_aperture_fits(uint64_t base, uint64_t size)
{
	return !size || (!((base | size) % POLICY_ALIGNMENT) && base < COMPUTE_VM_SIZE &&
			 size <= COMPUTE_VM_SIZE - base);
}

static int set_memory_policy(void *data)
{
	const struct kfd_ioctl_set_memory_policy_args *args = data;
	struct gpu *gpu = gpu_find(args->gpu_id);

	if (args->default_policy > KFD_IOC_CACHE_POLICY_NONCOHERENT ||
	    args->alternate_policy > KFD_IOC_CACHE_POLICY_NONCOHERENT || !gpu)
		return -EINVAL;
	if (!gpu->vm)
		return -ESRCH;
	if (gpu->gfx_version < GFX9 &&
	    !alternate_aperture_fits(args->alternate_aperture_base, args->alternate_aperture_size))
		return -EINVAL;

	gpu->state.policy_set = true;
	gpu->state.default_policy = args->default_policy;
	gpu->state.alternate_policy = args->alternate_policy;
	gpu->state.alternate_base = args->alternate_aperture_base;
	gpu->state.alternate_size = args->alternate_aperture_size;
	gpu->state.process_flags = args->misc_process_flag;
	return 0;
}

static int set_scratch_backing(void *data)
{
	const struct kfd_ioctl_set_scratch_backing_va_args *args = data;
	struct gpu *gpu = gpu_find(args->gpu_id);

	if (!gpu)
		return -EINVAL;
	if (!gpu->vm)
		return -ENODEV;
	gpu->state.scratch_base = args->va_addr;
	return 0;
}

static int set_trap_handler(void *data)
{
	const struct kfd_ioctl_set_trap_handler_args *args = data;
	struct gpu *gpu = gpu_find(args->gpu_id);

	if (!gpu)
		return -EINVAL;
	if (!gpu->vm)
		return -ESRCH;
	gpu->state.trap_handler = args->tba_addr;
	gpu->state.trap_memory = args->tma_addr;
	return 0;
}

static int set_xnack_mode(void *data)
{
	struct kfd_ioctl_set_xnack_mode_args *args = data;

	if (!machine.has_svm)
		return -EPERM;
	if (args->xnack_enabled < 0) {
		args->xnack_enabled = process.xnack;
		return 0;
	}
	if (process.queue_count)
		return -EBUSY;
	if (args->xnack_enabled && !xnack_is_possible(true))
		return -EPERM;
	process.xnack = args->xnack_enabled;
	return 0;
}

/* The real driver also asks for CAP_PERFMON before it locks counters; here every caller has it. */
static int control_profiler(void *data)
{
	struct kfd_ioctl_profiler_args *args = data;
	struct gpu *gpu = gpu_find(args->pmc.gpu_id);

	if (args->op == KFD_IOC_PROFILER_VERSION) {
		args->version = KFD_IOC_PROFILER_VERSION_NUM;
		return 0;
	}
	if (gpu && args->op == KFD_IOC_PROFILER_PTL_CONTROL)
		return args->ptl.enable ? 0 : -EOPNOTSUPP;
	if (!gpu || args->op != KFD_IOC_PROFILER_PMC || args->pmc.lock > 1)
		return -EINVAL;
	if (gpu->counters_locked == args->pmc.lock)
		return args->pmc.lock ? -EALREADY : -EINVAL;
	gpu->counters_locked = args->pmc.lock;
	return 0;
}

unsigned int sim_harm_count(enum sim_harm harm)
{
	driver_lock();

	unsigned int count = process.harms[harm];

	driver_unlock();
	return count;
}

bool sim_gpu_state(unsigned int index, struct sim_gpu_state *state)
{
	driver_lock();

	const struct gpu *gpu = index < process.gpu_count ? process.gpus[index] : NULL;

	if (gpu) {
		*state = gpu->state;
		state->gpu_id = gpu->id;
		state->render_minor = gpu->render_minor;
		state->vm_acquired = gpu->vm;
	}
	driver_unlock();
	return gpu;
}

static void forget_parent(void)
{
	for (unsigned int i = 0; i < process.gpu_count; i++) {
		struct gpu *gpu = process.gpus[i];
		size_t start = offsetof(struct gpu, vm);

		driver_abandon(gpu, sizeof(*gpu));
		memset((char *)gpu + start, 0, sizeof(*gpu) - start);
	}
	process = (struct process){ 0 };
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(GET_VERSION, get_version, DRIVER_1_11),
	IOCTL(GET_PROCESS_APERTURES, get_apertures, DRIVER_1_11),
	IOCTL(GET_PROCESS_APERTURES_NEW, get_apertures_new, DRIVER_1_11),
	IOCTL(ACQUIRE_VM, acquire_vm, DRIVER_1_11),
	IOCTL(SET_MEMORY_POLICY, set_memory_policy, DRIVER_1_11),
	IOCTL(SET_SCRATCH_BACKING_VA, set_scratch_backing, DRIVER_1_11),
	IOCTL(SET_TRAP_HANDLER, set_trap_handler, DRIVER_1_11),
	IOCTL(SET_XNACK_MODE, set_xnack_mode, DRIVER_1_11),
	IOCTL(PROFILER, control_profiler, DRIVER_1_23),
};

DRIVER_GROUP(process, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls),
	     .forget_parent = forget_parent);
