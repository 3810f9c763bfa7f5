// SPDX-License-Identifier: MIT
/* The loops that execute decoded instructions. */
#pragma once

#include "isa/core/wave.h"

/* Runs the wave until it stops by itself or has used up @budget, which it counts down. */
enum step run_wave(struct wave *wave, unsigned int *budget);

/*
 * The same for twins, until either stops. The one that is behind runs alone until they meet.
 * @met tells whether they ever did.
 */
enum step run_twins(struct wave *even, struct wave *odd, unsigned int *budget, bool *met);
