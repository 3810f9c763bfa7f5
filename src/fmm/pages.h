// SPDX-License-Identifier: MIT
/* Ordinary host pages that a GPU will use. */
#pragma once

#include "fmm/state.h"

/* Applies @flags' NUMA policy for @node, keeps the pages from children, and asks for huge ones. */
int pages_prepare(struct fmm *fmm, const struct node *node, HsaMemFlags flags, uint64_t address,
		  uint64_t size);

/* Makes an APU's "VRAM" from host pages near it. */
int pages_import_udmabuf(struct fmm *fmm, struct object *obj);
