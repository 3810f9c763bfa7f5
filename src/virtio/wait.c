// SPDX-License-Identifier: MIT
/* Waits, with the driver's rules. No interrupt reaches a guest, so they poll the mailboxes. */
#include "virtio/api.h"

#include <time.h>

#include "util/cancel.h"
#include "virtio/event.h"

#define NS_PER_SECOND (1000 * NS_PER_MS)

/* A nap is this fraction of the time waited so far, which bounds the delay that it adds. */
#define WAITED_PER_NAP	8
#define SHORTEST_NAP_NS 10000
#define LONGEST_NAP_NS	NS_PER_MS

/* How often a long wait makes sure that there is still a host whose GPUs could end it. */
#define PING_INTERVAL_NS NS_PER_SECOND

struct wait {
	struct guest_events *events;
	HsaEvent **handles;
	uint64_t *ages; /* may be NULL */
	uint32_t count;
	bool for_all;
	uint64_t began_at; /* the guest's count of signals */
};

static HSAKMT_STATUS begin(struct wait *wait)
{
	for (uint32_t i = 0; i < wait->count; i++) {
		struct event_state *event = event_find(wait->events, wait->handles[i]);

		if (!event)
			return HSAKMT_STATUS_INVALID_HANDLE;
		if (!event->mailbox)
			return HSAKMT_STATUS_NOT_SUPPORTED;
	}
	wait->began_at = wait->events->signal_count;
	return HSAKMT_STATUS_SUCCESS;
}

static bool has_age(const struct wait *wait, uint32_t index)
{
	return wait->ages && wait->ages[index];
}

/* A signal counts for every thread that was waiting, even if another has reset the event since. */
static bool has_fired(const struct wait *wait, uint32_t index, const struct event_state *event)
{
	return event->signalled || event->signalled_at > wait->began_at ||
	       (has_age(wait, index) && wait->ages[index] != event->age);
}

static void consume(const struct wait *wait)
{
	for (uint32_t i = 0; i < wait->count; i++) {
		struct event_state *event = event_find(wait->events, wait->handles[i]);

		if (has_age(wait, i))
			wait->ages[i] = event->age;
		event->signalled &= event->manual_reset;
	}
}

static HSAKMT_STATUS look(const struct wait *wait)
{
	uint32_t fired = 0;

	for (uint32_t i = 0; i < wait->count; i++) {
		struct event_state *event = event_find(wait->events, wait->handles[i]);

		/* It was destroyed meanwhile, and its handle may even name a new one. */
		if (!event || event->created_at > wait->began_at)
			return HSAKMT_STATUS_ERROR;
		event_collect(wait->events, event);
		fired += has_fired(wait, i, event);
	}
	if (wait->for_all ? fired < wait->count : !fired)
		return HSAKMT_STATUS_WAIT_TIMEOUT;
	consume(wait);
	return HSAKMT_STATUS_SUCCESS;
}

static void nap(struct guest_events *events, uint64_t until)
{
	struct timespec end = { .tv_sec = until / NS_PER_SECOND, .tv_nsec = until % NS_PER_SECOND };
	NO_CANCELLATION;

	pthread_cond_timedwait(&events->changed, &events->lock, &end);
}

static void ping(struct guest_events *events)
{
	struct wire_request nothing = { .command = WIRE_NOTHING, .size = sizeof(nothing) };
	struct guest *guest;

	pthread_mutex_unlock(&events->lock);
	guest = guest_lock();
	if (guest)
		guest_unlock(transport_exchange(&guest->transport,
						&(struct message){ .request = &nothing }, 1));
	pthread_mutex_lock(&events->lock);
}

static HSAKMT_STATUS watch(struct guest *guest, const struct wait *wait, uint32_t milliseconds)
{
	uint64_t start = clock_now_ns(), pinged = start;
	uint64_t deadline = milliseconds == HSA_EVENTTIMEOUT_INFINITE
				    ? UINT64_MAX
				    : start + milliseconds * NS_PER_MS;

	for (uint64_t now = start;; now = clock_now_ns()) {
		uint64_t length = (now - start) / WAITED_PER_NAP + SHORTEST_NAP_NS;
		HSAKMT_STATUS status = look(wait);

		if (status != HSAKMT_STATUS_WAIT_TIMEOUT)
			return status;
		if (guest->transport.host_is_lost)
			return HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR;
		if (now >= deadline)
			return status;

		if (now - pinged < PING_INTERVAL_NS) {
			nap(wait->events, MIN(now + MIN(length, LONGEST_NAP_NS), deadline));
		} else {
			ping(wait->events);
			pinged = now;
		}
	}
}

static HSAKMT_STATUS wait_for(HsaEvent *handles[], uint32_t count, bool for_all,
			      uint32_t milliseconds, uint64_t *ages)
{
	struct guest *guest = guest_get();
	struct wait wait = { .handles = handles, .ages = ages, .count = count, .for_all = for_all };
	HSAKMT_STATUS status = guest ? check_wait(handles, count) : STATUS_NOT_OPEN;

	if (status)
		return status;
	wait.events = &guest->events;

	pthread_mutex_lock(&wait.events->lock);
	status = begin(&wait);
	if (!status)
		status = watch(guest, &wait, milliseconds);
	pthread_mutex_unlock(&wait.events->lock);
	return status;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnEvent(HsaEvent *Event, HSAuint32 Milliseconds)
{
	return reply(wait_for(&Event, 1, true, Milliseconds, NULL));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnEvent_Ext(HsaEvent *Event, HSAuint32 Milliseconds,
					       uint64_t *event_age)
{
	return reply(wait_for(&Event, 1, true, Milliseconds, event_age));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnMultipleEvents(HsaEvent *Events[], HSAuint32 NumEvents,
						    bool WaitOnAll, HSAuint32 Milliseconds)
{
	return reply(wait_for(Events, NumEvents, WaitOnAll, Milliseconds, NULL));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtWaitOnMultipleEvents_Ext(HsaEvent *Events[], HSAuint32 NumEvents,
							bool WaitOnAll, HSAuint32 Milliseconds,
							uint64_t *event_age)
{
	return reply(wait_for(Events, NumEvents, WaitOnAll, Milliseconds, event_age));
}
