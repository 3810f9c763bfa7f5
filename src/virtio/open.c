// SPDX-License-Identifier: MIT
/* Opening, closing and forks. */
#include "virtio/api.h"

#include <stdlib.h>
#include <string.h>

#include "os/lifecycle.h"
#include "util/config.h"
#include "virtio/buffer.h"
#include "virtio/event.h"
#include "virtio/findings.h"

#define DEFAULT_TIMEOUT_MS 30000
#define MAX_TIMEOUT_MS	   (24 * 3600 * 1000)

static _Atomic(struct guest *) open_guest;
static struct guest *state, *parent_state;
static unsigned int open_count;
static pid_t state_owner;

struct guest *guest_get(void)
{
	return open_guest;
}

struct guest *guest_lock(void)
{
	if (!open_guest)
		return NULL;
	lifecycle_lock();
	if (open_guest)
		return open_guest;
	lifecycle_unlock();
	return NULL;
}

HSAKMT_STATUS guest_unlock(HSAKMT_STATUS status)
{
	lifecycle_unlock();
	return status;
}

/*
 * The window has no holes, so a child inherits it whole and can drop it in one piece. It inherits
 * no other mapping. Its descriptor would keep the parent's memory on the host.
 */
static void forget_parent(void)
{
	open_guest = NULL;
	if (!state)
		return;
	sys_unmap(state->window_start, state->window_size);
	sys_close(state->transport.fd);
	state->parent = parent_state;
	parent_state = state;
	state = NULL;
}

static const struct fork_hooks fork_hooks = { .in_child = forget_parent };

static HSAKMT_STATUS reserve_window(struct guest *guest, uint64_t start, uint64_t size)
{
	struct mapping window = { start, size, PROT_NONE, PLACE_IF_FREE, 0 };
	int err;

	if (!is_page_range(start, size))
		return bad_reply("window of addresses");
	err = sys_map(&window, -1);
	if (err)
		return report_collision("buffers", &window, err);

	guest->window_start = start;
	guest->window_size = size;
	return HSAKMT_STATUS_SUCCESS;
}

/* The events' mailboxes are allocated in the same trip, so that no event costs a second one. */
static HSAKMT_STATUS greet_host(struct guest *guest)
{
	struct wire_query open = { WIRE_HEADER(WIRE_QUERY, open), .type = WIRE_OPEN };
	struct wire_memory allocate;
	struct wire_query_reply opened;
	struct wire_memory_reply allocated;
	struct message messages[] = { MESSAGE(open, opened), MESSAGE(allocate, allocated) };
	struct buffer *mailboxes = events_new_mailboxes(guest);
	HSAKMT_STATUS status;

	if (!mailboxes)
		return HSAKMT_STATUS_NO_MEMORY;
	open.heap = virtgpu_heap_address();
	buffer_request(guest, mailboxes, 0, &allocate);

	status = transport_exchange(&guest->transport, messages, ARRAY_SIZE(messages));
	if (status && !guest->transport.host_is_lost)
		finding_report(FINDING_DRIVER_FAILED, "see the host's log",
			       "the host does not accept this guest: %s", status_name(status));
	if (!status)
		status = reserve_window(guest, opened.window.start, opened.window.size);
	if (!status)
		status = buffer_adopt(guest, mailboxes, allocate.blob_id, allocated.address);
	if (status) {
		buffer_discard(guest, mailboxes);
		return status;
	}
	buffer_publish(guest, mailboxes);
	events_init(&guest->events, mailboxes);
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS connect_to_host(unsigned int timeout_ms)
{
	struct guest *guest = calloc(1, sizeof(*guest));
	HSAKMT_STATUS status;

	if (!guest)
		return HSAKMT_STATUS_NO_MEMORY;
	blobs_init(&guest->blobs, &guest->transport);
	table_init(&guest->buffers);
	table_init(&guest->registrations);
	table_init(&guest->answers);
	table_init(&guest->queues);

	status = transport_open(&guest->transport, timeout_ms);
	if (status)
		goto free_guest;
	status = greet_host(guest);
	if (status)
		goto disconnect;

	state = guest;
	state_owner = sys_pid();
	return HSAKMT_STATUS_SUCCESS;

disconnect:
	if (guest->window_size)
		sys_unmap(guest->window_start, guest->window_size);
	table_free(&guest->buffers);
	transport_close(&guest->transport);
free_guest:
	free(guest);
	return status;
}

static HSAKMT_STATUS open_first(void)
{
	unsigned int timeout_ms;
	HSAKMT_STATUS status;

	log_threshold = config_log_level("VHSAKMT_DEBUG_LEVEL",
					 config_log_level("HSAKMT_DEBUG_LEVEL", LOG_MEND));
	timeout_ms = config_number("VHSAKMT_TIMEOUT_MS", MAX_TIMEOUT_MS, 0);
	if (!timeout_ms)
		timeout_ms = DEFAULT_TIMEOUT_MS;
	sys_init();

	status = state ? HSAKMT_STATUS_SUCCESS : connect_to_host(timeout_ms);
	if (status)
		return status;
	if (state->transport.host_is_lost)
		return HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR;

	state->transport.timeout_ms = timeout_ms;
	open_count = 1;
	open_guest = state;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtOpenKFD(void)
{
	lifecycle_enter(&fork_hooks);
	if (state_owner != sys_pid())
		forget_parent();
	if (!open_guest)
		return reply(guest_unlock(open_first()));

	open_count++;
	return reply(guest_unlock(HSAKMT_STATUS_KERNEL_ALREADY_OPENED));
}

/* A child may balance its parent's opens, which touches nothing of the parent's. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtCloseKFD(void)
{
	lifecycle_enter(&fork_hooks);
	if (!open_count)
		return reply(guest_unlock(STATUS_NOT_OPEN));
	if (!--open_count)
		open_guest = NULL;
	return reply(guest_unlock(HSAKMT_STATUS_SUCCESS));
}

void vhsakmt_watch_findings(void (*watcher)(const struct finding *finding, void *data), void *data)
{
	hsakmt_watch_findings(watcher, data);
}
