// SPDX-License-Identifier: MIT
#pragma once

#include <pthread.h>

/*
 * Protects what the server reads, and is held wherever one of this directory's descriptors is open
 * but not yet on a list. A fork takes it too, so the child can close them all. Its holder never
 * waits for another process.
 */
extern pthread_mutex_t share_lock __attribute__((visibility("hidden")));

/* Taken before that, to add and remove shares: it lasts while the server starts and stops. */
extern pthread_mutex_t share_offers_lock __attribute__((visibility("hidden")));
