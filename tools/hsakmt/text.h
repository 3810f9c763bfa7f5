// SPDX-License-Identifier: MIT
/* Turns values into text that is safe to show. */
#pragma once

#include <stdint.h>

#include "hsakmt/hsakmttypes.h"
#include "tree.h"

/* Returned by value, so that several can be arguments of one call. */
struct label {
	char text[256];
};

FORMAT(1, 2) struct label label_format(const char *format, ...);
struct label label_size(uint64_t bytes);
struct label label_target(HSA_ENGINE_ID engine);
struct label label_name(const HsaNodeProperties *node);
struct label label_pci_address(const HsaNodeProperties *node);

/* Prints @text with '?' for whatever is not a printable UTF-8 character. */
void print_clean(const char *text);

/* The same, with the backslashes that the inside of a JSON or DOT string needs. */
void print_escaped(const char *text);

enum colour {
	BOLD = 1,
	RED = 31,
	GREEN = 32,
	YELLOW = 33,
	CYAN = 36,
};

/* Uses the colour only on a terminal, and only without NO_COLOR. */
void print_coloured(enum colour colour, const char *text);
