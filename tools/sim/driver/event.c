// SPDX-License-Identifier: MIT
/* Events, their page of slots, and waiting for them. */
#include "driver/event.h"

#include <stdlib.h>
#include <string.h>

#include "control_queue.h"
#include "driver/id_table.h"
#include "driver/storage.h"
#include "driver/vm.h"

#define FIRST_SLOTLESS_ID 0x40000000U
#define PAGE_BYTES	  (KFD_SIGNAL_EVENT_LIMIT * sizeof(uint64_t))
#define SLOTS_UNTIL_MMAP  256
#define IDLE_SLOT	  UINT64_MAX
#define WAIT_FOREVER	  UINT32_MAX
#define NS_PER_MS	  1000000ULL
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

struct event {
	struct sim_event state;
	struct waiter *waiters;
	struct kfd_event_data details;
};

static struct events {
	struct id_table slotted; /* from id 1 */
	struct id_table slotless;
	_Atomic uint64_t *slots;
	uint64_t slot_count;
	struct storage *own_page; /* unless the program supplied a buffer */
} events;

static struct event *event_find(uint32_t id)
{
	return id >= FIRST_SLOTLESS_ID ? id_find(&events.slotless, id - FIRST_SLOTLESS_ID)
				       : id_find(&events.slotted, id - 1);
}

static void use_page(void *page, uint64_t slot_count)
{
	memset(page, 0xff, PAGE_BYTES);
	events.slots = page;
	events.slot_count = slot_count;
}

static int adopt_page(uint64_t handle)
{
	uint64_t size;
	void *page;
	int err = events.slots ? -EINVAL : buffer_claim_event_page(handle, &page, &size);

	if (!err)
		use_page(page, size / sizeof(uint64_t));
	return err;
}

static int claim_slot(struct event *event)
{
	if (!events.slots) {
		events.own_page = storage_create(round_up(PAGE_BYTES, settings.page_size));
		use_page(storage_host(events.own_page), SLOTS_UNTIL_MMAP);
	}
	if (id_count(&events.slotted) + 1 >= events.slot_count)
		return -ENOSPC;
	event->state.id = id_add(&events.slotted, event) + 1;
	events.slots[event->state.id] = IDLE_SLOT;
	return 0;
}

static int create_event(void *data)
{
	struct kfd_ioctl_create_event_args *args = data;
	int err = args->event_page_offset ? adopt_page(args->event_page_offset) : 0;
	struct event *event;

	if (err)
		return err;
	args->event_page_offset = 0;
	event = driver_alloc(sizeof(*event));
	event->state = (struct sim_event){ .type = args->event_type,
					   .node_id = args->node_id,
					   .auto_reset = args->auto_reset,
					   .age = 1 };
	if (args->event_type == KFD_IOC_EVENT_SIGNAL ||
	    args->event_type == KFD_IOC_EVENT_DEBUG_EVENT) {
		err = claim_slot(event);
		if (err) {
			free(event);
			return err;
		}
		args->event_page_offset = mmap_offset(MMAP_EVENTS, 0);
		args->event_slot_index = event->state.id;
	} else {
		event->state.id = FIRST_SLOTLESS_ID + id_add(&events.slotless, event);
	}
	args->event_id = args->event_trigger_data = event->state.id;
	return 0;
}

static int destroy_event(void *data)
{
	const struct kfd_ioctl_destroy_event_args *args = data;
	struct event *event = event_find(args->event_id);

	if (!event)
		return -EINVAL;
	for (struct waiter *waiter = event->waiters; waiter; waiter = waiter->next) {
		waiter->event = NULL;
		driver_wake(waiter->sleeper);
	}
	if (args->event_id >= FIRST_SLOTLESS_ID)
		id_remove(&events.slotless, args->event_id - FIRST_SLOTLESS_ID);
	else
		id_remove(&events.slotted, args->event_id - 1);
	free(event);
	return 0;
}

static int mmap_events(uint64_t size, struct storage **storage)
{
	if (!events.slots || size > round_up(PAGE_BYTES, settings.page_size))
		return -EINVAL;
	if (!events.own_page) {
		driver_report(
			"mapping a program's own event page through /dev/kfd is not modelled");
		return -EINVAL;
	}
	events.slot_count = size / sizeof(uint64_t);
	*storage = events.own_page;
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

static struct event *signal_event_find(uint32_t id)
{
	struct event *event = event_find(id);

	return event && event->state.type == KFD_IOC_EVENT_SIGNAL ? event : NULL;
}

int event_set(uint32_t id)
{
	struct event *event = signal_event_find(id);

	if (!event)
		return -EINVAL;
	fire(event);
	return 0;
}

static int set_event(void *data)
{
	return event_set(((struct kfd_ioctl_set_event_args *)data)->event_id);
}

static int reset_event(void *data)
{
	const struct kfd_ioctl_reset_event_args *args = data;
	struct event *event = signal_event_find(args->event_id);

	if (!event)
		return -EINVAL;
	event->state.signaled = false;
	return 0;
}

static bool fire_if_written(uint32_t id)
{
	struct event *event = id < KFD_SIGNAL_EVENT_LIMIT ? event_find(id) : NULL;

	if (!event || events.slots[id] == IDLE_SLOT)
		return false;
	events.slots[id] = IDLE_SLOT;
	fire(event);
	return true;
}

void event_interrupt(uint32_t id)
{
	if (fire_if_written(id))
		return;
	for (id = 1; id <= events.slotted.end; id++)
		fire_if_written(id);
}

static void fire_all(uint32_t type, const struct kfd_event_data *details)
{
	for (uint32_t i = 0; i < events.slotless.end; i++) {
		struct event *event = id_find(&events.slotless, i);

		if (event && event->state.type == type) {
			event->details = *details;
			fire(event);
		}
	}
}

void event_signal_memory_fault(const struct kfd_hsa_memory_exception_data *fault)
{
	fire_all(KFD_IOC_EVENT_MEMORY, &(struct kfd_event_data){ .memory_exception_data = *fault });
}

void event_signal_reset(uint32_t gpu_id, uint32_t cause)
{
	const struct kfd_event_data reset = {
		.hw_exception_data = { .reset_cause = cause, .memory_lost = 1, .gpu_id = gpu_id },
	};
	const struct kfd_hsa_memory_exception_data corruption = {
		.failure.imprecise = 1,
		.gpu_id = gpu_id,
		.ErrorType = KFD_MEM_ERR_SRAM_ECC,
	};

	fire_all(KFD_IOC_EVENT_HW_EXCEPTION, &reset);
	if (cause == KFD_HW_EXCEPTION_ECC)
		event_signal_memory_fault(&corruption);
}

/* Waiting */

struct wait {
	struct kfd_ioctl_wait_events_args *args;
	struct waiter *waiters;
	struct waitqueue sleeper;
};

static int waiter_start(struct waiter *waiter, const struct kfd_event_data *request)
{
	struct event *event = event_find(request->event_id);
	uint64_t last_age = request->signal_event_data.last_event_age;

	if (!event)
		return -EINVAL;
	waiter->event = event;
	waiter->wants_age = settings.version != DRIVER_1_11 && last_age &&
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

static int wait_start(struct wait *wait)
{
	size_t size = wait->args->num_events * sizeof(struct kfd_event_data);
	struct kfd_event_data *requests = driver_alloc(size + 1);
	int err = size ? copy_from_user(requests, wait->args->events_ptr, size) : 0;

	for (uint32_t i = 0; !err && i < wait->args->num_events; i++) {
		wait->waiters[i].sleeper = &wait->sleeper;
		err = waiter_start(&wait->waiters[i], &requests[i]);
	}
	free(requests);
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

static int wait_events(void *data)
{
	struct kfd_ioctl_wait_events_args *args = data;
	struct wait wait = { .args = args };
	int err;

	args->wait_result = KFD_IOC_WAIT_RESULT_FAIL;
	if (args->num_events >
	    (settings.version == DRIVER_1_23 ? KFD_SIGNAL_EVENT_LIMIT : MAX_WAITERS))
		return -ENOMEM;
	wait.waiters = driver_alloc((args->num_events + 1) * sizeof(struct waiter));
	err = wait_start(&wait);
	if (!err)
		err = wait_sleep(&wait);
	for (uint32_t i = 0; !err && i < args->num_events; i++)
		err = waiter_report(&wait.waiters[i],
				    args->events_ptr + i * sizeof(struct kfd_event_data));
	for (uint32_t i = 0; i < args->num_events; i++)
		waiter_end(&wait.waiters[i], err == -EINTR);
	free(wait.waiters);

	if (err && err != -ETIMEDOUT)
		return err;
	args->wait_result = err ? KFD_IOC_WAIT_RESULT_TIMEOUT : KFD_IOC_WAIT_RESULT_COMPLETE;
	return 0;
}

/* The group */

static void table_free(struct id_table *table)
{
	for (uint32_t i = 0; i < table->end; i++)
		free(id_find(table, i));
	id_table_free(table);
}

static void forget_parent(void)
{
	table_free(&events.slotted);
	table_free(&events.slotless);
	events = (struct events){ 0 };
}

static void count(struct sim_objects *objects)
{
	objects->events += id_count(&events.slotted) + id_count(&events.slotless);
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(CREATE_EVENT, create_event, DRIVER_1_11),
	IOCTL(DESTROY_EVENT, destroy_event, DRIVER_1_11),
	IOCTL(SET_EVENT, set_event, DRIVER_1_11),
	IOCTL(RESET_EVENT, reset_event, DRIVER_1_11),
	IOCTL(WAIT_EVENTS, wait_events, DRIVER_1_11),
};

DRIVER_GROUP(event, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls),
	     .forget_parent = forget_parent, .count = count, .mmap_events = mmap_events);

/* Steering */

static size_t table_list(const struct id_table *table, struct sim_event *list, size_t room,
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
	size_t found;

	driver_lock();
	found = table_list(&events.slotted, list, room, 0);
	found = table_list(&events.slotless, list, room, found);
	driver_unlock();
	return found;
}

bool sim_find_event(uint32_t event_id, struct sim_event *state)
{
	const struct event *event;

	driver_lock();
	event = event_find(event_id);
	if (event)
		*state = event->state;
	driver_unlock();
	return event;
}

uint64_t sim_event_page_handle(void)
{
	uint64_t handle;

	driver_lock();
	handle = process.event_page_handle;
	driver_unlock();
	return handle;
}

void sim_raise_interrupt(uint32_t event_id)
{
	driver_lock();
	event_interrupt(event_id);
	driver_unlock();
}

void sim_raise_memory_fault(const struct kfd_hsa_memory_exception_data *fault)
{
	driver_lock();
	event_signal_memory_fault(fault);
	driver_unlock();
}
