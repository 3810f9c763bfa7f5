// SPDX-License-Identifier: MIT
/* Variables as people type and save them. */
#include <stdlib.h>
#include <string.h>

#include "support/suite.h"
#include "util/config.h"
#include "util/finding.h"

static char reported[512];

static void remember(const struct finding *finding, void *data)
{
	ck_assert_int_eq(finding->cause, FINDING_BAD_VARIABLE);
	strncat(reported, finding->message, sizeof(reported) - 1 - strlen(reported));
}

static struct config read_with(const char *name, const char *value)
{
	struct config config;

	reported[0] = '\0';
	hsakmt_watch_findings(remember, NULL);
	clearenv();
	setenv(name, value, 1);
	config_read(&config);
	return config;
}

static const struct {
	const char *name;
	size_t offset;
	bool fallback;
} switches[] = {
	{ "HSA_ZFB", offsetof(struct config, zero_frame_buffer), false },
	{ "HSA_USE_UDMABUF", offsetof(struct config, use_udmabuf), false },
	{ "HSA_USE_SVM", offsetof(struct config, use_svm), true },
	{ "HSA_DISABLE_CACHE", offsetof(struct config, disable_cache), false },
	{ "HSA_USERPTR_FOR_PAGED_MEM", offsetof(struct config, userptr_for_paged_memory), true },
	{ "HSA_CHECK_USERPTR", offsetof(struct config, check_userptr), false },
	{ "HSA_RESERVE_SVM", offsetof(struct config, reserve_svm), false },
	{ "HSA_HIGH_PRECISION_MODE", offsetof(struct config, high_precision), false },
};

static bool switch_with(int index, const char *value)
{
	struct config config = read_with(switches[index].name, value);

	return *((const bool *)&config + switches[index].offset);
}

START_TEST(switch_takes_any_spelling)
{
	static const char *const on[] = { "1", "2", " 1\r\n", "\"1\"", "TRUE", "Yes", "on", "01" };
	static const char *const off[] = { "0", "00", "0\r", "'0'", "False", "NO", "\toff " };
	static const char *const unset[] = { "", " ", "\r", "\"\"" };

	for (size_t i = 0; i < ARRAY_SIZE(on); i++)
		ck_assert(switch_with(_i, on[i]) && !*reported);
	for (size_t i = 0; i < ARRAY_SIZE(off); i++)
		ck_assert(!switch_with(_i, off[i]) && !*reported);
	for (size_t i = 0; i < ARRAY_SIZE(unset); i++)
		ck_assert(switch_with(_i, unset[i]) == switches[_i].fallback && !*reported);

	ck_assert(switch_with(_i, "maybe") == switches[_i].fallback);
	ck_assert_ptr_nonnull(strstr(reported, switches[_i].name));
}
END_TEST

START_TEST(number_is_read_or_reported)
{
	static const char *const bad[] = { "-1", "4k", "1.5", "0x", "99999999999999999999", "1 2" };
	char endless[4096] = "";

	ck_assert_uint_eq(read_with("HSA_SVM_GUARD_PAGES", "0").guard_pages, 0);
	ck_assert_uint_eq(read_with("HSA_SVM_GUARD_PAGES", " 010\r").guard_pages, 10);
	ck_assert_uint_eq(read_with("HSA_MAX_VA_ALIGN", "0X12").max_align_order, 18);
	ck_assert_uint_eq(read_with("HSA_MAX_VA_ALIGN", "64").max_align_order, CONFIG_UNSET);
	ck_assert_str_eq(reported,
			 "HSA_MAX_VA_ALIGN=64 is ignored: it must be a number from 0 to 24");

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		ck_assert(read_with("HSA_SVM_GUARD_PAGES", bad[i]).guard_pages == 1 && *reported);
	memset(endless, '1', sizeof(endless) - 1);
	ck_assert(read_with("HSA_SVM_GUARD_PAGES", endless).guard_pages == 1 && *reported);

	read_with("HSA_SVM_GUARD_PAGES", "\033[2J");
	ck_assert_ptr_null(strchr(reported, '\033'));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("config");
	TCase *tcase = add_case(suite, "config");

	add_table_test(tcase, switch_takes_any_spelling, switches);
	tcase_add_test(tcase, number_is_read_or_reported);
	return suite;
}
