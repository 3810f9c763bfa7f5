// SPDX-License-Identifier: MIT
/* Which thunk a program or library holds or asks for, told by the strings in its file. */
#pragma once

#include <stdbool.h>

enum thunk_kind {
	THUNK_NONE,
	THUNK_LOADED, /* it loads a libhsakmt.so.1 */
	THUNK_OURS,   /* this library is built in */
	THUNK_AMDS,   /* AMD's is */
};

struct thunk {
	enum thunk_kind kind;
	bool yields_to_dtif; /* it is a ROCr that loads libdtif.so when asked to */
};

/* A file that cannot be read has none. */
struct thunk thunk_of(const char *path);

/* Whether this process's environment asks ROCr to load libdtif.so. */
bool dtif_is_enabled(void);

/* For a file that holds AMD's thunk and does not yield. */
#define REBUILD_REMEDY \
	"rebuild it against this library with tools/rebuild-rocr, or use ROCm 7.0 or later"
