// SPDX-License-Identifier: MIT
/* The environment, as docs/environment.md describes it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define CONFIG_UNSET (~0U)

struct config {
	bool zero_frame_buffer;
	bool use_udmabuf;
	bool use_svm;
	bool disable_cache;
	bool userptr_for_paged_memory;
	bool check_userptr;
	bool reserve_svm;
	bool high_precision;
	unsigned int guard_pages;
	unsigned int max_align_order; /* or CONFIG_UNSET */
};

/* Also sets the log level. An unreadable value is reported, and the default used. */
void config_read(struct config *config);

/* These read one variable in the same way. */
unsigned int config_number(const char *name, unsigned int max, unsigned int fallback);
unsigned int config_log_level(const char *name, unsigned int fallback);

/*
 * Copies a variable's value without the white space or quotes around it. Returns its length, which
 * is 0 if it is unset or empty, or -E2BIG. A set-user-ID program sees no variables.
 */
int config_text(const char *name, char *text, size_t size);
