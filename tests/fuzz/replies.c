// SPDX-License-Identifier: MIT
/*
 * A libFuzzer target. The input chooses steps of the tour, and changes to each honest reply. Any
 * abort, leak or sanitizer report is a failure.
 */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/status.h"
#include "fake_device.h"
#include "tour.h"
#include "virtio/buffer.h"

/* The reply area, the mailboxes and one page of doorbells. */
#define LASTING_BLOBS 3

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
pid_t __wrap_sys_pid(void);

static _Alignas(TOUR_PAGE_BYTES) uint8_t program_page[TOUR_PAGE_BYTES] = { 1 };
static const uint8_t *input, *input_end;
static struct tour tour;
static pid_t pid;

/* The library starts afresh when it finds itself in another process. */
pid_t __wrap_sys_pid(void)
{
	return pid;
}

static uint64_t take(size_t bytes)
{
	uint64_t value = 0;

	while (bytes--)
		value = value << 8 | (input < input_end ? *input++ : 0);
	return value;
}

static uint64_t take_address(void)
{
	const uint64_t near[] = { fake.window,
				  fake.window + FAKE_WINDOW_BYTES,
				  fake.area.address,
				  (uintptr_t)program_page,
				  (uintptr_t)tour.ring,
				  (uintptr_t)tour.scratch,
				  tour.sdma.QueueDoorBell,
				  0 };
	uint64_t base = near[take(1) % ARRAY_SIZE(near)];

	return base + (int8_t)take(1) * page_size;
}

static bool tamper(const struct wire_request *request, struct wire_reply *reply, uint32_t room)
{
	enum {
		HONEST,
		NARROW,
		WIDE,
		ADDRESS,
		SILENT = 255
	} change;

	while (room && (change = take(1)) != HONEST) {
		/* The first words decide the most. */
		size_t offset = take(change & 4 ? 2 : 1) * 4 % (room - 4);
		uint64_t value;

		if (change == SILENT)
			return false;
		change %= 4;
		value = change == ADDRESS ? take_address() : take(change == WIDE ? 8 : 4);
		memcpy((char *)reply + offset, &value, change >= WIDE ? 8 : 4);
	}
	return true;
}

/* What lasts as long as a process, and would otherwise pile up in this one. */
static void drop(struct guest *guest)
{
	fake.absent = true;
	pid++;
	assert(vhsaKmtOpenKFD() == STATUS_NOT_OPEN);

	sys_unmap(fake.area.address, fake.area.size);
	if (guest->doorbells[TOUR_GPU])
		sys_unmap(guest->doorbells[TOUR_GPU], align_up(WIRE_DOORBELL_BYTES, page_size));
	if (guest->events.pool.array)
		sys_unmap((uintptr_t)guest->events.pool.array,
			  EVENT_POOL_SIZE * sizeof(struct event));
	table_remove(&guest->buffers, guest->events.mailboxes->address);
	table_free(&guest->buffers);
	table_free(&guest->registrations);
	table_free(&guest->answers);
	table_free(&guest->queues);
	table_free(&guest->blobs.shared);
	free(guest->events.mailboxes);
	free(guest->events.states);
	free(guest);
}

static void clean_up(void)
{
	struct guest *guest = guest_get();

	fake.tamper = NULL;
	for (size_t i = 0; i < tour_length; i++)
		if (tour_steps[i].kind == STEP_UNDOES)
			tour_steps[i].run(&tour);
	assert(fake.blobs == LASTING_BLOBS - !guest->doorbells[TOUR_GPU]);
	drop(guest);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t next = 1;

	setenv("HSAKMT_DEBUG_LEVEL", "0", 0);
	input = data;
	input_end = data + size;
	fake_reset();
	fake.tamper = tamper;
	fake.replies_offset += take(1) * 2;
	tour = tour_begin(0);
	if (vhsaKmtOpenKFD())
		return 0;

	/* Zeros walk the tour in order. Opening and closing are left out. */
	while (input < input_end) {
		next = (next - 1 + take(1)) % (tour_length - 2) + 1;
		assert(status_name(tour_steps[next++].run(&tour)));
	}
	clean_up();
	assert(program_page[0] == 1);
	return 0;
}
