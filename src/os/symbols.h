// SPDX-License-Identifier: MIT
/* The dynamic symbols of a loaded program or library. */
#pragma once

#include <stdbool.h>

struct symbol {
	const char *name;
	const char *version; /* that an import asks for, or NULL */
	bool imported;
};

/*
 * Calls @visit for each symbol whose name starts with @prefix, in the object that holds @code. This
 * takes the loader's lock, so the caller must hold none of the library's.
 */
void symbols_visit(const void *code, const char *prefix,
		   void (*visit)(const struct symbol *symbol, void *data), void *data);

/* The program's entry point if @code is part of the program, which is never unloaded. Else @code.
 */
const void *symbols_stand_in(const void *code);
