// SPDX-License-Identifier: MIT
#include "kfd/event.h"

#include "base/heap.h"
#include "base/host.h"
#include "base/lock.h"
#include "base/report.h"
#include "base/user.h"
#include "kfd/memory.h"

#define FIRST_SLOTLESS_ID 0x40000000U
#define PAGE_BYTES	  (KFD_SIGNAL_EVENT_LIMIT * sizeof(uint64_t))
#define SLOTS_UNTIL_MMAP  256
#define IDLE_SLOT	  UINT64_MAX
#define WAIT_FOREVER	  UINT32_MAX
/* The driver's array of waiters is one kmalloc: 56 bytes each, 4 MiB at most. */
#define MAX_WAITERS ((4U << 20) / 56)

struct waiter {
	struct event *event; /* NULL once that is destroyed */
	struct waitqueue *sleeper;
	struct waiter *next;
	struct waiter **link; /* what points here; NULL if it never had to wait */
	bool activated;
	bool wants_age;
};

struct event *event_find(const struct events *events, uint32_t id)
{
	return id >= FIRST_SLOTLESS_ID ? id_find(&events->slotless, id - FIRST_SLOTLESS_ID)
				       : id_find(&events->slotted, id - 1);
}

static void use_page(struct events *events, void *page, uint64_t slot_count)
{
	memset(page, 0xff, PAGE_BYTES);
	events->slots = page;
	events->slot_count = slot_count;
}

static int adopt_page(struct kfd_process *process, uint64_t handle)
{
	struct events *events = process->events;
	uint64_t size;
	void *page;
	int err = events->slots ? -EINVAL : buffer_claim_event_page(process, handle, &page, &size);

	if (!err)
		use_page(events, page, size / sizeof(uint64_t));
	return err;
}

static int claim_slot(struct kfd_process *process, struct event *event)
{
	struct events *events = process->events;

	if (!events->slots) {
		events->own_page = storage_create(&process->mm->arena, PAGE_BYTES);
		if (!events->own_page || !storage_host(events->own_page))
			return -ENOMEM;
		use_page(events, storage_host(events->own_page), SLOTS_UNTIL_MMAP);
	}
	if (id_count(&events->slotted) + 1 >= events->slot_count)
		return -ENOSPC;
	event->state.id = id_add(&events->slotted, event) + 1;
	events->slots[event->state.id] = IDLE_SLOT;
	return 0;
}

static int create_event(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_create_event_args *args = data;
	int err = args->event_page_offset ? adopt_page(process, args->event_page_offset) : 0;
	struct event *event;

	if (err)
		return err;
	args->event_page_offset = 0;
	event = heap_alloc(sizeof(*event));
	event->state = (struct sim_event){ .type = args->event_type,
					   .node_id = args->node_id,
					   .auto_reset = args->auto_reset,
					   .age = 1 };
	if (args->event_type == KFD_IOC_EVENT_SIGNAL ||
	    args->event_type == KFD_IOC_EVENT_DEBUG_EVENT) {
		err = claim_slot(process, event);
		if (err) {
			heap_free(event);
			return err;
		}
		args->event_page_offset = mmap_offset(MMAP_EVENTS, 0);
		args->event_slot_index = event->state.id;
	} else {
		event->state.id = FIRST_SLOTLESS_ID + id_add(&process->events->slotless, event);
	}
	args->event_id = args->event_trigger_data = event->state.id;
	return 0;
}

static int destroy_event(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_destroy_event_args *args = data;
	struct events *events = process->events;
	struct event *event = event_find(events, args->event_id);

	if (!event)
		return -EINVAL;
	for (struct waiter *waiter = event->waiters; waiter; waiter = waiter->next) {
		waiter->event = NULL;
		driver_wake(waiter->sleeper);
	}
	if (args->event_id >= FIRST_SLOTLESS_ID)
		id_remove(&events->slotless, args->event_id - FIRST_SLOTLESS_ID);
	else
		id_remove(&events->slotted, args->event_id - 1);
	heap_free(event);
	return 0;
}

int events_find_pages(struct events *events, uint64_t size, struct storage **storage)
{
	if (!events->slots || size > round_up(PAGE_BYTES, settings.page_size))
		return -EINVAL;
	if (!events->own_page) {
		driver_report(
			"mapping a program's own event page through /dev/kfd is not modelled");
		return -EINVAL;
	}
	events->slot_count = size / sizeof(uint64_t);
	*storage = events->own_page;
	return 0;
}

/* Raising */

static void fire(struct event *event)
{
	event->state.signaled = !event->state.auto_reset || !event->waiters;
	event->state.age++;
	for (struct waiter *waiter = event->waiters; waiter; waiter = waiter->next) {
		waiter->activated = true;
		driver_wake(waiter->sleeper);
	}
}

static struct event *signal_event_find(const struct events *events, uint32_t id)
{
	struct event *event = event_find(events, id);

	return event && event->state.type == KFD_IOC_EVENT_SIGNAL ? event : NULL;
}

int event_set(struct events *events, uint32_t id)
{
	struct event *event = signal_event_find(events, id);

	if (!event)
		return -EINVAL;
	fire(event);
	return 0;
}

static int set_event(struct kfd_process *process, void *data)
{
	return event_set(process->events, ((struct kfd_ioctl_set_event_args *)data)->event_id);
}

static int reset_event(struct kfd_process *process, void *data)
{
	const struct kfd_ioctl_reset_event_args *args = data;
	struct event *event = signal_event_find(process->events, args->event_id);

	if (!event)
		return -EINVAL;
	event->state.signaled = false;
	return 0;
}

static bool fire_if_written(struct events *events, uint32_t id)
{
	struct event *event = id < KFD_SIGNAL_EVENT_LIMIT ? event_find(events, id) : NULL;

	if (!event || events->slots[id] == IDLE_SLOT)
		return false;
	events->slots[id] = IDLE_SLOT;
	fire(event);
	return true;
}

void event_interrupt(struct events *events, uint32_t id)
{
	if (fire_if_written(events, id))
		return;
	for (id = 1; id <= events->slotted.end; id++)
		fire_if_written(events, id);
}

static void fire_all(struct events *events, uint32_t type, const struct kfd_event_data *details)
{
	for (uint32_t i = 0; i < events->slotless.end; i++) {
		struct event *event = id_find(&events->slotless, i);

		if (event && event->state.type == type) {
			event->details = *details;
			fire(event);
		}
	}
}

void event_signal_memory_fault(struct events *events,
			       const struct kfd_hsa_memory_exception_data *fault)
{
	fire_all(events, KFD_IOC_EVENT_MEMORY,
		 &(struct kfd_event_data){ .memory_exception_data = *fault });
}

void event_signal_reset(struct events *events, uint32_t gpu_id, uint32_t cause)
{
	const struct kfd_event_data reset = {
		.hw_exception_data = { .reset_cause = cause, .memory_lost = 1, .gpu_id = gpu_id },
	};
	const struct kfd_hsa_memory_exception_data corruption = {
		.failure.imprecise = 1,
		.gpu_id = gpu_id,
		.ErrorType = KFD_MEM_ERR_SRAM_ECC,
	};

	fire_all(events, KFD_IOC_EVENT_HW_EXCEPTION, &reset);
	if (cause == KFD_HW_EXCEPTION_ECC)
		event_signal_memory_fault(events, &corruption);
}

/* Waiting */

/* Not on the stack, which a signal handler may abandon while events still point here. */
struct wait {
	struct kfd_ioctl_wait_events_args *args;
	struct waitqueue sleeper;
	struct waiter waiters[];
};

static int waiter_start(struct kfd_process *process, struct waiter *waiter,
			const struct kfd_event_data *request)
{
	struct event *event = event_find(process->events, request->event_id);
	uint64_t last_age = request->signal_event_data.last_event_age;

	if (!event)
		return -EINVAL;
	waiter->event = event;
	waiter->wants_age = process->driver->release >= LINUX_6_12 && last_age &&
			    event->state.type == KFD_IOC_EVENT_SIGNAL;
	waiter->activated =
		event->state.signaled || (waiter->wants_age && last_age != event->state.age);
	if (event->state.auto_reset)
		event->state.signaled = false;
	if (waiter->activated)
		return 0;

	waiter->link = &event->waiters;
	waiter->next = event->waiters;
	if (waiter->next)
		waiter->next->link = &waiter->next;
	event->waiters = waiter;
	event->state.waiters++;
	return 0;
}

static void waiter_end(struct waiter *waiter, bool interrupted)
{
	if (!waiter->event)
		return;
	if (waiter->link) {
		*waiter->link = waiter->next;
		if (waiter->next)
			waiter->next->link = waiter->link;
		waiter->event->state.waiters--;
	}
	if (interrupted && waiter->activated && waiter->event->state.auto_reset)
		fire(waiter->event);
}

static int wait_start(struct kfd_process *process, struct wait *wait)
{
	size_t size = wait->args->num_events * sizeof(struct kfd_event_data);
	struct kfd_event_data *requests = heap_alloc(size);
	int err = copy_from_user(requests, wait->args->events_ptr, size);

	for (uint32_t i = 0; !err && i < wait->args->num_events; i++) {
		wait->waiters[i].sleeper = &wait->sleeper;
		err = waiter_start(process, &wait->waiters[i], &requests[i]);
	}
	heap_free(requests);
	return err;
}

/* 0 if the wait is satisfied, -ETIMEDOUT if not yet, -EIO if one of its events is gone. */
static int wait_test(const struct wait *wait)
{
	bool all = true;

	for (uint32_t i = 0; i < wait->args->num_events; i++) {
		if (!wait->waiters[i].event)
			return -EIO;
		if (wait->waiters[i].activated && !wait->args->wait_for_all)
			return 0;
		all &= wait->waiters[i].activated;
	}
	return all ? 0 : -ETIMEDOUT;
}

static int wait_sleep(struct wait *wait)
{
	uint32_t *timeout = &wait->args->timeout;
	uint64_t deadline = NO_DEADLINE, now;
	int state = wait_test(wait), err = 0;

	if (state != -ETIMEDOUT || !*timeout)
		return state;
	if (*timeout != WAIT_FOREVER)
		deadline = driver_now() + (*timeout > INT32_MAX ? INT32_MAX : *timeout) * NS_PER_MS;
	while (state == -ETIMEDOUT && !err) {
		err = driver_wait(&wait->sleeper, deadline);
		state = wait_test(wait);
	}
	if (err != -EINTR)
		return state;
	now = driver_now();
	if (deadline != NO_DEADLINE)
		*timeout = now < deadline ? (deadline - now) / NS_PER_MS : 0;
	return -EINTR;
}

static int waiter_report(const struct waiter *waiter, uint64_t to)
{
	const struct event *event = waiter->event;

	if (!event)
		return -EINVAL;
	if (!waiter->activated)
		return 0;
	if (event->state.type == KFD_IOC_EVENT_MEMORY)
		return copy_to_user(to, &event->details,
				    sizeof(event->details.memory_exception_data));
	if (event->state.type == KFD_IOC_EVENT_HW_EXCEPTION)
		return copy_to_user(to, &event->details, sizeof(event->details.hw_exception_data));
	return waiter->wants_age ? copy_to_user(to, &event->state.age, sizeof(uint64_t)) : 0;
}

static int wait_events(struct kfd_process *process, void *data)
{
	struct kfd_ioctl_wait_events_args *args = data;
	struct wait *wait;
	int err;

	args->wait_result = KFD_IOC_WAIT_RESULT_FAIL;
	if (args->num_events >
	    (process->driver->release >= LINUX_7_2 ? KFD_SIGNAL_EVENT_LIMIT : MAX_WAITERS))
		return -ENOMEM;
	wait = heap_alloc(sizeof(*wait) + args->num_events * sizeof(struct waiter));
	wait->args = args;
	err = wait_start(process, wait);
	if (!err)
		err = wait_sleep(wait);
	for (uint32_t i = 0; !err && i < args->num_events; i++)
		err = waiter_report(&wait->waiters[i],
				    args->events_ptr + i * sizeof(struct kfd_event_data));
	for (uint32_t i = 0; i < args->num_events; i++)
		waiter_end(&wait->waiters[i], err == -EINTR);
	heap_free(wait);

	if (err && err != -ETIMEDOUT)
		return err;
	args->wait_result = err ? KFD_IOC_WAIT_RESULT_TIMEOUT : KFD_IOC_WAIT_RESULT_COMPLETE;
	return 0;
}

const struct kfd_ioctl event_ioctls[] = {
	IOCTL(CREATE_EVENT, create_event), IOCTL(DESTROY_EVENT, destroy_event),
	IOCTL(SET_EVENT, set_event),	   IOCTL(RESET_EVENT, reset_event),
	IOCTL(WAIT_EVENTS, wait_events),   { 0 },
};
