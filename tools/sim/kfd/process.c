// SPDX-License-Identifier: MIT
#include "kfd/process.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "base/user.h"

#define COMPUTE_VM_SIZE	 (1ULL << 47)
#define DOORBELL_SLOTS	 1024
#define POLICY_ALIGNMENT 0x10000

struct device *device_find(const struct kfd_process *process, uint32_t gpu_id)
{
	for_each_device(process, device)
		if (device->id == gpu_id)
			return device;
	return NULL;
}

int device_find_bound(const struct kfd_process *process, uint32_t gpu_id, int unbound,
		      struct device **device)
{
	*device = device_find(process, gpu_id);
	if (!*device)
		return -EINVAL;
	return (*device)->vm ? 0 : unbound;
}

/* Whether all GPUs retry after a page fault, either by default or if the process asks them to. */
static bool xnack_is_possible(const struct kfd_process *process, bool asked)
{
	for_each_device(process, device) {
		uint32_t version = device->gpu->gfx_version;
		bool always = version == 90002 || version == 90004 || version == 90012;
		bool by_choice = gpu_is_cdna2_or_later(device->gpu) || version >= GFX1250;

		if (version >= GFX9 && !always && !(asked && by_choice))
			return false;
	}
	return true;
}

int process_start(struct kfd_process *process, bool (*is_hidden)(const struct gpu *gpu))
{
	const struct hardware *hardware = process->hardware;
	struct svm *svm = &process->mm->svm;

	process->devices =
		heap_resize(process->devices, hardware->gpu_count, sizeof(struct device));
	for (unsigned int i = 0; i < hardware->gpu_count; i++) {
		const struct gpu *gpu = hardware->gpus[i];

		if (!gpu->id || is_hidden(gpu))
			continue;
		process->devices[process->device_count++] = (struct device){
			.id = gpu->id,
			.gpu = gpu,
			.process = process,
			.state = { .gpu_id = gpu->id, .render_minor = gpu->render_minor },
		};
		svm->capable |= gpu->has_svm ? gpu_bit(gpu) : 0;
	}
	if (!process->device_count && process->driver->release >= LINUX_7_2)
		return -EINVAL;
	svm->xnack = hardware->has_svm && xnack_is_possible(process, false);
	process->opened = true;
	return 0;
}

uint64_t doorbell_slice_size(const struct gpu *gpu)
{
	return round_up(DOORBELL_SLOTS * doorbell_size(gpu), settings.page_size);
}

struct storage *device_doorbells(struct device *device)
{
	if (device->doorbells)
		return device->doorbells;

	uint64_t size = doorbell_slice_size(device->gpu);
	struct storage *storage = storage_create(&device->process->mm->arena, size);
	void *slots = storage ? storage_host(storage) : NULL;

	if (slots) {
		memset(slots, 0xff, size);
		device->doorbells = storage;
	} else if (storage) {
		storage_put(storage);
	}
	return device->doorbells;
}

struct storage *device_mmio(struct device *device)
{
	if (!device->mmio && device->gpu->gfx_version >= GFX9 && settings.page_size == 4096)
		device->mmio = storage_create(&device->process->mm->arena, settings.page_size);
	return device->mmio;
}

static int get_version(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_version_args *args = data;

	args->major_version = 1;
	args->minor_version = process->driver->kfd_minor;
	return 0;
}

static unsigned int list_apertures(const struct kfd_process *process,
				   struct kfd_process_device_apertures *list, unsigned int room)
{
	unsigned int count = 0;

	for (; count < process->device_count && count < room; count++)
		list[count] = process->devices[count].gpu->apertures;
	return count;
}

static int get_apertures(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_process_apertures_args *args = data;

	args->num_of_nodes =
		list_apertures(process, args->process_apertures, NUM_OF_SUPPORTED_GPUS);
	return 0;
}

static int get_apertures_new(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_get_process_apertures_new_args *args = data;
	static struct kfd_process_device_apertures list[SIM_MAX_GPUS];

	if (!args->num_of_nodes) {
		args->num_of_nodes = process->device_count;
		return 0;
	}
	if (args->num_of_nodes > process->hardware->node_count)
		return -EINVAL;
	args->num_of_nodes = list_apertures(process, list, args->num_of_nodes);
	return copy_to_user(args->kfd_process_device_apertures_ptr, list,
			    args->num_of_nodes * sizeof(*list));
}

static int acquire_vm(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_acquire_vm_args *args = data;
	struct file *file = descriptor_find(args->drm_fd);
	struct vm *vm = file_is_device(file) && file->ops->vm ? file->ops->vm(file) : NULL;
	struct device *device = device_find(process, args->gpu_id);

	if (!device || (!file && KERNEL(fcntl, args->drm_fd, F_GETFD) < 0))
		return -EINVAL;
	if (device->vm)
		return device->vm == vm ? 0 : -EBUSY;
	if (!vm || vm->acquired)
		return -EINVAL;
	/* The real driver does not check this, and then writes one GPU's tables for the other. */
	if (vm->gpu->render_minor != device->gpu->render_minor) {
		driver_report("ACQUIRE_VM: renderD%u does not belong to GPU %u",
			      vm->gpu->render_minor, device->id);
		return -EINVAL;
	}
	file->references++;
	vm->acquired = true;
	vm->gpu = device->gpu;
	device->vm = vm;
	device->state.vm_acquired = true;
	process->mm->svm.acquired |= gpu_bit(device->gpu);
	return 0;
}

static bool alternate_aperture_fits(uint64_t base, uint64_t size)
{
	return !size || (!((base | size) % POLICY_ALIGNMENT) && base < COMPUTE_VM_SIZE &&
			 size <= COMPUTE_VM_SIZE - base);
}

static int set_memory_policy(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_set_memory_policy_args *args = data;
	struct device *device = device_find(process, args->gpu_id);

	if (args->default_policy > KFD_IOC_CACHE_POLICY_NONCOHERENT ||
	    args->alternate_policy > KFD_IOC_CACHE_POLICY_NONCOHERENT || !device)
		return -EINVAL;
	if (!device->vm)
		return -ESRCH;
	if (device->gpu->gfx_version < GFX9 &&
	    !alternate_aperture_fits(args->alternate_aperture_base, args->alternate_aperture_size))
		return -EINVAL;

	device->state.policy_set = true;
	device->state.default_policy = args->default_policy;
	device->state.alternate_policy = args->alternate_policy;
	device->state.alternate_base = args->alternate_aperture_base;
	device->state.alternate_size = args->alternate_aperture_size;
	device->state.process_flags = args->misc_process_flag;
	return 0;
}

static int set_scratch_backing(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_set_scratch_backing_va_args *args = data;
	struct device *device;
	int err = device_find_bound(process, args->gpu_id, -ENODEV, &device);

	if (err)
		return err;
	device->state.scratch_base = args->va_addr;
	return 0;
}

static int set_trap_handler(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_set_trap_handler_args *args = data;
	struct device *device;
	int err = device_find_bound(process, args->gpu_id, -ESRCH, &device);

	if (err)
		return err;
	device->state.trap_handler = args->tba_addr;
	device->state.trap_memory = args->tma_addr;
	return 0;
}

static int set_xnack_mode(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_set_xnack_mode_args *args = data;

	if (!process->hardware->has_svm)
		return -EPERM;
	if (args->xnack_enabled < 0) {
		args->xnack_enabled = process->mm->svm.xnack;
		return 0;
	}
	if (id_count(&process->queues))
		return -EBUSY;
	if (args->xnack_enabled && !xnack_is_possible(process, true))
		return -EPERM;
	process->mm->svm.xnack = args->xnack_enabled;
	return 0;
}

/* The real driver also asks for CAP_PERFMON before it locks counters; here every caller has it. */
static int control_profiler(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_profiler_args *args = data;
	struct device *device = device_find(process, args->pmc.gpu_id);

	if (args->op == KFD_IOC_PROFILER_VERSION) {
		args->version = KFD_IOC_PROFILER_VERSION_NUM;
		return 0;
	}
	if (device && args->op == KFD_IOC_PROFILER_PTL_CONTROL)
		return args->ptl.enable ? 0 : -EOPNOTSUPP;
	if (!device || args->op != KFD_IOC_PROFILER_PMC || args->pmc.lock > 1)
		return -EINVAL;
	if (device->counters_locked == args->pmc.lock)
		return args->pmc.lock ? -EALREADY : -EINVAL;
	device->counters_locked = args->pmc.lock;
	return 0;
}

const struct kfd_ioctl process_ioctls[] = {
	IOCTL(GET_VERSION, get_version),
	IOCTL(GET_PROCESS_APERTURES, get_apertures),
	IOCTL(GET_PROCESS_APERTURES_NEW, get_apertures_new),
	IOCTL(ACQUIRE_VM, acquire_vm),
	IOCTL(SET_MEMORY_POLICY, set_memory_policy),
	IOCTL(SET_SCRATCH_BACKING_VA, set_scratch_backing),
	IOCTL(SET_TRAP_HANDLER, set_trap_handler),
	IOCTL(SET_XNACK_MODE, set_xnack_mode),
	IOCTL(PROFILER, control_profiler),
	{ 0 },
};
