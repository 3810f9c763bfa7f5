// SPDX-License-Identifier: MIT
/* How the rest of the driver raises events. All of it needs the lock. */
#pragma once

#include "driver/driver.h"

/* As SET_EVENT: -EINVAL unless @id is a signal event. */
int event_set(uint32_t id);

/* A GPU's interrupt. If @id's slot is idle, it sets all events whose slots are not. */
void event_interrupt(uint32_t id);

void event_signal_memory_fault(const struct kfd_hsa_memory_exception_data *fault);
void event_signal_reset(uint32_t gpu_id, uint32_t cause);
