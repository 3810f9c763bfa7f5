// SPDX-License-Identifier: MIT
#include "properties.h"

#include <string.h>

#define BLANKS " \t"

static const struct replacement {
	const char *from;
	const char *to; /* never longer */
} replacements[] = {
	{ "\r\r\n", "\n" }, /* converted twice */
	{ "\r\n", "\n" },   { "\r", "\n" },	{ "\u00a0", " " }, { "\u202f", " " },
	{ "\u200b", "" },   { "\ufeff", "" },	{ "\u2018", "'" }, { "\u2019", "'" },
	{ "\u201c", "\"" }, { "\u201d", "\"" }, { "\u2013", "-" },
};

static const struct replacement *replacement_at(const char *text)
{
	if (*text != '\r' && (unsigned char)*text < 0x80)
		return NULL;
	for (size_t i = 0; i < sizeof(replacements) / sizeof(*replacements); i++)
		if (!strncmp(text, replacements[i].from, strlen(replacements[i].from)))
			return &replacements[i];
	return NULL;
}

/* Of a terminal's escape sequence for colours at @text, or 0. */
static size_t colour_length(const char *text)
{
	const size_t length =
		text[0] == '\033' && text[1] == '[' ? 2 + strspn(text + 2, "0123456789;") : 0;

	return length && (text[length] == 'm' || text[length] == 'K') ? length + 1 : 0;
}

void text_tidy(char *text)
{
	bool in_margin = true;

	for (const char *from = text; *from;) {
		const struct replacement *replacement = replacement_at(from);
		const char *plain = replacement ? replacement->to : from;
		const char character = *plain;

		if (colour_length(from)) {
			from += colour_length(from);
			continue;
		}
		from += replacement ? strlen(replacement->from) : 1;
		if (!character || (in_margin && strchr(BLANKS ">", character)))
			continue;
		in_margin = character == '\n';
		*text++ = character;
	}
	*text = '\0';
}

static char lower(char character)
{
	return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool span_is(struct span span, const char *word)
{
	for (int i = 0; i < span.length; i++)
		if (lower(span.start[i]) != lower(word[i]))
			return false;
	return !word[span.length];
}

bool span_number(struct span span, uint64_t *value)
{
	static const char digits[] = "0123456789abcdef";
	const bool hex = span.length > 2 && span_is((struct span){ span.start, 2 }, "0x");
	const unsigned int base = hex ? 16 : 10;

	*value = 0;
	for (int i = hex ? 2 : 0; i < span.length; i++) {
		const char *digit = memchr(digits, lower(span.start[i]), base);

		if (!digit || __builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, digit - digits, value))
			return false;
	}
	return span.length;
}

bool property_next(const char **text, struct property *property)
{
	const char *at = *text;
	const char *end;

	if (!at || !*at)
		return false;
	end = strchrnul(at, '\n');
	*text = *end ? end + 1 : end;
	at += strspn(at, BLANKS);
	property->name = (struct span){ at, strcspn(at, BLANKS "\r\n") };
	at += property->name.length;
	at += strspn(at, BLANKS);
	while (end > at && strchr(BLANKS "\r", end[-1]))
		end--;
	property->value = (struct span){ at, end - at };
	return true;
}

bool property_find(const char *text, const char *name, uint64_t *value)
{
	struct property property;

	while (property_next(&text, &property))
		if (span_is(property.name, name))
			return span_number(property.value, value);
	return false;
}

uint64_t property_value(const char *text, const char *name)
{
	uint64_t value;

	return property_find(text, name, &value) ? value : 0;
}

static bool take_number(const char **text, unsigned int *number)
{
	const struct span digits = { *text, strspn(*text, "0123456789") };
	uint64_t value;

	if (!span_number(digits, &value) || value > INT32_MAX)
		return false;
	*text += digits.length;
	*number = value;
	return true;
}

bool range_next(const char **list, unsigned int *first, unsigned int *last)
{
	const char *at = *list;

	if (!at || !take_number(&at, first))
		return false;
	*last = *first;
	if (*at == '-') {
		at++;
		if (!take_number(&at, last) || *last < *first)
			return false;
	}
	*list = at + (*at == ',');
	return true;
}
