// SPDX-License-Identifier: MIT
/*
 * The buffers that this process offers, by their tickets' slots. Changing the table needs both
 * locks of share/lock.h, and reading it needs either.
 */
#pragma once

#include "share/share.h"

/* Fills in the ticket's slot. Returns 0 or -ENOMEM. */
int share_table_add(struct share *share);
void share_table_remove(const struct share *share);
bool share_table_is_empty(void);

/* The share whose ticket equals @ticket, or NULL. */
const struct share *share_table_find(const struct share_ticket *ticket);

/* Empties the table. After a raw clone() it may be half changed, and must not be @freed. */
void share_table_clear(bool freed);
