// SPDX-License-Identifier: MIT
/* Queues on bench_gpu, for rows that need some. */
#pragma once

#include "bench/bench.h"

/* A row's @prepare and @finish, which make and destroy @count stopped AQL queues. */
void make_queues(unsigned long count);
void destroy_queues(void);

/* The newest of them. */
extern HSA_QUEUEID bench_queue;
