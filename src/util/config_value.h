// SPDX-License-Identifier: MIT
/* Reads environment variables as people type them. The command compiles this in too. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A name for a number. A list of them ends with a NULL text. */
struct config_word {
	const char *text;
	unsigned int value;
};

/* "yes", "off" and the like. */
extern const struct config_word config_switch_words[];

/*
 * Copies a variable's value without the white space or quotes around it. Returns its length, which
 * is 0 if it is unset or empty, or -E2BIG. A set-user-ID program sees no variables.
 */
int config_text(const char *name, char *text, size_t size);

/* False unless @text is one of @words, which may be NULL, or a number up to @max. */
bool config_parse(const char *text, const struct config_word *words, unsigned int max,
		  unsigned int *value);
