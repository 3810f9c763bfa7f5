// SPDX-License-Identifier: MIT
/* The remedy for a device that gives EACCES is one that can work. */
#include "os/access.h"

#include <string.h>

#include "support/suite.h"
#include "util/util.h"

#define RENDER .mode = 0660, .group = 992, .group_name = "render"

static const struct {
	struct access_facts facts;
	const char *remedy;
} denials[] = {
	{ { RENDER }, "sudo usermod -aG render " },
	{ { RENDER, .listed = true }, "newgrp render " },
	{ { RENDER, .in_container = true }, "--group-add 992" },
	{ { .mode = 0660, .group = 992 }, "--group-add 992" },
	{ { .mode = 0660, .group = 65534, .group_name = "nogroup", .group_unmapped = true },
	  "--group-add keep-groups" },
	{ { .mode = 0600, .group_name = "root" }, "sudo chgrp render /dev/kfd && sudo chmod g+rw" },
	{ { .mode = 0640, .group = 44, .group_name = "video" }, "sudo chmod g+rw /dev/kfd" },
	{ { RENDER, .permitted = true }, "security module" },
	{ { RENDER, .permitted = true, .nodev = true }, "without nodev" },
	{ { .mode = 0 }, "namei -l /dev/kfd" },
};

START_TEST(the_remedy_fits_the_facts)
{
	char remedy[192];

	access_choose_remedy(&denials[_i].facts, "/dev/kfd", remedy, sizeof(remedy));
	ck_assert_msg(strstr(remedy, denials[_i].remedy), "the remedy is: %s", remedy);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("access");
	TCase *tcase = add_case(suite, "access");

	add_table_test(tcase, the_remedy_fits_the_facts, denials);
	return suite;
}
