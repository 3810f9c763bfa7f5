// SPDX-License-Identifier: MIT
#pragma once

/* Threads are numbered in the order in which they ask, so that they spread evenly over locks. */
unsigned int thread_number(void);
