// SPDX-License-Identifier: MIT
/* Steps through a string. Unlike sscanf(), these ignore the locale and notice overflow. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* Consumes @wanted if it comes next. */
static inline bool scan_char(const char **text, char wanted)
{
	if (**text != wanted)
		return false;
	(*text)++;
	return true;
}

static inline void scan_blanks(const char **text)
{
	while (**text == ' ' || **text == '\t')
		(*text)++;
}

/* Consumes the end of a line, be it LF, CRLF or CR, or finds the end of the string. */
static inline bool scan_line_end(const char **text)
{
	bool had_return;

	scan_blanks(text);
	had_return = scan_char(text, '\r');
	return scan_char(text, '\n') || had_return || !**text;
}

/* Consumes a decimal number, which must not exceed @max. */
static inline bool scan_number(const char **text, uint64_t max, uint64_t *value)
{
	const char *at = *text;
	uint64_t sum = 0;

	if (!is_digit(*at))
		return false;
	for (; is_digit(*at); at++)
		if (__builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_add_overflow(sum, *at - '0', &sum))
			return false;

	*text = at;
	*value = sum;
	return sum <= max;
}

static inline bool scan_u32(const char **text, uint32_t *value)
{
	uint64_t wide;

	if (!scan_number(text, UINT32_MAX, &wide))
		return false;
	*value = wide;
	return true;
}
