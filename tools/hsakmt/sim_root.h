// SPDX-License-Identifier: MIT
/* The temporary directory of a simulated machine. */
#pragma once

#include "tree.h"

/* The loader splits LD_PRELOAD at these, and has no way to quote them. */
#define PRELOAD_SEPARATORS " :"

/*
 * Makes a directory that lasts until this process and all its descendants have ended, however they
 * end. Its path has no PRELOAD_SEPARATORS. Complains if it fails.
 */
bool sim_root_create(struct path *root);
