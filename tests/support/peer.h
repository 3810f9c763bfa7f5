// SPDX-License-Identifier: MIT
/* Other processes for a test to share memory with. */
#pragma once

#include <sys/types.h>

#include "support/memory.h"

/* Another process, as either of the two sees it. */
struct peer {
	pid_t pid;
	int channel;
};

/* Forks. The child runs @body, in which assertions work, and gets the parent as its peer. */
struct peer peer_start(void (*body)(struct peer parent));

/* Waits for the child, and fails unless it ended well. */
void peer_finish(struct peer peer);
void peer_kill(struct peer peer);

void peer_tell(struct peer peer, const void *message, size_t size);
void peer_hear(struct peer peer, void *message, size_t size);

/* Returns once both have called it. */
void peer_meet(struct peer peer);

/* A handle that can be assigned and returned. */
struct handle {
	HsaSharedMemoryHandle words;
};

struct handle share(void *address);
void *import(struct handle handle);

/* Releases the import, if there is one. */
HSAKMT_STATUS try_import(struct handle handle);

void send_handle(struct peer peer, struct handle handle);
struct handle receive_handle(struct peer peer);

/* A page of VRAM on node 1 that starts with @value. */
uint32_t *page_with(uint32_t value);

/* A body for peer_start(): sends the handle of page_with(EXPORTED), and ends at peer_meet(). */
#define EXPORTED 0x5eed
void export_a_page(struct peer parent);

/* How many descriptors of this process lead to something whose name starts with @prefix. */
unsigned int count_descriptors(const char *prefix);

double seconds_now(void);
