// SPDX-License-Identifier: MIT
/* A table of text, printed with its columns aligned. The first row is the heading. */
#pragma once

#include "text.h"

struct table {
	size_t columns;
	size_t count;
	struct label *cells;
};

/* Cells are added row by row. */
FORMAT(2, 3) void table_add(struct table *table, const char *format, ...);

/* Starts a table from headings that are separated by '|'. */
struct table table_start(const char *headings);

/* Prints the table, with @gap spaces between columns, and frees it. */
void table_finish(struct table *table, int gap);
