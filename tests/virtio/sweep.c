// SPDX-License-Identifier: MIT
/* Each step of the tour has its Nth call fail, for every N, and is then repeated. Nothing is lost.
 */
#include <sys/mman.h>

#include "robustness/heap.h"
#include "support.h"
#include "tour.h"
#include "virtio/launch.h"

#define HEAP SIM_CALL_KINDS

static const enum sim_call kinds[] = { SIM_DRM_IOCTL, SIM_MMAP, SIM_MADVISE, SIM_OPEN, HEAP };

struct remains {
	struct holdings holdings;
	size_t heap_blocks;
};

/* Returns whether the failure came about. */
static bool try_step(const struct step *step, struct tour *tour, enum sim_call kind,
		     unsigned int nth, HSAKMT_STATUS *status)
{
	size_t requests = heap_requests();
	bool fired;

	if (kind == HEAP)
		heap_fail(nth);
	else
		sim_fail(kind, SIM_ANY, nth, ENOMEM);
	*status = step->run(tour);
	fired = kind == HEAP ? heap_requests() - requests >= nth : sim_failures_fired();
	heap_fail(0);
	sim_clear_failures();
	return fired;
}

/* Returns how many attempts failed. */
static unsigned int sweep_step(const struct step *step, struct tour *tour, enum sim_call kind)
{
	for (unsigned int nth = 1;; nth++) {
		HSAKMT_STATUS status;
		bool fired = try_step(step, tour, kind, nth, &status);

		if (!status)
			return nth - 1;
		ck_assert_msg(fired, "%s gives %d after call %u failed", step->name, status,
			      nth - 1);
	}
}

static struct remains take_tour(struct tour *tour, const enum sim_call *kind)
{
	unsigned int failures = 0;
	struct remains remains;

	for (const struct step *step = tour_steps; step < tour_steps + tour_length; step++) {
		if (kind)
			failures += sweep_step(step, tour, *kind);
		else
			ck_assert_msg(!step->run(tour), "%s", step->name);
	}
	remains.heap_blocks = heap_blocks();
	remains.holdings = holdings();
	ck_assert(!kind || failures);
	return remains;
}

static struct remains *shared;
static const enum sim_call *failing;
static struct tour tour;

static void tour_as_child(void)
{
	heap_watch();
	*shared = take_tour(&tour, failing);
}

START_TEST(nothing_is_lost_when_the_nth_call_fails)
{
	struct remains *results =
		mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int dmabuf;

	setenv("HSAKMT_DEBUG_LEVEL", "0", 1);
	enter_guest(use_machine("gfx90a", "1.17"), &dmabuf);
	tour = tour_begin(dmabuf);

	shared = &results[0];
	run_in_child(tour_as_child);
	shared = &results[1];
	failing = &kinds[_i];
	run_in_child(tour_as_child);

	ck_assert_mem_eq(&results[1].holdings, &results[0].holdings, sizeof(struct holdings));
	ck_assert_uint_eq(results[1].heap_blocks, results[0].heap_blocks);
	/* The reply area, the mailboxes and the doorbells. */
	ck_assert_uint_eq(results[1].holdings.handles, 3);
	ck_assert_uint_eq(results[1].holdings.host_objects, 3);
}
END_TEST

START_TEST(tour_suits_a_device_that_aligns_blobs)
{
	struct tree guest;
	int dmabuf;

	guest = (struct tree){ .root = enter_guest(use_machine("gfx90a", "1.17"), &dmabuf) };
	tree_append(&guest, GUEST_RENDER_NODE, "blob_alignment 4096\n");
	tour = tour_begin(dmabuf);
	take_tour(&tour, NULL);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("virtio sweep");
	TCase *tcase = add_case(suite, "sweep");

	add_table_test(tcase, nothing_is_lost_when_the_nth_call_fails, kinds);
	tcase_add_test(tcase, tour_suits_a_device_that_aligns_blobs);
	return suite;
}
