// SPDX-License-Identifier: MIT
#include "kfd/event.h"

#include <errno.h>

int kfd_event_create(uint32_t type, uint32_t node_id, bool auto_reset, uint64_t page,
		     struct kfd_event *event)
{
	struct kfd_ioctl_create_event_args args = {
		.event_type = type,
		.node_id = node_id,
		.auto_reset = auto_reset,
		.event_page_offset = page,
	};
	int err = kfd_ioctl(AMDKFD_IOC_CREATE_EVENT, &args);

	event->id = args.event_id;
	event->trigger = args.event_trigger_data;
	event->slot = args.event_slot_index;
	event->page_offset = args.event_page_offset;
	return err;
}

int kfd_event_destroy(uint32_t id)
{
	struct kfd_ioctl_destroy_event_args args = { .event_id = id };

	return kfd_ioctl(AMDKFD_IOC_DESTROY_EVENT, &args);
}

int kfd_event_set(uint32_t id)
{
	struct kfd_ioctl_set_event_args args = { .event_id = id };

	return kfd_ioctl(AMDKFD_IOC_SET_EVENT, &args);
}

int kfd_event_reset(uint32_t id)
{
	struct kfd_ioctl_reset_event_args args = { .event_id = id };

	return kfd_ioctl(AMDKFD_IOC_RESET_EVENT, &args);
}

int kfd_event_wait(struct kfd_event_data *events, uint32_t count, bool for_all,
		   uint32_t milliseconds)
{
	/* An interrupted wait leaves the remaining time here, for the retry. */
	struct kfd_ioctl_wait_events_args args = {
		.events_ptr = (uintptr_t)events,
		.num_events = count,
		.wait_for_all = for_all,
		.timeout = milliseconds,
	};
	int err = kfd_ioctl(AMDKFD_IOC_WAIT_EVENTS, &args);

	return !err && args.wait_result == KFD_IOC_WAIT_RESULT_TIMEOUT ? -ETIMEDOUT : err;
}
