// SPDX-License-Identifier: MIT
/* The hardware behind queues: threads that watch doorbells and run packets. Needs the lock. */
#pragma once

#include "engine/queue.h"

#define MAX_QUEUES 1024

/* The engines of one process. They are never freed. */
struct engine *engine_create(struct mm *mm);

/* It may drop the lock, once the queue is attached. */
void engine_attach(struct engine *engine, struct hw_queue *queue);

/* Stops the queue's waves, until the lock is next dropped. */
void engine_preempt(struct engine *engine, const struct hw_queue *queue);

/* Abandons whatever the queue was doing. */
void engine_detach(struct engine *engine, struct hw_queue *queue);

/* Looks at the doorbells now. A program that calls the driver has often just rung one. */
void engine_nudge(struct engine *engine);

/* The bytes that saving the queue's waves would take. Leaves both alone if there are none. */
void engine_wave_state(const struct engine *engine, const struct hw_queue *queue,
		       uint32_t *control_stack, uint32_t *save_area);
