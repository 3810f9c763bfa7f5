// SPDX-License-Identifier: MIT
/* Scratch memory: one range for each GPU, whose pieces get memory only while they are mapped. */
#pragma once

#include "fmm/state.h"

/* The caller has acquired @scratch. */

int scratch_map(struct object *scratch, uint64_t address, uint64_t size);
int scratch_unmap(struct object *scratch, uint64_t address);

/* Like index_destroy(). */
int scratch_destroy(struct fmm *fmm, struct object *scratch);
