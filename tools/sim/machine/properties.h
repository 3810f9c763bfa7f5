// SPDX-License-Identifier: MIT
/*
 * Parses the text of a machine's files. Nothing here allocates, locks or calls the system, so the
 * driver can use it at any time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A part of a text, with no terminator of its own. */
struct span {
	const char *start;
	int length;
};

/* A line's first word, and the rest without the spaces around it. Either may be empty. */
struct property {
	struct span name;
	struct span value;
};

/*
 * Undoes in place what editors and mail clients do to a text: it drops invisible marks, colours and
 * the
 * ">" that quotes a line, and makes spaces, quotation marks and line ends plain. Lines keep their
 * numbers.
 */
void text_tidy(char *text);

/* Ignores letter case. */
bool span_is(struct span span, const char *word);

/* False unless all of @span is one number of 64 bits, in decimal or with "0x". */
bool span_number(struct span span, uint64_t *value);

/* Splits the line at *@text and moves on to the next. False at the end, and for a NULL text. */
bool property_next(const char **text, struct property *property);

/* Finds the line "@name NUMBER". */
bool property_find(const char *text, const char *name, uint64_t *value);

/* The same, for a number that is 0 when absent. */
uint64_t property_value(const char *text, const char *name);

/* Reads the next range of a list such as "0-3,8". False at the end, and for a NULL list. */
bool range_next(const char **list, unsigned int *first, unsigned int *last);
