// SPDX-License-Identifier: MIT
/*
 * Hands dma-bufs to other processes, for drivers that have no IPC handles of their own. While a
 * process shares any buffer, a thread of it answers on a socket; an importer shows a ticket there
 * and gets a descriptor. docs/sharing.md has the reasons. Functions return 0 or -errno.
 */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

#define ERR_NOT_OFFERED ESTALE	     /* by anyone, under that ticket */
#define ERR_OTHER_USER	EKEYREJECTED /* runs the exporter */
#define ERR_NO_ANSWER	ETIMEDOUT

/* Where the driver's handles have a small number, so that no thunk takes a ticket for one. */
#define SHARE_FORMAT 0x31726873

/* What the exporter's caller gets as a handle, and what the importer sends back. */
struct share_ticket {
	uint32_t secret[4];
	uint32_t format;
	uint32_t slot;	   /* in the exporter's table */
	uint32_t borrowed; /* 0, but ROCr keeps a fragment's offset here between the two calls */
	uint32_t server;   /* names the socket; random, and unrelated to the secret */
};

/* What an importer cannot learn from the dma-buf. */
struct share_details {
	uint32_t gpu_id;
	uint32_t flags;
	uint32_t aperture;
};

struct share {
	struct share_ticket ticket;
	struct share_details details;
	uint64_t handle; /* the driver's */
	bool is_being_freed;
};

/* Looks at a dma-buf, or imports it. A fork waits until this returns and @fd is closed. */
typedef int share_use_fn(void *context, int fd, const struct share_details *details);

/* Exporting */

/* Offers a buffer, if the driver exports it and @check accepts the result. */
int share_offer(uint64_t handle, const struct share_details *details, share_use_fn *check,
		void *context, struct share **share);

/* Frees the driver's buffer and @share. If the driver refuses, both stay as they were. */
int share_free_buffer(struct share *share);

/* Importing */

/* Waits a limited time for the exporter, and calls @use with what it sends. */
int share_fetch(const struct share_ticket *ticket, share_use_fn *use, void *context);

/* Forks. A child neither serves nor holds what its parent shares. */

void share_before_fork(void);
void share_after_fork_in_parent(void);
void share_after_fork_in_child(void);

/* For a child that no fork handler has seen. */
void share_forget_parent(void);
