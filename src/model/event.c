// SPDX-License-Identifier: MIT
/* A model's events, which follow the driver's rules. Only signal events ever fire. */
#include <stdlib.h>
#include <time.h>

#include "model/model.h"

#define FOREVER UINT32_MAX

/* What a wait knows of one of its events. */
struct watch {
	struct model_event *event;
	uint64_t serial;
	uint64_t age; /* when the wait began */
	bool fired;
};

void model_events_init(struct model_events *events)
{
	pthread_condattr_t attributes;

	pthread_mutex_init(&events->lock, NULL);
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&events->changed, &attributes);
	pthread_condattr_destroy(&attributes);
}

static struct model_event *find(struct model_events *events, uint32_t id)
{
	return id < ARRAY_SIZE(events->by_id) && events->by_id[id].serial ? &events->by_id[id]
									  : NULL;
}

int model_create_event(struct model *model, void *data)
{
	struct kfd_ioctl_create_event_args *args = data;
	struct model_events *events = &model->events;
	bool has_mailbox = args->event_type == KFD_IOC_EVENT_SIGNAL ||
			   args->event_type == KFD_IOC_EVENT_DEBUG_EVENT;
	uint32_t id = has_mailbox ? 1 : KFD_SIGNAL_EVENT_LIMIT;
	uint32_t end = has_mailbox ? KFD_SIGNAL_EVENT_LIMIT : ARRAY_SIZE(events->by_id);

	pthread_mutex_lock(&events->lock);
	while (id < end && find(events, id))
		id++;
	if (id < end)
		events->by_id[id] = (struct model_event){
			.serial = ++events->last_serial,
			.age = 1,
			.type = args->event_type,
			.auto_reset = args->auto_reset,
		};
	pthread_mutex_unlock(&events->lock);

	args->event_id = args->event_trigger_data = args->event_slot_index = id;
	args->event_page_offset = has_mailbox ? events->page_offset : 0;
	return id < end ? 0 : -ENOSPC;
}

static int change(struct model_events *events, uint32_t id, void (*apply)(struct model_event *))
{
	struct model_event *event;

	pthread_mutex_lock(&events->lock);
	event = find(events, id);
	if (event) {
		apply(event);
		pthread_cond_broadcast(&events->changed);
	}
	pthread_mutex_unlock(&events->lock);
	return event ? 0 : -EINVAL;
}

static void destroy(struct model_event *event)
{
	event->serial = 0;
}

static void set(struct model_event *event)
{
	event->signalled = !event->auto_reset || !event->waiters;
	event->age++;
}

static void reset(struct model_event *event)
{
	event->signalled = false;
}

void model_raise_event(void *events, unsigned int id)
{
	if (id < KFD_SIGNAL_EVENT_LIMIT)
		change(events, id, set);
}

int model_destroy_event(struct model *model, void *args)
{
	return change(&model->events, ((struct kfd_ioctl_destroy_event_args *)args)->event_id,
		      destroy);
}

int model_set_event(struct model *model, void *args)
{
	return change(&model->events, ((struct kfd_ioctl_set_event_args *)args)->event_id, set);
}

int model_reset_event(struct model *model, void *args)
{
	return change(&model->events, ((struct kfd_ioctl_reset_event_args *)args)->event_id, reset);
}

static uint64_t *age_asked(struct kfd_event_data *data, const struct model_event *event)
{
	uint64_t *age = (uint64_t *)&data->signal_event_data.last_event_age;

	return event->type == KFD_IOC_EVENT_SIGNAL && *age ? age : NULL;
}

static void start_watching(struct watch *watch, struct model_event *event,
			   struct kfd_event_data *data)
{
	const uint64_t *age = age_asked(data, event);

	*watch = (struct watch){ event, event->serial, event->age,
				 event->signalled || (age && *age != event->age) };
	event->signalled = event->signalled && !event->auto_reset;
	event->waiters += !watch->fired;
}

static bool has_fired(const struct watch *watch)
{
	return watch->fired || watch->event->age != watch->age;
}

/* 0 once the wait is complete, -EAGAIN until then, -EIO if an event was destroyed. */
static int check(const struct watch *watches, uint32_t count, bool for_all)
{
	uint32_t fired = 0;

	for (uint32_t i = 0; i < count; i++) {
		if (watches[i].event->serial != watches[i].serial)
			return -EIO;
		fired += has_fired(&watches[i]);
	}
	return fired == count || (fired && !for_all) ? 0 : -EAGAIN;
}

static void stop_watching(const struct watch *watch, struct kfd_event_data *data, bool complete)
{
	struct model_event *event = watch->event;
	uint64_t *age = age_asked(data, event);

	if (event->serial != watch->serial)
		return;
	event->waiters -= !watch->fired;
	if (complete && age && has_fired(watch))
		*age = event->age;
}

static int sleep_until_complete(struct model_events *events, const struct watch *watches,
				const struct kfd_ioctl_wait_events_args *args)
{
	struct timespec deadline;
	uint64_t nanoseconds;
	bool expired = false;
	int err;

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	nanoseconds = deadline.tv_nsec + args->timeout * 1000000ULL;
	deadline.tv_sec += nanoseconds / NANOSECONDS;
	deadline.tv_nsec = nanoseconds % NANOSECONDS;

	while ((err = check(watches, args->num_events, args->wait_for_all)) == -EAGAIN &&
	       !expired) {
		if (args->timeout == FOREVER)
			pthread_cond_wait(&events->changed, &events->lock);
		else
			expired =
				pthread_cond_timedwait(&events->changed, &events->lock, &deadline);
	}
	return err;
}

static int wait_locked(struct model_events *events, struct kfd_ioctl_wait_events_args *args,
		       struct watch *watches)
{
	struct kfd_event_data *list = (void *)args->events_ptr;
	uint32_t count = args->num_events;
	int err;

	for (uint32_t i = 0; i < count; i++)
		if (!find(events, list[i].event_id))
			return -EINVAL;

	for (uint32_t i = 0; i < count; i++)
		start_watching(&watches[i], &events->by_id[list[i].event_id], &list[i]);
	err = sleep_until_complete(events, watches, args);
	for (uint32_t i = 0; i < count; i++)
		stop_watching(&watches[i], &list[i], !err);

	args->wait_result = err ? KFD_IOC_WAIT_RESULT_TIMEOUT : KFD_IOC_WAIT_RESULT_COMPLETE;
	return err == -EAGAIN ? 0 : err;
}

int model_wait(struct model *model, void *data)
{
	struct kfd_ioctl_wait_events_args *args = data;
	struct watch *watches = calloc(MAX(args->num_events, 1), sizeof(*watches));
	int err;

	if (!watches)
		return -ENOMEM;
	pthread_mutex_lock(&model->events.lock);
	err = wait_locked(&model->events, args, watches);
	pthread_mutex_unlock(&model->events.lock);
	free(watches);
	return err;
}
