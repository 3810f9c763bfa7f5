// SPDX-License-Identifier: MIT
/* The hardware behind queues: one thread that watches doorbells and runs packets. Needs the lock.
 */
#pragma once

#include "driver/queue.h"

void engine_attach(struct queue *queue);

/* Abandons whatever the queue was doing. */
void engine_detach(struct queue *queue);

/* The bytes that saving the queue's waves would take. Leaves both alone if there are none. */
void engine_wave_state(const struct queue *queue, uint32_t *control_stack, uint32_t *save_area);
