// SPDX-License-Identifier: MIT
/* A scratch range has memory only in the pieces that are mapped. Each piece is a blob. */
#pragma once

#include "virtio/buffer.h"

HSAKMT_STATUS scratch_map(struct guest *guest, struct buffer *scratch, uint64_t address,
			  uint64_t size, uint64_t *gpu_address);
HSAKMT_STATUS scratch_unmap(struct guest *guest, struct buffer *scratch, uint64_t address);
HSAKMT_STATUS scratch_free(struct guest *guest, struct buffer *scratch);
