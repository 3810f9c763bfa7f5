// SPDX-License-Identifier: MIT
/*
 * With libdtif.so, ROCr does not listen for GPU faults and resets, and would wait for ever for work
 * that one has stopped. So a thread of ours listens, and ends the program as ROCr otherwise does.
 */
#pragma once

#include "hsakmt/hsakmt.h"

/* These are counted, and need the library open. */
HSAKMT_STATUS faults_watch(void);
void faults_unwatch(void);
