// SPDX-License-Identifier: MIT
/* Asks the loader which ROCr and which libhsakmt it would load, and runs none of them. */
#pragma once

#include "thunk.h"
#include "tree.h"

#define ROCR "libhsa-runtime64.so.1"

/* Each path is empty if the loader would not bring that library in. */
struct rocr {
	struct path path;
	struct path library; /* libhsakmt.so.1 */
	struct thunk thunk;
};

/* Whether @program is machine code that starts without a loader. */
bool program_is_static(const char *program);

/* Where a program would find the library of that name. Empty if nowhere. */
struct path library_path(const char *name);

/* These return whether there is a ROCr: among those that @program is linked to, or by its name. */
bool rocr_of_program(const char *program, struct rocr *rocr);
bool rocr_of_system(struct rocr *rocr);
