// SPDX-License-Identifier: MIT
/* The library being measured, and which of its functions the rows time. */
#pragma once

#include "bench/frame/trial.h"

/* A row that fails ends its process, whose exit status is then an enum fate. */
void library_load(const char *path, bool is_ours);

/* Call this before the first fork, and the next in each child after its rows. */
void coverage_init(void);
void coverage_note(void);

/* Names each export that no row has timed and none has excused. Returns how many there are. */
unsigned int coverage_report(void);
