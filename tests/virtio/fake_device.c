// SPDX-License-Identifier: MIT
#include "fake_device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define SLOT_BYTES (1UL << 20)

struct fake_device fake;

static uint64_t clock_ns, next_slot;
static uint32_t last_handle;

/* Finds addresses that are free in this process: the window, and as much again beside it. */
void fake_reset(void)
{
	struct mapping probe = { .size = 4 * FAKE_WINDOW_BYTES };

	if (sys_map(&probe, -1) || sys_unmap(probe.address, probe.size))
		abort();
	fake = (struct fake_device){ .replies_offset = sizeof(struct wire_area),
				     .window = probe.address + FAKE_WINDOW_BYTES };
	next_slot = last_handle = 0;
}

static uint64_t take_address(bool in_window)
{
	next_slot = (next_slot + SLOT_BYTES) % (FAKE_WINDOW_BYTES - SLOT_BYTES);
	return fake.window + next_slot + (in_window ? SLOT_BYTES : FAKE_WINDOW_BYTES);
}

static void answer_query(const struct wire_query *query, struct wire_query_reply *reply)
{
	const HsaNodeProperties node = {
		.NumMemoryBanks = 2, .NumCaches = 2, .NumIOLinks = 2, .KFDGpuID = 1
	};

	if (query->type == WIRE_OPEN) {
		reply->window.start = fake.window;
		reply->window.size = FAKE_WINDOW_BYTES;
	} else if (query->type == WIRE_ACQUIRE) {
		reply->system.NumNodes = 2;
	} else if (query->type == WIRE_NODE) {
		memcpy(reply->node, &node, sizeof(reply->node));
	} else if (query->type == WIRE_POINTER) {
		reply->pointer.NMappedNodes = 1;
	} else if (query->type == WIRE_TILING) {
		reply->tiling = query->tiling.config;
	}
}

static void answer_memory(const struct wire_memory *request, struct wire_memory_reply *reply)
{
	HsaMemFlags flags = { .Value = request->allocate.flags };

	if (request->type == WIRE_ALLOCATE || request->type == WIRE_LOCATE)
		reply->address =
			take_address(request->type == WIRE_ALLOCATE && !flags.ui32.Scratch);
}

static void answer(const struct wire_request *request, void *reply)
{
	struct wire_import_reply *import = reply;
	struct wire_queue_reply *queue = reply;

	if (request->command == WIRE_QUERY) {
		answer_query((const void *)request, reply);
	} else if (request->command == WIRE_MEMORY) {
		answer_memory((const void *)request, reply);
	} else if (request->command == WIRE_QUEUE) {
		queue->doorbell_offset = 64;
		queue->doorbell = fake.window + FAKE_WINDOW_BYTES + queue->doorbell_offset;
	} else if (request->command == WIRE_IMPORT) {
		import->address = take_address(false);
		import->size = SLOT_BYTES / 2;
		import->metadata_size = 16;
	}
}

int virtgpu_submit(int fd, const void *requests, uint32_t size, int *fence)
{
	static uint64_t honest[1 << 19];
	struct wire_area *area = (void *)fake.area.address;
	struct wire_reply *reply = (void *)honest;
	const struct wire_request *request;

	if (fence)
		*fence = -1;
	for (uint32_t at = 0; at < size; at += request->size) {
		struct wire_reply *place;
		uint32_t room;

		request = (const void *)((const char *)requests + at);
		place = (void *)((char *)area + area->replies_offset + request->reply_offset);
		room = place->size;
		memset(reply, 0, room + sizeof(struct wire_query_reply));
		reply->size = room;
		answer(request, reply);
		if (fake.tamper && !fake.tamper(request, reply, room))
			break;
		memcpy(place, reply, room);
		area->last_serial = request->serial;
	}
	return 0;
}

int virtgpu_connect(void)
{
	return fake.absent ? -ENODEV : open("/dev/null", O_RDONLY | O_CLOEXEC);
}

uint64_t virtgpu_blob_alignment(int fd)
{
	return 1;
}

int virtgpu_import(int fd, int dmabuf, uint32_t *handle)
{
	fake.blobs++;
	*handle = ++last_handle;
	return 0;
}

int virtgpu_create_blob(int fd, struct virtgpu_blob_args *args)
{
	return virtgpu_import(fd, -1, &args->handle);
}

int virtgpu_resource_of(int fd, uint32_t handle, uint32_t *resource)
{
	*resource = handle;
	return 0;
}

int virtgpu_map(int fd, uint32_t handle, struct mapping *mapping)
{
	int err = sys_map(mapping, -1);

	if (!err && !fake.area.size) {
		fake.area = *mapping;
		((struct wire_area *)mapping->address)->replies_offset = fake.replies_offset;
	}
	return err;
}

int virtgpu_close_handle(int fd, uint32_t handle)
{
	if (!handle || handle > last_handle || !fake.blobs--)
		abort();
	return 0;
}

void virtgpu_await(int fence, int milliseconds)
{
	clock_ns += milliseconds * NS_PER_MS;
}

uint64_t clock_now_ns(void)
{
	return clock_ns;
}

uint64_t virtgpu_heap_address(void)
{
	return 0;
}
