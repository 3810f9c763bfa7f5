// SPDX-License-Identifier: MIT
/* The parser of properties files. Each value differs from all others, so a swap is noticed. */
#include "topology/props.h"

#include <string.h>

#include "support/suite.h"

static const char link_text[] = "type 11\nversion_major 1\nversion_minor 2\nnode_from 3\n"
				"node_to 4\nweight 5\nmin_latency 6\nmax_latency 7\n"
				"min_bandwidth 8\nmax_bandwidth 9\nof_the_future 1 2\n"
				"recommended_transfer_size 10\n"
				"recommended_sdma_engine_id_mask 12\nflags 13\n";

static void assert_is_the_link(const char *text)
{
	const HsaIoLinkProperties expected = {
		.IoLinkType = HSA_IOLINK_TYPE_XGMI,
		.VersionMajor = 1,
		.VersionMinor = 2,
		.NodeFrom = 3,
		.NodeTo = 4,
		.Weight = 5,
		.MinimumLatency = 6,
		.MaximumLatency = 7,
		.MinimumBandwidth = 8,
		.MaximumBandwidth = 9,
		.RecTransferSize = 10,
		.RecSdmaEngIdMask = 12,
		.Flags.LinkProperty = 13,
	};
	HsaIoLinkProperties link;

	ck_assert_pstr_eq(props_parse_link(text, &link), NULL);
	ck_assert_mem_eq(&link, &expected, sizeof(link));
}

START_TEST(each_property_of_a_link_has_its_field)
{
	assert_is_the_link(link_text);
}
END_TEST

static const struct form {
	const char *start, *indent, *gap, *end;
} forms[] = {
	{ "", "    ", " ", "\n" },
	{ "", "\t", "\t", " \n" },
	{ "", "", " ", "\r\n" },
	{ "", "", " ", "\r" },
	{ "\r\n", "  ", "  ", " \r\n\r\n" },
	{ "\xef\xbb\xbf", "", " ", "\r\n" },
};

START_TEST(pasted_text_reads_as_clean_text)
{
	const struct form *form = &forms[_i];
	char text[1024], *end = stpcpy(stpcpy(text, form->start), form->indent);

	for (const char *c = link_text; *c; c++) {
		if (*c == '\n')
			end = stpcpy(stpcpy(end, form->end), form->indent);
		else
			end = stpcpy(end, *c == ' ' ? form->gap : (char[]){ *c, '\0' });
	}
	assert_is_the_link(text);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("props");
	TCase *tcase = add_case(suite, "props");

	tcase_add_test(tcase, each_property_of_a_link_has_its_field);
	add_table_test(tcase, pasted_text_reads_as_clean_text, forms);
	return suite;
}
