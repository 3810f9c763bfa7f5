// SPDX-License-Identifier: MIT
#include "support.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "virtio/launch.h"

#define SDMA_COPY  1
#define SDMA_FENCE 5

const char *use_guest(const char *machine, const char *identity)
{
	struct tree guest = { .root = enter_guest(use_machine(machine, "1.17"), NULL) };

	if (identity)
		tree_write(&guest, GUEST_RENDER_NODE, "%s", identity);
	return guest.root;
}

void start_guest(const char *machine)
{
	HsaSystemProperties system;

	use_guest(machine, NULL);
	assert_ok(vhsaKmtOpenKFD());
	assert_ok(vhsaKmtAcquireSystemProperties(&system));
}

void *guest_memory(uint32_t node, uint64_t size, HsaMemFlags flags)
{
	void *address;

	assert_ok(vhsaKmtAllocMemory(node, size, flags, &address));
	assert_ok(vhsaKmtMapMemoryToGPU(address, size, NULL));
	return address;
}

HsaEvent *guest_event(HSA_EVENTTYPE type, bool manual_reset)
{
	HsaEventDescriptor descriptor = { .EventType = type };
	HsaEvent *event;

	assert_ok(vhsaKmtCreateEvent(&descriptor, manual_reset, false, &event));
	return event;
}

struct sim_virtio_host host_state(void)
{
	struct sim_virtio_host host;

	ck_assert(sim_virtio_host(&host));
	return host;
}

struct holdings holdings(void)
{
	struct sim_virtio_guest guest = sim_virtio_guest();
	struct holdings all = { .handles = guest.handles, .pins = guest.pins };
	struct sim_virtio_host host;

	if (sim_virtio_host(&host)) {
		all.host_driver = host.driver;
		all.host_objects = host.objects;
	}
	for (int fd = 0; fd < 64; fd++)
		all.descriptors += fcntl(fd, F_GETFD) >= 0;
	return all;
}

struct engine engine_create(uint32_t node)
{
	struct engine engine = { .ring = guest_memory(0, 16 * PAGE, HOST_MEMORY) };

	assert_ok(vhsaKmtCreateQueue(node, HSA_QUEUE_SDMA, 100, HSA_QUEUE_PRIORITY_NORMAL,
				     engine.ring, 16 * PAGE, NULL, &engine.queue));
	return engine;
}

static void submit(struct engine *engine, const uint32_t *packet, size_t size)
{
	memcpy(engine->ring + engine->written, packet, size);
	engine->written += size / sizeof(*packet);
	__atomic_store_n(engine->queue.Queue_write_ptr_aql, engine->written * 4, __ATOMIC_RELEASE);
	__atomic_store_n(engine->queue.Queue_DoorBell_aql, engine->written * 4, __ATOMIC_RELEASE);
}

void engine_store(struct engine *engine, uint64_t address, uint32_t value)
{
	const uint32_t packet[] = { SDMA_FENCE, address, address >> 32, value };

	submit(engine, packet, sizeof(packet));
}

void engine_copy(struct engine *engine, uint64_t to, uint64_t from, uint32_t size)
{
	const uint32_t packet[] = { SDMA_COPY, size - 1, 0, from, from >> 32, to, to >> 32 };

	submit(engine, packet, sizeof(packet));
}

void engine_finish(struct engine *engine)
{
	while (__atomic_load_n(engine->queue.Queue_read_ptr_aql, __ATOMIC_ACQUIRE) !=
	       engine->written * 4)
		usleep(100);
}
