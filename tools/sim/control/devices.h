// SPDX-License-Identifier: MIT
/* Makes the program's descriptors into the files that the simulated machine has there. */
#pragma once

#include "control/denials.h"

/* Enters @fd, which was just opened with @flags, in the table. Returns 0 or -errno. */
int devices_open(int fd, const char *normal, int flags, struct denial denial);

/* Recognises the descriptors that came through exec. */
void devices_adopt(void);
