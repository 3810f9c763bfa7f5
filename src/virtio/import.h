// SPDX-License-Identifier: MIT
#pragma once

#include "virtio/buffer.h"

/* Undoes vhsaKmtRegisterGraphicsHandleToNodes(). */
HSAKMT_STATUS import_remove(struct guest *guest, struct buffer *buffer);
