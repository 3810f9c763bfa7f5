// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "control_virtio.h"
#include "host.h"

uint64_t object_count;

static struct object *offered;
static struct object **resources;
static size_t resource_room;

struct object *object_new(enum object_kind kind, uint64_t address, uint64_t size)
{
	struct object *object = allocate(sizeof(*object));

	*object = (struct object){
		.kind = kind, .references = 1, .address = address, .size = size, .fd = -1
	};
	object_count++;
	return object;
}

static HSAKMT_STATUS release(const struct object *object)
{
	void *address = (void *)object->address;

	switch (object->kind) {
	case OBJECT_MEMORY:
		hsaKmtUnmapMemoryToGPU(address);
		return hsaKmtFreeMemory(address, object->size);
	case OBJECT_SCRATCH_PIECE:
		return hsaKmtUnmapMemoryToGPU(address);
	case OBJECT_GUEST_PAGES:
		return munmap(address, object->size) ? HSAKMT_STATUS_ERROR : HSAKMT_STATUS_SUCCESS;
	case OBJECT_EVENT:
		return hsaKmtDestroyEvent(object->event);
	case OBJECT_QUEUE:
		return hsaKmtDestroyQueue(object->queue);
	default:
		return HSAKMT_STATUS_SUCCESS;
	}
}

void object_put(struct object *object)
{
	HSAKMT_STATUS status;

	if (!object || --object->references)
		return;
	status = release(object);
	if (status)
		complain("cannot free the object of blob %llu: status %d",
			 (unsigned long long)object->blob_id, status);
	else if (object->zone)
		zone_give(object->zone, object->address, object->zone_bytes);

	if (object->fd >= 0)
		close(object->fd);
	object_put(object->queue_memory[0]);
	object_put(object->queue_memory[1]);
	free(object);
	object_count--;
}

static struct object **find_offered(uint64_t blob_id)
{
	struct object **link = &offered;

	while (*link && (*link)->blob_id != blob_id)
		link = &(*link)->next;
	return link;
}

bool blob_id_is_free(uint64_t blob_id)
{
	if (blob_id != WIRE_AREA_BLOB && blob_id <= UINT32_MAX && !*find_offered(blob_id))
		return true;
	complain("blob id %llu is not free", (unsigned long long)blob_id);
	return false;
}

struct object *object_offer(uint64_t blob_id, enum object_kind kind, uint64_t address,
			    uint64_t size)
{
	struct object *object = object_new(kind, address, size);

	object->blob_id = blob_id;
	object->next = offered;
	return offered = object;
}

struct object *object_adopt(uint64_t blob_id)
{
	struct object **link = find_offered(blob_id), *object = *link;

	if (object)
		*link = object->next;
	else
		complain("no object has blob id %llu", (unsigned long long)blob_id);
	return object;
}

struct object *resource_find(uint32_t resource)
{
	return resource < resource_room ? resources[resource] : NULL;
}

void resource_set(uint32_t resource, struct object *object)
{
	if (resource >= resource_room) {
		size_t room = 2 * (size_t)resource + 1;
		struct object **larger = allocate(room * sizeof(void *));

		if (resources)
			memcpy((void *)larger, (void *)resources, resource_room * sizeof(void *));
		free((void *)resources);
		resources = larger;
		resource_room = room;
	}
	object_put(resources[resource]);
	resources[resource] = object;
}

/* A hypervisor can show a guest any page. A process can show another only those of a file. */
static bool move_to_file(struct object *object)
{
	int fd = memfd_create("host-pages", MFD_CLOEXEC);

	if (fd < 0)
		return false;
	object->fd = fd;
	return !ftruncate(fd, object->size) &&
	       mmap((void *)object->address, object->size, PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_FIXED, fd, 0) != MAP_FAILED;
}

int object_share(struct object *object, uint64_t size, uint64_t *offset)
{
	uint64_t page = getpagesize();
	int fd;

	if (size > (object->size + page - 1) / page * page) {
		complain("blob %llu has %llu bytes, but its object only %llu",
			 (unsigned long long)object->blob_id, (unsigned long long)size,
			 (unsigned long long)object->size);
		return -1;
	}
	if (sim_find_pages(object->address, size, &fd, offset))
		return fd;
	*offset = 0;
	return object->fd >= 0 || move_to_file(object) ? object->fd : -1;
}
