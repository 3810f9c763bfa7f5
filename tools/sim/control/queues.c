// SPDX-License-Identifier: MIT
/* The functions of control_queue.h. */
#include "control/process.h"
#include "kfd/event.h"
#include "kfd/queue.h"

bool sim_find_queue(uint32_t queue_id, struct sim_queue *state)
{
	ENTER(process);
	const struct queue *queue = id_find(&process->kfd->queues, queue_id);

	if (queue) {
		*state = queue->hw.state;
		state->doorbell = queue_doorbell(&queue->hw);
		state->active = queue->hw.ops->is_active(&queue->hw);
	}
	return queue;
}

size_t sim_list_queues(struct sim_queue *list, size_t room)
{
	ENTER(process);
	struct sim_queue spare;
	size_t found = 0;

	for (uint32_t id = 0; id < process->kfd->queues.end; id++)
		found += sim_find_queue(id, found < room ? &list[found] : &spare);
	return found;
}

bool sim_queue_sizes(uint32_t gpu_id, struct sim_queue_sizes *sizes)
{
	ENTER(process);
	const struct device *device = device_find(process->kfd, gpu_id);

	if (device)
		*sizes = queue_sizes(device->gpu);
	return device;
}

bool sim_set_wave_state(uint32_t queue_id, uint32_t control_stack_used, uint32_t save_area_used)
{
	ENTER(process);
	struct queue *queue = id_find(&process->kfd->queues, queue_id);

	if (queue) {
		queue->control_stack_used = control_stack_used;
		queue->save_area_used = save_area_used;
	}
	return queue;
}

bool sim_hang_queue(uint32_t queue_id, int error)
{
	ENTER(process);
	struct queue *queue = id_find(&process->kfd->queues, queue_id);

	if (queue)
		queue->destroy_error = error;
	return queue;
}

static size_t list_events(const struct id_table *table, struct sim_event *list, size_t room,
			  size_t found)
{
	for (uint32_t i = 0; i < table->end; i++) {
		const struct event *event = id_find(table, i);

		if (event && found++ < room)
			list[found - 1] = event->state;
	}
	return found;
}

size_t sim_list_events(struct sim_event *list, size_t room)
{
	ENTER(process);
	const struct events *events = process->kfd->events;

	return list_events(&events->slotless, list, room,
			   list_events(&events->slotted, list, room, 0));
}

bool sim_find_event(uint32_t event_id, struct sim_event *state)
{
	ENTER(process);
	const struct event *event = event_find(process->kfd->events, event_id);

	if (event)
		*state = event->state;
	return event;
}

uint64_t sim_event_page_handle(void)
{
	ENTER(process);

	return process->kfd->event_page_handle;
}

void sim_raise_interrupt(uint32_t event_id)
{
	ENTER(process);

	event_interrupt(process->kfd->events, event_id);
}

void sim_raise_memory_fault(const struct kfd_hsa_memory_exception_data *fault)
{
	ENTER(process);

	event_signal_memory_fault(process->kfd->events, fault);
}

void sim_raise_reset(uint32_t gpu_id, uint32_t cause)
{
	ENTER(process);
	struct device *device = device_find(process->kfd, gpu_id);

	if (device)
		device->evicted = true;
	event_signal_reset(process->kfd->events, gpu_id, cause);
}
