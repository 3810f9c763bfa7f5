// SPDX-License-Identifier: MIT
/* A forked process that opens the library for itself, and may crash or hang without harm. */
#pragma once

#include <sys/types.h>

#include "trial.h"

/* Each of the two processes has one, which stands for the other. */
struct child {
	pid_t pid;
	int channel;
	int seconds; /* that an answer may take */
};

/*
 * Forks, and returns true in the child. @trial fails in the parent if there is no child, and in the
 * child if the library does not open. The child's trial holds nothing of the parent's.
 */
bool child_start(struct child *child, struct trial *trial, int seconds);

void child_send(const struct child *other, const void *message, size_t size);

/* If the child is gone or silent instead, this stops it, and @trial fails with the reason. */
bool child_receive(struct child *other, struct trial *trial, void *message, size_t size);

/* Ends the child's trial and the child, whose verdict the parent gets from child_join(). */
_Noreturn void child_exit(const struct child *parent, struct trial *trial);
void child_join(struct child *child, struct trial *trial);

/* Lets the child find its channel closed, and waits for its end. */
void child_dismiss(struct child *child);
