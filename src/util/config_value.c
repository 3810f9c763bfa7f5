// SPDX-License-Identifier: MIT
#include "util/config_value.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct config_word config_switch_words[] = {
	{ "false", 0 }, { "no", 0 }, { "n", 0 },  { "off", 0 }, { "true", 1 },
	{ "yes", 1 },	{ "y", 1 },  { "on", 1 }, { NULL, 0 },
};

static bool is_wrapping(char c)
{
	return isspace((unsigned char)c) || c == '"' || c == '\'';
}

int config_text(const char *name, char *text, size_t size)
{
	const char *value = secure_getenv(name);
	size_t length;

	text[0] = '\0';
	if (!value)
		return 0;

	while (is_wrapping(*value))
		value++;
	length = strlen(value);
	while (length && is_wrapping(value[length - 1]))
		length--;
	if (length >= size)
		return -E2BIG;

	memcpy(text, value, length);
	text[length] = '\0';
	return length;
}

bool config_parse(const char *text, const struct config_word *words, unsigned int max,
		  unsigned int *value)
{
	unsigned long number;
	char *end;

	for (; words && words->text; words++) {
		if (!strcasecmp(text, words->text)) {
			*value = words->value;
			return true;
		}
	}

	number = strtoul(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	*value = number;
	return !*end && number <= max;
}
