// SPDX-License-Identifier: MIT
/* Converts between the API's memory flags and the driver's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "hsakmt/hsakmttypes.h"

uint32_t flags_to_driver(HsaMemFlags flags, bool vram, bool disable_cache);
uint32_t flags_for_registration(HsaMemFlags flags);
HsaMemFlags flags_from_driver(uint32_t flags);
