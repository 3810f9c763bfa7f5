// SPDX-License-Identifier: MIT
/* Finds the driver's buffer behind a range of addresses. */
#pragma once

#include "fmm/fmm.h"

/* Gives its handle, and where the range starts in it. -ENOENT unless one buffer holds it all. */
int fmm_locate(struct fmm *fmm, const void *address, uint64_t size, uint64_t *handle,
	       uint64_t *offset);
