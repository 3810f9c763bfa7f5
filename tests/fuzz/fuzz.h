// SPDX-License-Identifier: MIT
/* A target defines fuzz(). Any abort, leak or sanitizer report is a failure. */
#pragma once

#undef NDEBUG
#include <assert.h>

/* @text is the input up to its first zero byte, and the target's to change. */
void fuzz(char *text);
