// SPDX-License-Identifier: MIT
#pragma once

#include "isa/core/target.h"

/* In the order of enum isa_target. */
extern const struct target isa_targets[ISA_TARGETS];
