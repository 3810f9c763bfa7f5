// SPDX-License-Identifier: MIT
/* Says whether processes can share GPU memory, and by which route. */
#include <stdlib.h>
#include <string.h>

#include "doctor.h"
#include "share/share.h"
#include "trial.h"

#define LEGACY_MODE "HSA_ENABLE_IPC_MODE_LEGACY"
#define BUFFER_SIZE (64 << 10)

union handle {
	HsaSharedMemoryHandle words;
	struct share_ticket ticket;
};

/* ROCr compares the value with "0", and uses its own way only if the driver exports dma-bufs. */
static void report_rocrs_choice(const struct system *system)
{
	const char *value = getenv(LEGACY_MODE);

	if (!value || !*value || !strcmp(value, "1"))
		return;
	if (strcmp(value, "0") != 0)
		report_fact(NOTE, "ROCr takes any value of " LEGACY_MODE " but 0 for 1");
	else if (!system_exports_dma_bufs(system))
		report_fact(NOTE,
			    LEGACY_MODE "=0 has no effect, as the driver lacks dma-buf export");
	else
		report_fact(NOTE,
			    LEGACY_MODE "=0 makes newer ROCr, such as 6.4, use its own socket "
					"instead, which serves any user; unset it in all "
					"processes to use this library's");
}

void doctor_check_sharing(const struct system *system, const struct node *gpu)
{
	union handle handle = { 0 };
	struct trial trial = { .system = system, .gpu = gpu };

	trial_share(&trial, BUFFER_SIZE, node_vram(gpu) ? VIDEO_MEMORY : PINNED_MEMORY,
		    &handle.words);
	if (trial_end(&trial).outcome == SKIPPED)
		report_fact(NOTE, "processes cannot share GPU memory: %s",
			    trial.verdict.reason.text);
	else if (!trial_goes_on(&trial))
		report_problem(WARNING, "sharing-failed", "HSAKMT_DEBUG_LEVEL=3 hsakmt doctor",
			       "a buffer of node %u does not reach a second process: the node %s",
			       gpu->id, trial.verdict.reason.text);
	else
		report_fact(FINE, "a buffer of node %u reached a second process, %s", gpu->id,
			    handle.ticket.format == SHARE_FORMAT ? "as a dma-buf over a socket"
								 : "by the driver's IPC handle");
	report_rocrs_choice(system);
}
