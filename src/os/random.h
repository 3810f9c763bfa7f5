// SPDX-License-Identifier: MIT
#pragma once

#include <stddef.h>

/* Up to 256 bytes that nobody can guess. Returns 0 or -errno. */
int random_fill(void *bytes, size_t size);
