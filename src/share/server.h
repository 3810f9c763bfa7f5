// SPDX-License-Identifier: MIT
/* The socket and the thread that answer importers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* For these two, the caller holds share_offers_lock but not share_lock. */

/* Starts it unless it runs, and gives the number in its name. Returns 0 or -errno. */
int share_server_start(uint32_t *number);
void share_server_stop(void);

/* In a child, which has no thread to stop: closes the sockets. */
void share_server_forget(void);
