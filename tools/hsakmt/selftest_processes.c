// SPDX-License-Identifier: MIT
/* The self-test's checks with more than one thread or process. */
#include <pthread.h>

#include "child.h"
#include "selftest.h"

#define CHILD_SECONDS 30

struct worker {
	struct trial trial;
	struct round round;
};

static void *work(void *data)
{
	struct worker *worker = data;

	check_pointers(&worker->trial, worker->round);
	exercise(&worker->trial, trial_stage(&worker->trial, worker->round.size), "memory");
	trial_end(&worker->trial);
	return NULL;
}

/* Some GPUs have only two queues for copies. */
void check_threads(struct trial *trial, struct round round)
{
	struct worker first = { *trial, round }, second = first;
	pthread_t thread;

	second.trial.seed = ~trial->seed;
	if (pthread_create(&thread, NULL, work, &second)) {
		trial_stop(trial, FAILED, "cannot get a thread");
		return;
	}
	work(&first);
	pthread_join(thread, NULL);
	trial_adopt(trial, &first.trial.verdict, "beside a second thread");
	trial_adopt(trial, &second.trial.verdict, "in a second thread");
}

void check_sharing(struct trial *trial, struct round round)
{
	HsaSharedMemoryHandle handle;

	trial_share(trial, round.size,
		    node_vram(trial->gpu) && round.number % 2 == 0 ? VIDEO_MEMORY : PINNED_MEMORY,
		    &handle);
}

static void live_as_child(struct trial *trial, struct child *parent, struct area inherited)
{
	HsaPointerInfo info;
	char go;

	if (trial_goes_on(trial) && !hsaKmtQueryPointerInfo(inherited.memory, &info))
		trial_stop(trial, FAILED, "still has its parent's buffer");
	trial->seed = ~trial->seed;
	child_receive(parent, trial, &go, sizeof(go));
	exercise(trial, trial_stage(trial, inherited.size), "memory");
}

/* While a child shares the pages, a write by the parent may move them from under the GPU. */
void check_fork(struct trial *trial, struct round round)
{
	const uint32_t node = trial->gpu->id;
	struct area areas[3];
	struct child child;

	areas[0] = trial_allocate(trial, node, round.size, MEMORY(.HostAccess = 1));
	areas[1] = trial_allocate(trial, node, round.size, PINNED_MEMORY);
	areas[2] = trial_register(trial, trial_pages(trial, round.size), MEMORY(.CoarseGrain = 1));
	for (size_t i = 0; i < ARRAY_SIZE(areas); i++)
		trial_store(trial, areas[i]);

	if (child_start(&child, trial, CHILD_SECONDS)) {
		live_as_child(trial, &child, areas[0]);
		child_exit(&child, trial);
	}
	for (size_t i = 0; i < ARRAY_SIZE(areas); i++) {
		trial_verify(trial, areas[i], "a fork");
		exercise(trial, areas[i], "memory from before a fork");
	}
	child_send(&child, "", 1);
	child_join(&child, trial);
	for (size_t i = 0; i < ARRAY_SIZE(areas); i++)
		trial_verify(trial, areas[i], "the end of a child");
}
