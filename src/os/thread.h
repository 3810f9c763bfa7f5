// SPDX-License-Identifier: MIT
/* A thread of the library's own. */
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
