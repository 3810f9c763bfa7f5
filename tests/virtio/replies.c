// SPDX-License-Identifier: MIT
/* Each lie of a host's that the guest must catch, and what the caller gets. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fake_device.h"
#include "support/suite.h"
#include "tour.h"

#define BAD_REPLY HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR

#define AT(type, member) offsetof(type, member), sizeof(((type *)0)->member)
#define HEADER(member)	 AT(struct wire_reply, member)
#define QUERY(member)	 AT(struct wire_query_reply, member)
#define QUEUE(member)	 AT(struct wire_queue_reply, member)
#define IMPORT(member)	 AT(struct wire_import_reply, member)
#define ADDRESS		 AT(struct wire_memory_reply, address)
#define NODE(member)	 sizeof(struct wire_reply) + AT(HsaNodeProperties, member)
#define ITEM(type, name) sizeof(struct wire_query_reply) + AT(type, name)

enum base {
	ZERO,
	WINDOW,
	PROGRAM, /* a page of the program's own */
	RING,
};

static const struct lie {
	const char *step;
	size_t offset, width;
	uint64_t base; /* an enum base */
	int64_t value;
	HSAKMT_STATUS status;
} lies[] = {
	{ "GetVersion", HEADER(size), ZERO, 0, BAD_REPLY },
	{ "GetVersion", HEADER(size), ZERO, 16, BAD_REPLY },
	{ "GetVersion", HEADER(size), ZERO, 432, BAD_REPLY },
	{ "GetNodeCacheProperties", HEADER(size), ZERO, 424 + 1056, BAD_REPLY },
	{ "GetVersion", HEADER(result), ZERO, -ENOMEM, HSAKMT_STATUS_NO_MEMORY },
	{ "GetVersion", HEADER(result), ZERO, -EINVAL, HSAKMT_STATUS_INVALID_PARAMETER },
	{ "GetVersion", HEADER(result), ZERO, -1, HSAKMT_STATUS_ERROR },
	{ "GetVersion", HEADER(result), ZERO, 19, HSAKMT_STATUS_ERROR },
	{ "GetVersion", HEADER(result), ZERO, INT32_MAX, HSAKMT_STATUS_ERROR },
	{ "GetVersion", HEADER(result), ZERO, HSAKMT_STATUS_UNAVAILABLE,
	  HSAKMT_STATUS_UNAVAILABLE },
	{ "OpenKFD", HEADER(result), ZERO, HSAKMT_STATUS_KERNEL_ALREADY_OPENED,
	  HSAKMT_STATUS_ERROR },
	{ "OpenKFD", QUERY(window.start), ZERO, 0, BAD_REPLY },
	{ "OpenKFD", QUERY(window.start), WINDOW, 8, BAD_REPLY },
	{ "OpenKFD", QUERY(window.start), PROGRAM, 0, HSAKMT_STATUS_NO_MEMORY },
	{ "OpenKFD", QUERY(window.size), ZERO, 0, BAD_REPLY },
	{ "OpenKFD", QUERY(window.size), ZERO, -65536, BAD_REPLY },
	{ "AcquireSystemProperties", QUERY(system.NumNodes), ZERO, 0, BAD_REPLY },
	{ "AcquireSystemProperties", QUERY(system.NumNodes), ZERO, 1 << 20, BAD_REPLY },
	{ "GetNodeProperties", NODE(NumMemoryBanks), ZERO, -1, BAD_REPLY },
	{ "GetNodeProperties", NODE(NumCaches), ZERO, -1, BAD_REPLY },
	{ "GetNodeProperties", NODE(NumIOLinks), ZERO, -1, BAD_REPLY },
	{ "GetNodeIoLinkProperties", ITEM(HsaIoLinkProperties, NodeFrom), ZERO, 2, BAD_REPLY },
	{ "GetNodeIoLinkProperties", ITEM(HsaIoLinkProperties, NodeTo), ZERO, 2, BAD_REPLY },
	{ "GetTileConfig", QUERY(tiling.NumTileConfigs), ZERO, 33, BAD_REPLY },
	{ "GetTileConfig", QUERY(tiling.NumMacroTileConfigs), ZERO, 17, BAD_REPLY },
	{ "GetTileConfig", QUERY(tiling.TileConfig), ZERO, 8, HSAKMT_STATUS_SUCCESS },
	{ "AllocMemory pointers", ADDRESS, ZERO, 0, BAD_REPLY },
	{ "AllocMemory pointers", ADDRESS, WINDOW, 8, BAD_REPLY },
	{ "AllocMemory pointers", ADDRESS, WINDOW, FAKE_WINDOW_BYTES, BAD_REPLY },
	{ "AllocMemory pointers", ADDRESS, PROGRAM, 0, BAD_REPLY },
	{ "AllocMemory pointers", ADDRESS, RING, 0, BAD_REPLY },
	{ "AllocMemory scratch", ADDRESS, RING, -65536, BAD_REPLY },
	{ "AllocMemory scratch", ADDRESS, PROGRAM, 0, HSAKMT_STATUS_NO_MEMORY },
	{ "AllocMemory scratch", ADDRESS, ZERO, -65536, BAD_REPLY },
	{ "QueryPointerInfo", QUERY(pointer.NMappedNodes), ZERO, 129, BAD_REPLY },
	{ "QueryPointerInfo", HEADER(size), ZERO, 424, BAD_REPLY },
	{ "QueryPointerInfo", QUERY(pointer.Node), ZERO, -1, BAD_REPLY },
	{ "QueryPointerInfo", sizeof(struct wire_query_reply), 4, ZERO, -1, BAD_REPLY },
	{ "RegisterMemoryWithFlags", ADDRESS, ZERO, 0, BAD_REPLY },
	{ "RegisterGraphicsHandleToNodes", IMPORT(metadata_size), ZERO, 257, BAD_REPLY },
	{ "RegisterGraphicsHandleToNodes", IMPORT(size), ZERO, 0, BAD_REPLY },
	{ "RegisterGraphicsHandleToNodes", IMPORT(size), ZERO, -1, BAD_REPLY },
	{ "RegisterGraphicsHandleToNodes", IMPORT(address), RING, 0, BAD_REPLY },
	{ "RegisterGraphicsHandleToNodes", IMPORT(address), PROGRAM, 0, HSAKMT_STATUS_NO_MEMORY },
	{ "CreateQueue", QUEUE(doorbell), PROGRAM, 64, HSAKMT_STATUS_NO_MEMORY },
	{ "CreateQueue", QUEUE(doorbell), RING, 64, HSAKMT_STATUS_NO_MEMORY },
	{ "CreateQueue", QUEUE(doorbell_offset), ZERO, 64 + 65536, BAD_REPLY },
	{ "CreateQueue", QUEUE(write_offset), ZERO, 65536, BAD_REPLY },
	{ "CreateQueue", QUEUE(read_offset), ZERO, -8, BAD_REPLY },
	{ "CreateQueueExt", QUEUE(doorbell), PROGRAM, 0, BAD_REPLY },
};

static _Alignas(TOUR_PAGE_BYTES) char program_page[TOUR_PAGE_BYTES] = "mine";
static const struct lie *lie;
static struct tour tour;

/* Lies once. */
static bool tell_lie(const struct wire_request *request, struct wire_reply *reply, uint32_t room)
{
	const uint64_t bases[] = { 0, fake.window, (uintptr_t)program_page, (uintptr_t)tour.ring };
	uint64_t wide = bases[lie->base] + lie->value;
	uint32_t narrow = wide;

	memcpy((char *)reply + lie->offset, lie->width == 8 ? (void *)&wide : &narrow, lie->width);
	fake.tamper = NULL;
	return true;
}

static bool stay_silent(const struct wire_request *request, struct wire_reply *reply, uint32_t room)
{
	return false;
}

static const struct step *walk_to(const char *name)
{
	const struct step *step = tour_steps;

	setenv("HSAKMT_DEBUG_LEVEL", "0", 1);
	fake_reset();
	tour = tour_begin(0);
	for (; step != tour_step(name); step++)
		ck_assert_msg(!step->run(&tour), "%s", step->name);
	return step;
}

START_TEST(lie_is_caught_and_costs_nothing)
{
	const struct step *step = walk_to(lies[_i].step);
	unsigned int blobs = fake.blobs;

	lie = &lies[_i];
	fake.tamper = tell_lie;
	ck_assert_int_eq(step->run(&tour), lie->status);
	ck_assert_str_eq(program_page, "mine");

	/* A failed open drops its descriptor, and all blobs with that. */
	if (step == tour_steps)
		fake_reset();
	ck_assert_uint_eq(fake.blobs, blobs);
	for (step += !lie->status; step < tour_steps + tour_length; step++)
		ck_assert_msg(!step->run(&tour), "%s", step->name);
}
END_TEST

static const uint32_t bad_offsets[] = { 0, 4, 18, 4096, UINT32_MAX - 7 };

START_TEST(place_for_replies_is_checked)
{
	walk_to("OpenKFD");
	fake.replies_offset = bad_offsets[_i];
	ck_assert_int_eq(vhsaKmtOpenKFD(), BAD_REPLY);
}
END_TEST

static bool fill_with_ones(const struct wire_request *request, struct wire_reply *reply,
			   uint32_t room)
{
	HsaNodeProperties *node = (void *)(reply + 1);

	memset(node->MarketingName, 0xff, sizeof(node->MarketingName));
	memset(node->AMDName, 0xff, sizeof(node->AMDName));
	return true;
}

START_TEST(names_are_terminated)
{
	const struct step *step = walk_to("GetNodeProperties");

	fake.tamper = fill_with_ones;
	ck_assert_int_eq(step->run(&tour), HSAKMT_STATUS_SUCCESS);
	ck_assert_uint_eq(tour.node.MarketingName[HSA_PUBLIC_NAME_SIZE - 1], 0);
	ck_assert_uint_eq(strlen((char *)tour.node.AMDName), HSA_PUBLIC_NAME_SIZE - 1);
}
END_TEST

START_TEST(silent_host_is_given_up_after_30_seconds)
{
	const struct step *step = walk_to("GetClockCounters");
	uint64_t start = clock_now_ns();

	fake.tamper = stay_silent;
	ck_assert_int_eq(step->run(&tour), BAD_REPLY);
	ck_assert_uint_eq((clock_now_ns() - start) / NS_PER_MS / 1000, 30);

	fake.tamper = NULL;
	start = clock_now_ns();
	ck_assert_int_eq(step->run(&tour), BAD_REPLY);
	ck_assert_uint_eq(clock_now_ns(), start);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("virtio replies");
	TCase *tcase = add_case(suite, "replies");

	add_table_test(tcase, lie_is_caught_and_costs_nothing, lies);
	add_table_test(tcase, place_for_replies_is_checked, bad_offsets);
	tcase_add_test(tcase, names_are_terminated);
	tcase_add_test(tcase, silent_host_is_given_up_after_30_seconds);
	return suite;
}
