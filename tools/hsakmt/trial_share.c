// SPDX-License-Identifier: MIT
/* Passes a buffer to a second process, as hipIpcGetMemHandle() and RCCL do. */
#include <inttypes.h>

#include "child.h"

#define PARTNER_SECONDS 30

/* Far from the seeds that either process counts through. */
#define REPLY_SEED(first) (~(first))

static void import(struct trial *trial, struct child *parent, uint64_t size)
{
	const uint32_t first = trial->seed++;
	HsaSharedMemoryHandle handle;
	HSAuint64 imported = size;
	struct area buffer;
	void *memory = NULL;

	child_receive(parent, trial, handle, sizeof(handle));
	(void)TRY(trial, hsaKmtRegisterSharedHandle(&handle, &memory, &imported),
		  "import a shared buffer");
	if (imported != size)
		trial_stop(trial, FAILED, "imported %" PRIu64 " bytes, not %" PRIu64,
			   (uint64_t)imported, size);
	buffer = trial_take_import(trial, memory, size);
	trial_expect(trial, buffer, first);
	trial_verify(trial, buffer, "an import");
	trial->seed = REPLY_SEED(first);
	trial_store(trial, buffer);
}

static void export(struct trial *trial, struct area buffer, HsaSharedMemoryHandle *handle)
{
	const HSAKMT_STATUS status = hsaKmtShareMemory(buffer.memory, buffer.size, handle);

	if (status == HSAKMT_STATUS_NOT_SUPPORTED && !system_exports_dma_bufs(trial->system))
		trial_stop(trial, SKIPPED, "that needs Linux 6.4 or AMD's out-of-tree driver");
	trial_accept(trial, status, "share a buffer");
}

void trial_share(struct trial *trial, uint64_t size, HsaMemFlags flags,
		 HsaSharedMemoryHandle *handle)
{
	const uint32_t first = trial->seed;
	struct child child;
	struct area buffer;

	if (trial->gpu->props.NumCPUCores)
		trial_stop(trial, SKIPPED, "an APU in the CPU's node has no buffers to share");
	/* The child starts first, so that it gets the buffer by its handle and in no other way. */
	if (child_start(&child, trial, PARTNER_SECONDS)) {
		import(trial, &child, size);
		child_exit(&child, trial);
	}
	buffer = trial_allocate(trial, trial->gpu->id, size, flags);
	trial_store(trial, buffer);
	if (trial_goes_on(trial))
		export(trial, buffer, handle);
	if (trial_goes_on(trial))
		child_send(&child, handle, sizeof(*handle));
	child_join(&child, trial);
	trial_expect(trial, buffer, REPLY_SEED(first));
	trial_verify(trial, buffer, "a second process wrote to a shared buffer");
}
