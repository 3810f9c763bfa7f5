// SPDX-License-Identifier: MIT
/* The environment, as docs/environment.md describes it. */
#pragma once

#include "util/config_value.h"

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
