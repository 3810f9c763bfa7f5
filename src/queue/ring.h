// SPDX-License-Identifier: MIT
/* Tells a GPU of new packets, for a client that leaves the doorbell to the library. */
#pragma once

#include "queue/queue.h"

/* Takes no lock. -EOPNOTSUPP for an AQL queue whose doorbell does not count packets. */
int queue_ring_doorbell(const struct queue_view *queue);
