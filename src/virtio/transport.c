// SPDX-License-Identifier: MIT
#include "virtio/transport.h"

#include <string.h>

#include "api/status.h"
#include "util/finding.h"

/* The most that the host may put before the replies. */
#define MAX_AREA_HEADER KIB

/* The replies start with room for those that nobody waits for, which may come at any time. */
#define POSTED_REPLY_BYTES 64

#define AREA_BYTES (MAX_AREA_HEADER + POSTED_REPLY_BYTES + MAX_REPLY_BYTES)

/* Stands in a reply until the host has written one. */
#define NO_RESULT INT32_MIN

HSAKMT_STATUS bad_reply(const char *what)
{
	log_error("the host has replied with a bad %s", what);
	return HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR;
}

HSAKMT_STATUS status_of(int err)
{
	if (is_shortage(err) || err == -ENOSPC)
		return HSAKMT_STATUS_NO_MEMORY;
	return err == -EINVAL ? HSAKMT_STATUS_INVALID_PARAMETER : status_or_error(err);
}

static HSAKMT_STATUS status_of_result(int32_t result)
{
	if (result == NO_RESULT)
		return bad_reply("result");
	if (result < 0)
		return status_of(result);

	/* These two would tell the caller of the guest's own count of opens. */
	if (!status_name(result) || result == HSAKMT_STATUS_KERNEL_ALREADY_OPENED ||
	    result == STATUS_NOT_OPEN)
		return HSAKMT_STATUS_ERROR;
	return result;
}

static struct wire_area *area_of(const struct transport *transport)
{
	return (struct wire_area *)transport->area.address;
}

static HSAKMT_STATUS share_area(struct transport *transport)
{
	struct virtgpu_blob_args blob = {
		.memory = VIRTGPU_MEMORY_HOST,
		.flags = VIRTGPU_BLOB_MAPPABLE,
		.size = align_up(AREA_BYTES, MAX(page_size, transport->blob_alignment)),
		.id = WIRE_AREA_BLOB,
	};
	struct mapping area = { .size = blob.size, .prot = PROT_READ | PROT_WRITE };
	int err = virtgpu_create_blob(transport->fd, &blob);
	uint32_t offset;

	if (!err)
		err = virtgpu_map(transport->fd, blob.handle, &area);
	if (!err) {
		transport->area = area;
		err = sys_advise(area.address, area.size, MADV_DONTFORK);
	}
	if (err) {
		finding_report(FINDING_DRIVER_FAILED,
			       "give the virtio-gpu device the options blob=on and hostmem",
			       "the host shares no memory with this guest: %s", strerror(-err));
		return is_shortage(err) ? HSAKMT_STATUS_NO_MEMORY : STATUS_NOT_OPEN;
	}

	offset = __atomic_load_n(&area_of(transport)->replies_offset, __ATOMIC_RELAXED);
	if (offset < offsetof(struct wire_area, unused) || offset > MAX_AREA_HEADER ||
	    !is_aligned(offset, sizeof(uint32_t)))
		return bad_reply("place for replies");
	transport->replies = (char *)area.address + offset;
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS transport_open(struct transport *transport, unsigned int timeout_ms)
{
	HSAKMT_STATUS status;

	transport->fd = virtgpu_connect();
	if (transport->fd < 0)
		return is_shortage(transport->fd) ? HSAKMT_STATUS_NO_MEMORY : STATUS_NOT_OPEN;

	transport->timeout_ms = timeout_ms;
	transport->blob_alignment = virtgpu_blob_alignment(transport->fd);
	status = share_area(transport);
	if (status)
		transport_close(transport);
	return status;
}

/* With the descriptor go all its handles, and so all of the host's objects. */
void transport_close(struct transport *transport)
{
	if (transport->area.size)
		sys_unmap(transport->area.address, transport->area.size);
	sys_close(transport->fd);
}

static void prepare(struct transport *transport, struct wire_request *request, uint32_t offset,
		    uint32_t room)
{
	request->serial = ++transport->last_serial;
	request->reply_offset = offset;
	memcpy(transport->replies + offset, &(struct wire_reply){ room, NO_RESULT },
	       sizeof(struct wire_reply));
}

static HSAKMT_STATUS submit(struct transport *transport, const void *requests, uint32_t size,
			    int *fence)
{
	int err;

	if (transport->host_is_lost)
		return HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR;
	err = virtgpu_submit(transport->fd, requests, size, fence);
	if (!err)
		return HSAKMT_STATUS_SUCCESS;

	log_error("cannot send a request to the host: %s", strerror(-err));
	return is_shortage(err) ? HSAKMT_STATUS_NO_MEMORY
				: HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR;
}

static bool is_answered(const struct transport *transport)
{
	return __atomic_load_n(&area_of(transport)->last_serial, __ATOMIC_ACQUIRE) ==
	       transport->last_serial;
}

/* A reply that came after we gave up would pass for the next one, so giving up is for good. */
static HSAKMT_STATUS await_host(struct transport *transport, int fence)
{
	uint64_t now = clock_now_ns(), deadline = now + transport->timeout_ms * NS_PER_MS;

	if (!is_answered(transport))
		virtgpu_await(fence, transport->timeout_ms);
	sys_close(fence);

	/* A signal ends that sleep early. So does the fence of a request that the host has dropped.
	 */
	for (; !is_answered(transport); now = clock_now_ns()) {
		if (now >= deadline) {
			transport->host_is_lost = true;
			finding_report(
				FINDING_DRIVER_FAILED,
				"see the host's log; if it is only slow, raise VHSAKMT_TIMEOUT_MS",
				"the host has not replied for %u ms, so its GPUs are lost",
				transport->timeout_ms);
			return HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR;
		}
		virtgpu_await(-1, 1);
	}
	return HSAKMT_STATUS_SUCCESS;
}

static HSAKMT_STATUS collect(const struct transport *transport, const struct message *message)
{
	const char *shared = transport->replies + message->request->reply_offset;
	const volatile struct wire_reply *header = (const volatile void *)shared;
	struct wire_reply *reply = message->reply;

	if (!reply)
		return HSAKMT_STATUS_SUCCESS;

	reply->size = header->size;
	reply->result = header->result;
	if (reply->size < sizeof(*reply) || reply->size > message->room)
		return bad_reply("length");
	if (reply->result)
		return status_of_result(reply->result);
	if (reply->size < message->least)
		return bad_reply("length");

	memcpy(reply + 1, shared + sizeof(*reply), reply->size - sizeof(*reply));
	return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS transport_exchange(struct transport *transport, struct message *messages,
				 unsigned int count)
{
	HSAKMT_STATUS trip, first = HSAKMT_STATUS_SUCCESS;
	uint32_t size = 0, offset = POSTED_REPLY_BYTES;
	int fence;

	for (struct message *message = messages; message < messages + count; message++) {
		prepare(transport, message->request, offset, message->room);
		memcpy(transport->requests + size, message->request, message->request->size);
		size += message->request->size;
		offset += align_up(message->room, WIRE_ALIGNMENT);
	}

	trip = submit(transport, transport->requests, size, &fence);
	if (!trip)
		trip = await_host(transport, fence);

	for (struct message *message = messages; message < messages + count; message++) {
		message->status = trip ? trip : collect(transport, message);
		if (!first)
			first = message->status;
	}
	return first;
}

HSAKMT_STATUS transport_post(struct transport *transport, struct wire_request *request)
{
	if (transport->host_is_lost)
		return HSAKMT_STATUS_SUCCESS;
	prepare(transport, request, 0, POSTED_REPLY_BYTES);
	return submit(transport, request, request->size, NULL);
}
