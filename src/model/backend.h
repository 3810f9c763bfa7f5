// SPDX-License-Identifier: MIT
/* The backend that HSA_MODEL_TOPOLOGY asks for in place of the driver. */
#pragma once

#include "os/backend.h"

extern const struct backend model_backend;

bool model_is_requested(void);
