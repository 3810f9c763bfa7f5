// SPDX-License-Identifier: MIT
/*
 * usage: virtio-bench [-m] [REPEATS]
 *
 * Takes the tour in a simulated guest. For each step it prints, between tabs: the name, the status,
 * the round trips of the first call, and if it can be repeated, those of a repeat and its time in
 * nanoseconds. It fails if a step does, or if a query that should be remembered makes a trip again.
 *
 * With HSAKMT_SIM_TRACE=1, each step's name on stderr is followed by the requests that it sent.
 * -m makes by hand the two requests for the events' mailboxes, for a guest that has none.
 */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "enter.h"
#include "machine.h"
#include "tour.h"

#define BATCHES	      20
#define MAILBOX_BYTES (128 << 10)

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

static uint64_t trips(void)
{
	return sim_virtio_guest().round_trips;
}

static HSAKMT_STATUS run_with_mailboxes(const struct step *step, struct tour *tour)
{
	HsaMemFlags flags = { .ui32 = { .NonPaged = 1, .HostAccess = 1 } };
	HSAKMT_STATUS status;
	HSAuint64 alternate;
	static void *mailboxes;

	if (step == tour_step("CreateEvent"))
		vhsaKmtMapMemoryToGPU(mailboxes, MAILBOX_BYTES, &alternate);
	status = step->run(tour);
	if (step == tour_step("OpenKFD"))
		vhsaKmtAllocMemory(0, MAILBOX_BYTES, flags, &mailboxes);
	return status;
}

/* Times the fastest of several batches. Returns whether the repeats made any round trip. */
static bool repeat(const struct step *step, struct tour *tour, long repeats)
{
	uint64_t before = trips();
	double best = DBL_MAX;

	for (int batch = 0; batch < BATCHES; batch++) {
		double start = now_ns(), each;

		for (long i = 0; i < repeats; i++)
			step->run(tour);
		each = (now_ns() - start) / repeats;
		best = each < best ? each : best;
	}
	printf("\t%g\t%.0f", (double)(trips() - before) / BATCHES / repeats, best);
	return trips() != before;
}

int main(int argc, char **argv)
{
	bool by_hand = argc > 1 && !strcmp(argv[1], "-m"), failed = false;
	long repeats = argc > 1 + by_hand ? strtol(argv[1 + by_hand], NULL, 10) : 0;
	char root[] = "/tmp/hsakmt-bench-XXXXXX", why[512] = "no directory";
	struct sim_virtio_host host;
	struct tour tour;
	int dmabuf;

	if (!mkdtemp(root) || machine_build("gfx90a", "1.17", root, why, sizeof(why))) {
		fprintf(stderr, "%s\n", why);
		return EXIT_FAILURE;
	}
	sim_use(root, "1.17");
	enter_guest(root, &dmabuf);
	tour = tour_begin(dmabuf);

	for (const struct step *step = tour_steps; step < tour_steps + tour_length; step++) {
		uint64_t before = trips(), after;
		HSAKMT_STATUS status;

		if (getenv("HSAKMT_SIM_TRACE"))
			fprintf(stderr, "step %s\n", step->name);
		status = by_hand ? run_with_mailboxes(step, &tour) : step->run(&tour);
		/* AMD's guest ends its context when it closes. */
		after = trips() ? trips() : before;
		printf("%s\t%d\t%llu", step->name, status, (unsigned long long)(after - before));
		if (repeats && (step->kind == STEP_REPEATABLE || step->kind == STEP_REMEMBERED))
			failed |= repeat(step, &tour, repeats) && step->kind == STEP_REMEMBERED;
		failed |= status != HSAKMT_STATUS_SUCCESS;
		putchar('\n');
		sim_virtio_host(&host);
	}
	machine_remove(root);
	return failed;
}
