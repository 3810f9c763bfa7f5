// SPDX-License-Identifier: MIT
#include "table.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

void table_add(struct table *table, const char *format, ...)
{
	va_list args;

	table->cells = resize(table->cells, table->count + 1, sizeof(*table->cells));
	va_start(args, format);
	vsnprintf(table->cells[table->count++].text, sizeof(table->cells->text), format, args);
	va_end(args);
}

struct table table_start(const char *headings)
{
	struct table table = { 0 };

	do {
		const int length = strcspn(headings, "|");

		table_add(&table, "%.*s", length, headings);
		headings += length;
	} while (*headings++);
	table.columns = table.count;
	return table;
}

void table_finish(struct table *table, int gap)
{
	int *widths = allocate(table->columns, sizeof(*widths));
	int owed = 0; /* spaces wait for more text, so that no line ends in them */

	for (size_t i = 0; i < table->count; i++)
		if (widths[i % table->columns] < (int)strlen(table->cells[i].text))
			widths[i % table->columns] = strlen(table->cells[i].text);
	for (size_t i = 0; i < table->count; i++) {
		const char *text = table->cells[i].text;

		if (*text) {
			printf("%*s", owed, "");
			owed = 0;
		}
		if (i < table->columns)
			print_coloured(BOLD, text);
		else
			print_clean(text);
		owed += widths[i % table->columns] - (int)strlen(text) + gap;
		if ((i + 1) % table->columns == 0) {
			putchar('\n');
			owed = 0;
		}
	}
	free(widths);
	free(table->cells);
}
