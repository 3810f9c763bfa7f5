// SPDX-License-Identifier: MIT
#pragma once

#include "fmm/object.h"

/* Acquires the object whose buffer holds all of the range, or returns NULL. */
struct object *share_acquire_buffer(struct fmm *fmm, uint64_t address, uint64_t size);
