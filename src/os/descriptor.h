// SPDX-License-Identifier: MIT
/*
 * Descriptors that we keep for life. A forked child may close them all and open other files, even
 * the same devices, before it calls us. So ours carry a mark, and only those are closed.
 */
#pragma once

enum descriptor_state {
	DESCRIPTOR_OURS,
	DESCRIPTOR_CLOSED,
	DESCRIPTOR_REUSED,
};

/* Opens a device for reading and writing. Returns the descriptor, without a mark, or -errno. */
int descriptor_open_device(const char *path);

/* Marks the open file, and so every duplicate of @fd. */
void descriptor_mark(int fd);

enum descriptor_state descriptor_state(int fd);
void descriptor_close_if_ours(int fd);
