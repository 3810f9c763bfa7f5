// SPDX-License-Identifier: MIT
#include "json.h"

#include <inttypes.h>

#include "text.h"

static char closers[8];
static int depth;
static bool has_members;

static void begin_member(const char *key)
{
	if (depth)
		printf("%s\n%*s", has_members ? "," : "", 2 * depth, "");
	if (key)
		printf("\"%s\": ", key);
	has_members = true;
}

void json_open(const char *key, char bracket)
{
	begin_member(key);
	putchar(bracket);
	closers[depth++] = bracket == '{' ? '}' : ']';
	has_members = false;
}

void json_close(void)
{
	depth--;
	if (has_members)
		printf("\n%*s", 2 * depth, "");
	printf("%c%s", closers[depth], depth ? "" : "\n");
	has_members = true;
}

void json_string(const char *key, const char *value)
{
	begin_member(key);
	if (!value) {
		fputs("null", stdout);
		return;
	}
	putchar('"');
	print_escaped(value);
	putchar('"');
}

void json_number(const char *key, uint64_t value)
{
	begin_member(key);
	printf("%" PRIu64, value);
}

void json_bool(const char *key, bool value)
{
	begin_member(key);
	fputs(value ? "true" : "false", stdout);
}
