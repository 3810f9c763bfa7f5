// SPDX-License-Identifier: MIT
/* No call of ours is a cancellation point: a thread that ended there would keep what it holds. */
#pragma once

#include <pthread.h>

static inline int cancel_disable(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}

static inline void cancel_restore(const int *state)
{
	pthread_setcancelstate(*state, NULL);
}

/* A declaration for a block that opens, closes, reads, writes or waits. It lasts to the end. */
#define NO_CANCELLATION \
	__attribute__((cleanup(cancel_restore), unused)) const int cancel_state = cancel_disable()
