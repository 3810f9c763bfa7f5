// SPDX-License-Identifier: MIT
/*
 * The protocol has no waits, so the guest keeps the state of its events itself. A GPU signals an
 * event by writing to its mailbox. The host's mailbox is out of the guest's sight, and the host's
 * driver empties it at once, so each event gets one in a buffer of the guest's instead.
 */
#pragma once

#include "virtio/buffer.h"

/* A GPU writes an event's id, which is never this. */
#define MAILBOX_EMPTY UINT64_MAX

struct event_state {
	/* Under the guest's lock: */
	uint64_t host_handle;
	struct blob blob;

	/* Under the events' lock: */
	uint64_t *mailbox; /* NULL if only the host's driver can signal it */
	bool manual_reset, signalled;
	uint64_t age;
	uint64_t created_at, signalled_at; /* as the guest's count of signals was just after */
};

/* Returns the buffer to allocate, and to give to events_init(); or NULL. */
struct buffer *events_new_mailboxes(struct guest *guest);
void events_init(struct guest_events *events, struct buffer *mailboxes);

/* The state of a live event, or NULL. The caller has either lock. */
struct event_state *event_find(struct guest_events *events, const HsaEvent *handle);

/* Takes any signal out of the mailbox. The caller has the events' lock. */
void event_collect(struct guest_events *events, struct event_state *event);
