// SPDX-License-Identifier: MIT
/* Transfers between files and GPU buffers, which only AMD's out-of-tree driver has. */
#pragma once

#include "kfd/kfd.h"

/* Returns 0 or -errno, and always fills @result. */
int kfd_storage_transfer(const struct kfd_ais_in_args *request, struct kfd_ais_out_args *result);
