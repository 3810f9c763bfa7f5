// SPDX-License-Identifier: MIT
/* What control.h shows of the driver's state. */
#include "control/process.h"
#include "control_debug.h"
#include "kfd/event.h"
#include "kfd/memory.h"
#include "kfd/pc_sampling.h"
#include "kfd/smi.h"
#include "kfd/spm.h"

static size_t count_debug_objects(struct kfd_process *kfd)
{
	struct sim_debug_state state = sim_debug_state();
	size_t count = state.runtime_enabled + state.debugged + state.watch_points;

	for_each_device(kfd, device)
		count += device->monitor && device->monitor->acquired;
	for (const struct sampler *sampler = kfd->samplers; sampler; sampler = sampler->next)
		count++;
	return count + smi_count_listeners(kfd);
}

struct sim_objects sim_live_objects(void)
{
	ENTER(process);
	const struct mm *mm = &process->mm;
	struct kfd_process *kfd = process->kfd;
	struct sim_objects objects = {
		.gpu_mappings = kfd->gpu_mappings,
		.cpu_mappings = mm->device_mappings.count,
		.svm_ranges = mm->svm.ranges.count,
		.events = id_count(&kfd->events->slotted) + id_count(&kfd->events->slotless),
		.queues = id_count(&kfd->queues),
		.debug_objects = count_debug_objects(kfd),
		.gem_handles = mm->gem_handles,
		.descriptors = descriptors_count_devices(),
		.gtt_bytes = mm->usage.gtt,
		.userptr_bytes = mm->usage.userptr,
	};

	for_each_device(kfd, device) {
		objects.buffers += id_count(&device->buffers);
		objects.vram_bytes += mm->usage.vram[device->gpu->index];
	}
	return objects;
}

unsigned int sim_harm_count(enum sim_harm harm)
{
	ENTER(process);

	return harm == SIM_OOPS_UNACQUIRED_GPU ? process->mm.svm.oopses
					       : process->kfd->collisions_with_svm;
}

void sim_refuse_userptrs(void)
{
	ENTER(process);

	simulator.kfd.refuses_userptrs = true;
}

static void describe(const struct buffer *buffer, struct sim_buffer *out)
{
	*out = (struct sim_buffer){
		.handle = buffer->handle,
		.address = buffer->address,
		.size = buffer->requested_size,
		.userptr = buffer->userptr,
		.gpu_id = buffer->device->id,
		.flags = buffer->flags,
		.imported = buffer->imported,
	};
	for_each_device(buffer->device->process, device)
		if (buffer_is_mapped(buffer, device))
			out->mapped_gpu_ids[out->mapped_count++] = device->id;
}

/* Describes up to @room buffers: those that hold *@address, or all. Returns how many there are. */
static size_t list_buffers(const uint64_t *address, struct sim_buffer *buffers, size_t room)
{
	ENTER(process);
	size_t count = 0;

	for_each_device(process->kfd, device) {
		for (uint32_t id = 0; id < device->buffers.end; id++) {
			const struct buffer *buffer = device->buffers.items[id];

			if (!buffer ||
			    (address && *address - buffer->address >= buffer->requested_size))
				continue;
			if (count < room)
				describe(buffer, &buffers[count]);
			count++;
		}
	}
	return count;
}

size_t sim_list_buffers(struct sim_buffer *buffers, size_t room)
{
	return list_buffers(NULL, buffers, room);
}

bool sim_find_buffer(uint64_t address, struct sim_buffer *buffer)
{
	return list_buffers(&address, buffer, buffer ? 1 : 0);
}

bool sim_gpu_state(unsigned int index, struct sim_gpu_state *state)
{
	ENTER(process);

	if (index >= process->kfd->device_count)
		return false;
	*state = process->kfd->devices[index].state;
	return true;
}

size_t sim_list_svm_ranges(struct sim_svm_range *ranges, size_t room)
{
	ENTER(process);

	for_each_svm_range(&process->mm.svm, 0, UINT64_MAX) {
		if (!room--)
			break;
		*ranges = (struct sim_svm_range){
			.address = it->range.start,
			.size = it->range.end - it->range.start,
			.flags = it->attributes.flags,
			.preferred = it->attributes.preferred,
			.prefetch = it->attributes.prefetch,
			.granularity = it->attributes.granularity,
		};
		for (unsigned int i = 0; i < process->kfd->device_count; i++)
			ranges->access[i] =
				svm_access_type(&it->attributes, process->kfd->devices[i].gpu);
		ranges++;
	}
	return process->mm.svm.ranges.count;
}

static bool transfer_as(uint32_t gpu_id, uint64_t address, void *data, size_t size,
			enum vm_access access)
{
	ENTER(process);
	const struct device *device = device_find(process->kfd, gpu_id);

	return device && device->vm && !vm_transfer(device->vm, address, data, size, access);
}

bool sim_gpu_read(uint32_t gpu_id, uint64_t address, void *data, size_t size)
{
	return transfer_as(gpu_id, address, data, size, VM_READ);
}

bool sim_gpu_write(uint32_t gpu_id, uint64_t address, const void *data, size_t size)
{
	return transfer_as(gpu_id, address, (void *)data, size, VM_WRITE);
}
