// SPDX-License-Identifier: MIT
/* The library's own thread, and the host's. */
#pragma once

#include <pthread.h>

/* The thread blocks every signal, so that none of the host's goes to it. Returns 0 or -errno. */
int thread_start(pthread_t *thread, void *(*run)(void *));

/*
 * Keeps dlclose() from taking the code from under a thread, which it could where the library was
 * linked into another as an archive. It takes the loader's lock, so the caller must hold none.
 */
void thread_keep_code_loaded(void);

void thread_sleep(int milliseconds);

/* Threads are numbered in the order in which they ask, so that they spread evenly over locks. */
unsigned int thread_number(void);
