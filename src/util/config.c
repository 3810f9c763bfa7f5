// SPDX-License-Identifier: MIT
#include "util/config.h"

#include <stdio.h>

#include "util/finding.h"
#include "util/log.h"
#include "util/util.h"

#define MAX_GUARD_PAGES (1U << 20)
#define MAX_ALIGN_ORDER 24

static const struct config_word level_words[] = {
	{ "off", LOG_SILENT }, { "error", LOG_ERROR }, { "warning", LOG_WARNING },
	{ "info", LOG_INFO },  { "debug", LOG_DEBUG }, { NULL, 0 },
};

static unsigned int read_number(const char *name, const struct config_word *words, unsigned int max,
				unsigned int fallback)
{
	char text[64], remedy[64], expected[64] = "0 or 1";
	int length = config_text(name, text, sizeof(text));
	unsigned int value;

	if (!length)
		return fallback;
	if (length > 0 && config_parse(text, words, max, &value))
		return value;

	if (words != config_switch_words)
		snprintf(expected, sizeof(expected), "a number from 0 to %u", max);
	snprintf(remedy, sizeof(remedy), "unset %s", name);
	finding_report(FINDING_BAD_VARIABLE, remedy, "%s=%s is ignored: it must be %s", name,
		       length > 0 ? text : "...", expected);
	return fallback;
}

static bool read_switch(const char *name, bool fallback)
{
	return read_number(name, config_switch_words, ~0U, fallback);
}

unsigned int config_number(const char *name, unsigned int max, unsigned int fallback)
{
	return read_number(name, NULL, max, fallback);
}

unsigned int config_log_level(const char *name, unsigned int fallback)
{
	return read_number(name, level_words, LOG_DEBUG, fallback);
}

void config_read(struct config *config)
{
	log_threshold = config_log_level("HSAKMT_DEBUG_LEVEL", LOG_MEND);

	config->zero_frame_buffer = read_switch("HSA_ZFB", false);
	config->use_udmabuf = read_switch("HSA_USE_UDMABUF", false);
	config->use_svm = read_switch("HSA_USE_SVM", true);
	config->disable_cache = read_switch("HSA_DISABLE_CACHE", false);
	config->userptr_for_paged_memory = read_switch("HSA_USERPTR_FOR_PAGED_MEM", true);
	config->check_userptr = read_switch("HSA_CHECK_USERPTR", false);
	config->reserve_svm = read_switch("HSA_RESERVE_SVM", false);
	config->high_precision = read_switch("HSA_HIGH_PRECISION_MODE", false);
	config->guard_pages = config_number("HSA_SVM_GUARD_PAGES", MAX_GUARD_PAGES, 1);
	config->max_align_order = config_number("HSA_MAX_VA_ALIGN", MAX_ALIGN_ORDER, CONFIG_UNSET);
}
