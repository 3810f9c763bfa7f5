// SPDX-License-Identifier: MIT
/* Explains a GPU memory fault in the log. */
#pragma once

#include "fmm/fmm.h"

/* Names the address, the access, and the buffer that holds the address or those on each side. */
void fault_report(struct fmm *fmm, const struct node_table *nodes,
		  const HsaMemoryAccessFault *fault);
