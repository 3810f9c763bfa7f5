// SPDX-License-Identifier: MIT
/* The pages behind buffers, doorbells and event slots. They start zeroed and cost nothing idle. */
#pragma once

#include "driver/driver.h"

/* Returns one reference, or NULL if @size is absurd. */
struct storage *storage_create(uint64_t size);
struct storage *storage_get(struct storage *storage);
void storage_put(struct storage *storage);

/* The simulator's own view, valid while a reference is held. NULL if address space ran out. */
void *storage_host(struct storage *storage);
