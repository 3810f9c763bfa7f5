// SPDX-License-Identifier: MIT
/* The driver's answers to a queue's hardware. */
#pragma once

#include "engine/queue.h"

/* For a queue whose context is its struct device. */
extern const struct hw_queue_ops interrupt_ops;
