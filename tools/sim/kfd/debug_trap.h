// SPDX-License-Identifier: MIT
/* The debugger's side: the operations of DBG_TRAP. */
#pragma once

#include "kfd/process.h"

extern const struct kfd_ioctl debug_trap_ioctls[];
