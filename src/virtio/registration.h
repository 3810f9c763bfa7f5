// SPDX-License-Identifier: MIT
/*
 * The program's own memory, pinned for the host, which sees it at another address.
 *
 * Registrations of several sizes may start at one address, and are listed from the shortest. A call
 * that gives only the address could mean any of them, so it takes effect once every call there is
 * balanced. The functions that undo take the first of such a list.
 */
#pragma once

#include "virtio/buffer.h"

HSAKMT_STATUS registration_add(struct guest *guest, uint64_t address, uint64_t size,
			       HsaMemFlags flags);

/* The shortest of the list that holds these bytes, or NULL. */
struct buffer *registration_holding(struct buffer *first, uint64_t address, uint64_t size);

HSAKMT_STATUS registration_unmap(struct guest *guest, struct buffer *first);
HSAKMT_STATUS registration_remove(struct guest *guest, struct buffer *first);
