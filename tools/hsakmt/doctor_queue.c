// SPDX-License-Identifier: MIT
/* Has a GPU copy data to its memory and back, and run a kernel over it. */
#include "doctor.h"
#include "trial.h"

#define DATA_SIZE (64 << 10)

static void copy_and_compute(struct trial *trial)
{
	const struct node *gpu = trial->gpu;
	const char *obstacle = kernel_obstacle(gpu);
	const struct area result = trial_stage(trial, DATA_SIZE);
	const struct area own = trial_allocate(trial, gpu->id, DATA_SIZE,
					       node_vram(gpu) ? VIDEO_MEMORY : STAGING_MEMORY);

	trial_store(trial, own);
	trial_verify(trial, own, "a copy");
	if (!trial_goes_on(trial))
		return;
	report_fact(FINE, "node %u copied %s to its memory and back, and signalled", gpu->id,
		    label_size(DATA_SIZE).text);
	if (obstacle) {
		report_fact(NOTE, "node %u was given no kernel, as %s", gpu->id, obstacle);
		return;
	}
	trial_compute(trial, result, own);
	trial_read(trial, result, "a kernel");
	if (trial_goes_on(trial))
		report_fact(FINE, "node %u ran a kernel, and all %zu results are right", gpu->id,
			    DATA_SIZE / sizeof(uint32_t));
}

bool doctor_try_gpu(const struct system *system, const struct node *gpu)
{
	struct trial trial = { .system = system, .gpu = gpu, .seed = gpu->id << 8 };

	copy_and_compute(&trial);
	if (trial_end(&trial).outcome == PASSED)
		return true;
	report_problem(ERROR, "gpu-failed", "HSAKMT_DEBUG_LEVEL=7 hsakmt doctor; " KERNEL_LOG,
		       "node %u %s", gpu->id, trial.verdict.reason.text);
	return false;
}
