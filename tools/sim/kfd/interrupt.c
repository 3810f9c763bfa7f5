// SPDX-License-Identifier: MIT
#include "kfd/interrupt.h"

#include "kfd/debug.h"
#include "kfd/event.h"
#include "kfd/pc_sampling.h"
#include "kfd/smi.h"

static struct kfd_process *process_of(const struct hw_queue *queue)
{
	return ((struct device *)queue->context)->process;
}

/* Another process may resume a suspended queue, so the engines poll. */
static bool is_active(const struct hw_queue *queue)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->state.args;
	const struct device *device = queue->context;

	return args->ring_base_address && args->queue_percentage & 0xff && !device->evicted &&
	       !debuggee_of(device->process)->queues[args->queue_id].suspended;
}

static void interrupt(const struct hw_queue *queue, uint32_t event_id)
{
	event_interrupt(process_of(queue)->events, event_id);
}

static bool exception(const struct hw_queue *queue, uint64_t exceptions)
{
	return debug_queue_exception(process_of(queue), queue->state.args.queue_id, exceptions);
}

static void fault(const struct hw_queue *queue, const struct kfd_hsa_memory_exception_data *details)
{
	struct device *device = queue->context;

	smi_report_vm_fault(device);
	if (debug_memory_fault(device, details))
		return;
	device->evicted = true;
	event_signal_memory_fault(device->process->events, details);
}

static void hang(const struct hw_queue *queue)
{
	event_signal_reset(process_of(queue)->events, queue->gpu->id, KFD_HW_EXCEPTION_GPU_HANG);
}

static struct isa_debug wave_settings(const struct hw_queue *queue)
{
	return debug_wave_settings(queue->context);
}

static bool sample_is_due(const struct hw_queue *queue)
{
	return pc_sampling_is_due(queue->context);
}

const struct hw_queue_ops interrupt_ops = {
	.is_active = is_active,
	.interrupt = interrupt,
	.exception = exception,
	.fault = fault,
	.hang = hang,
	.wave_settings = wave_settings,
	.sample_is_due = sample_is_due,
};
