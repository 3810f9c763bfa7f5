// SPDX-License-Identifier: MIT
/*
 * Real work for one GPU, as the doctor and the self-test give it. A trial owns all that it makes.
 * After its first failure every step does nothing, so a caller needs no error handling of its own.
 */
#pragma once

#include "system.h"

#define TRIAL_TIMEOUT_MS 5000

#define MEMORY(...)    ((HsaMemFlags){ .ui32 = { __VA_ARGS__ } })
#define STAGING_MEMORY MEMORY(.HostAccess = 1, .NoNUMABind = 1, .Uncached = 1)
#define CODE_MEMORY    MEMORY(.HostAccess = 1, .NoNUMABind = 1, .Uncached = 1, .ExecuteAccess = 1)
#define PINNED_MEMORY  MEMORY(.HostAccess = 1, .NonPaged = 1, .GTTAccess = 1, .Uncached = 1)
#define VIDEO_MEMORY   MEMORY(.NonPaged = 1, .CoarseGrain = 1)

enum outcome {
	PASSED,
	SKIPPED,
	FAILED,
	STUCK, /* failed, and the GPU had better get no more work */
};

struct verdict {
	enum outcome outcome;
	struct label reason; /* completes a sentence that starts with the GPU's name */
};

/* Some memory, with a model of it that every step keeps up to date. */
struct area {
	void *memory;	  /* as the library knows it */
	uint64_t address; /* for the GPU */
	uint64_t size;
	void *expected;
	bool visible; /* to the CPU */
};

struct trial_queue {
	HsaQueueResource resource;
	struct area ring;
	uint64_t submitted; /* bytes for the copy engine, packets for the compute engine */
};

struct trial {
	const struct system *system;
	const struct node *gpu;
	uint32_t seed; /* of the next pattern */
	struct verdict verdict;

	struct holding *holdings;
	HsaEvent *done;
	HsaEvent *fault;
	struct trial_queue copier;
	struct trial_queue computer;
	struct area control;
	struct area code;
};

static inline bool trial_goes_on(const struct trial *trial)
{
	return trial->verdict.outcome == PASSED;
}

/* Both keep the first verdict that is not PASSED. */
FORMAT(3, 4) void trial_stop(struct trial *trial, enum outcome outcome, const char *format, ...);
void trial_adopt(struct trial *trial, const struct verdict *verdict, const char *where);

/* Makes @call of the library, which must succeed. @step completes "cannot". */
#define TRY(trial, call, step) (trial_goes_on(trial) && trial_accept(trial, call, step))
bool trial_accept(struct trial *trial, HSAKMT_STATUS status, const char *step);

/* Releases everything, which may fail too. A second call does no harm. */
struct verdict trial_end(struct trial *trial);

/* Memory */

/* These give memory that is mapped on the trial's GPU. */
struct area trial_allocate(struct trial *trial, uint32_t node, uint64_t size, HsaMemFlags flags);
struct area trial_allocate_aligned(struct trial *trial, uint32_t node, uint64_t size,
				   uint64_t alignment, HsaMemFlags flags);
struct area trial_stage(struct trial *trial, uint64_t size);
struct area trial_register(struct trial *trial, struct area pages, HsaMemFlags flags);
struct area trial_take_import(struct trial *trial, void *memory, uint64_t size);

/* Ordinary pages, of which the library knows nothing. */
struct area trial_pages(struct trial *trial, uint64_t size);

struct area area_part(struct area whole, uint64_t offset, uint64_t size);

/* Changes only the model, to the pattern of @seed. */
void trial_expect(struct trial *trial, struct area area, uint32_t seed);

/* The CPU writes the next pattern, or compares every byte. @after says what came before. */
void trial_write(struct trial *trial, struct area area);
void trial_read(struct trial *trial, struct area area, const char *after);

/* Events */

HsaEvent *trial_event(struct trial *trial, HSA_EVENTTYPE type, bool manual, bool set);

/* Waits for the work that was last started, which @work names. */
void trial_wait(struct trial *trial, const char *work);

/* For the engines: makes a queue, and the events that trial_wait() uses. */
void trial_open_queue(struct trial *trial, struct trial_queue *queue, HSA_QUEUE_TYPE type);

/* The copy engine. A copy has the size of @to. */

#define COPY_SUBMISSION_SIZE 256
#define LONGEST_COPY	     (2 << 20) /* that can be started at once */

/* Signals @event, or the trial's own if that is NULL. */
void trial_start_copy(struct trial *trial, struct area to, struct area from, HsaEvent *event);
void trial_copy(struct trial *trial, struct area to, struct area from);

/* As trial_write() and trial_read(), but through the GPU. */
void trial_store(struct trial *trial, struct area area);
void trial_verify(struct trial *trial, struct area area, const char *after);

/* The compute engine, from gfx9 on */

#define AQL_PACKET_SIZE 64

/* Why no kernel can run on @gpu, or NULL. */
const char *kernel_obstacle(const struct node *gpu);

/* Covers the whole words of @to. Where no kernel can run, a packet that only signals stands in. */
void trial_start_kernel(struct trial *trial, struct area to, struct area from);
void trial_finish_kernel(struct trial *trial);
void trial_compute(struct trial *trial, struct area to, struct area from);

/* Other processes */

/* Has a second process read a new buffer and overwrite it. Call it first in a trial. */
void trial_share(struct trial *trial, uint64_t size, HsaMemFlags flags,
		 HsaSharedMemoryHandle *handle);
