// SPDX-License-Identifier: MIT
/* Takes a guest's messages apart, and treats its requests as virglrenderer's contexts do. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "host.h"
#include "virtio/channel.h"

static const struct command {
	int (*serve)(struct call *call);
	size_t request_bytes, reply_bytes;
} commands[] = {
	[WIRE_NOTHING] = { NULL, sizeof(struct wire_request), 0 },
	[WIRE_QUERY] = { serve_query, sizeof(struct wire_query), sizeof(struct wire_query_reply) },
	[WIRE_EVENT] = { serve_event, sizeof(struct wire_event), sizeof(struct wire_event_reply) },
	[WIRE_MEMORY] = { serve_memory, sizeof(struct wire_memory),
			  sizeof(struct wire_memory_reply) },
	[WIRE_QUEUE] = { serve_queue, sizeof(struct wire_queue), sizeof(struct wire_queue_reply) },
	[WIRE_IMPORT] = { serve_import, sizeof(struct wire_import),
			  sizeof(struct wire_import_reply) },
};

static struct wire_area *area;
static uint64_t area_size, request_count;
static bool tracing;

/* As 32-bit words, without the serial and the reply's offset, which say nothing of the call. */
static void trace(const struct wire_request *request)
{
	const uint32_t *words = (const void *)request;

	flockfile(stderr);
	fprintf(stderr, "hsakmt-sim: host: request %x %x", request->command, request->size);
	for (size_t i = sizeof(*request) / sizeof(*words); i < request->size / sizeof(*words); i++)
		fprintf(stderr, " %x", words[i]);
	fputc('\n', stderr);
	funlockfile(stderr);
}

/* The guest has put the room at the reply's place, and what is longer is cut. */
static bool deliver(struct wire_reply *reply, uint64_t offset)
{
	struct wire_reply *place = (void *)((char *)(area + 1) + offset);

	if (offset + reply->size > area_size - sizeof(*area)) {
		complain("a reply of %u bytes does not fit at %llu", reply->size,
			 (unsigned long long)offset);
		return false;
	}
	reply->size = MIN(reply->size, place->size);
	memcpy(place, reply, reply->size);
	return true;
}

static bool serve(const struct wire_request *request, const struct command *command)
{
	static _Alignas(uint64_t) char reply_bytes[MAX_REPLY_BYTES];
	struct wire_reply *reply = memset(reply_bytes, 0, command->reply_bytes);
	size_t fixed_bytes = MIN(request->size, command->request_bytes);
	uint64_t fixed[sizeof(struct wire_queue) / sizeof(uint64_t)] = { 0 };
	struct call call = {
		.request = memcpy(fixed, request, fixed_bytes),
		.payload = (const char *)request + fixed_bytes,
		.payload_bytes = request->size - fixed_bytes,
		.reply = reply,
	};

	if (!command->serve)
		return true;
	reply->result = command->serve(&call);
	reply->size = command->reply_bytes + call.extra_bytes;
	return deliver(reply, request->reply_offset);
}

/* A bad request drops the rest, and leaves the serial as it was. */
static void submit(const char *requests, size_t size)
{
	while (size) {
		const struct wire_request *request = (const void *)requests;

		if (!area || size < sizeof(*request) || request->size < sizeof(*request) ||
		    request->size > size ||
		    (request->size | request->reply_offset) % WIRE_ALIGNMENT ||
		    request->command < WIRE_NOTHING || request->command > WIRE_IMPORT) {
			complain("a request is malformed, or there is no place for its reply");
			return;
		}
		request_count++;
		if (tracing)
			trace(request);
		if (!serve(request, &commands[request->command]))
			return;
		__atomic_store_n(&area->last_serial, request->serial, __ATOMIC_RELEASE);
		requests += request->size;
		size -= request->size;
	}
}

static struct object *make_area(uint64_t size)
{
	void *pages = area || size > UINT32_MAX
			      ? MAP_FAILED
			      : mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct object *object;
	uint64_t offset;

	if (pages == MAP_FAILED) {
		complain("there can be no reply area of %llu bytes", (unsigned long long)size);
		return NULL;
	}
	object = object_new(OBJECT_PAGES, (uintptr_t)pages, size);
	if (object_share(object, size, &offset) >= 0) {
		area = pages;
		area_size = size;
		area->replies_offset = sizeof(*area);
	}
	return object;
}

static struct object *map_guest_pages(int fd, uint64_t offset, uint64_t size)
{
	uint64_t address = zone_take(&outside, size);
	struct object *object;

	if (!address || mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
			     fd, offset) == MAP_FAILED) {
		complain("cannot map %llu bytes of the guest's", (unsigned long long)size);
		return NULL;
	}
	object = object_new(OBJECT_GUEST_PAGES, address, size);
	object->zone = &outside;
	object->zone_bytes = size;
	return object;
}

static struct object *attach_dmabuf(int fd)
{
	struct object *object = object_new(OBJECT_DMABUF, 0, 0);

	object->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	return object;
}

static void answer(int channel, struct channel_message *message)
{
	struct sim_virtio_host state;
	struct object *object = resource_find(message->resource);
	struct envelope envelope;
	int fd = -1;

	if (message->kind == CHANNEL_COUNT)
		state = (struct sim_virtio_host){ sim_live_objects(), object_count, request_count,
						  getpid() };
	else if (object)
		fd = object_share(object, message->size, &message->offset);
	sendmsg(channel,
		envelope_to_send(&envelope, message, &state,
				 message->kind == CHANNEL_COUNT ? sizeof(state) : 0, fd),
		MSG_NOSIGNAL);
}

static void open_library(void)
{
	const char *trace_setting = getenv("HSAKMT_SIM_TRACE");
	HsaSystemProperties system;

	tracing = trace_setting && strtol(trace_setting, NULL, 10);
	/* Paged memory would be private to this process. */
	setenv("HSA_USERPTR_FOR_PAGED_MEM", "0", 1);
	if (!zones_init() || hsaKmtOpenKFD() || hsaKmtAcquireSystemProperties(&system)) {
		complain("cannot open the machine's GPUs");
		_exit(EXIT_FAILURE);
	}
}

static void handle(int channel, struct channel_message *message, const char *payload, size_t size,
		   int fd)
{
	switch (message->kind) {
	case CHANNEL_HELLO:
		if (fd >= 0)
			dup2(fd, STDERR_FILENO);
		open_library();
		break;
	case CHANNEL_SUBMIT:
		submit(payload, size);
		if (fd >= 0)
			eventfd_write(fd, 1);
		break;
	case CHANNEL_ADOPT:
		resource_set(message->resource, message->blob_id == WIRE_AREA_BLOB
							? make_area(message->size)
							: object_adopt(message->blob_id));
		break;
	case CHANNEL_PIN:
		resource_set(message->resource,
			     map_guest_pages(fd, message->offset, message->size));
		break;
	case CHANNEL_ATTACH:
		resource_set(message->resource, attach_dmabuf(fd));
		break;
	case CHANNEL_DETACH:
		resource_set(message->resource, NULL);
		break;
	default:
		answer(channel, message);
	}
}

void context_run(int channel)
{
	static _Alignas(uint64_t) char payload[CHANNEL_MAX_PAYLOAD];

	for (;;) {
		struct channel_message message;
		struct envelope envelope;
		ssize_t size = recvmsg(
			channel, envelope_to_receive(&envelope, &message, payload, sizeof(payload)),
			0);
		int fd;

		if (size < (ssize_t)sizeof(message))
			return;
		fd = envelope_descriptor(&envelope);
		handle(channel, &message, payload, size - sizeof(message), fd);
		if (fd >= 0)
			close(fd);
	}
}
