// SPDX-License-Identifier: MIT
#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

struct label label_format(const char *format, ...)
{
	struct label label;
	va_list args;

	va_start(args, format);
	vsnprintf(label.text, sizeof(label.text), format, args);
	va_end(args);
	return label;
}

struct label label_size(uint64_t bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
	double size = bytes;
	size_t unit = 0;

	for (; size >= 1024; unit++)
		size /= 1024;
	return label_format("%.*g %s", size < 100 ? 3 : 4, size, units[unit]);
}

struct label label_target(HSA_ENGINE_ID engine)
{
	return label_format("gfx%u%x%x", engine.ui32.Major, engine.ui32.Minor,
			    engine.ui32.Stepping);
}

/* The library widens each byte of a name, so narrowing gives the bytes back. */
struct label label_name(const HsaNodeProperties *node)
{
	struct label label = { 0 };
	size_t length = 0;

	for (; length < HSA_PUBLIC_NAME_SIZE && node->MarketingName[length]; length++)
		label.text[length] = node->MarketingName[length];
	while (length && label.text[length - 1] == ' ')
		label.text[--length] = '\0';
	return length ? label : label_format("unnamed");
}

struct label label_pci_address(const HsaNodeProperties *node)
{
	return label_format("%04x:%02x:%02x.%u", node->Domain, node->LocationId >> 8 & 0xff,
			    node->LocationId >> 3 & 0x1f, node->LocationId & 7);
}

static void print_text(const char *text, const char *escaped)
{
	const char *end = text + strlen(text);

	while (text < end) {
		mbstate_t state = { 0 };
		wchar_t character;
		const size_t length = mbrtowc(&character, text, end - text, &state);

		if (length > (size_t)(end - text) || !iswprint(character)) {
			putchar('?');
			text++;
			continue;
		}
		if (strchr(escaped, *text))
			putchar('\\');
		fwrite(text, 1, length, stdout);
		text += length;
	}
}

void print_clean(const char *text)
{
	print_text(text, "");
}

void print_escaped(const char *text)
{
	print_text(text, "\"\\");
}

static bool wants_colour(void)
{
	const char *refusal = getenv("NO_COLOR");
	const char *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && !(refusal && *refusal) && terminal &&
	       strcmp(terminal, "dumb") != 0;
}

void print_coloured(enum colour colour, const char *text)
{
	if (wants_colour())
		printf("\033[%dm%s\033[0m", colour, text);
	else
		fputs(text, stdout);
}
