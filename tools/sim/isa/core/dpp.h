// SPDX-License-Identifier: MIT
/* Data-parallel primitives: a source that each lane reads from another. */
#pragma once

#include "isa/core/wave.h"

/* Fills @moved from @row, and @lanes with those that take part. False if @dpp is invalid. */
bool dpp_move(const struct wave *wave, const struct dpp *dpp, const uint32_t *row, uint32_t *moved,
	      uint64_t *lanes);
