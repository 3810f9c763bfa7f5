// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/mman.h>

#include "support/suite.h"

TCase *add_case(Suite *suite, const char *name)
{
	TCase *tcase = tcase_create(name);

	tcase_set_timeout(tcase, 120);
	suite_add_tcase(suite, tcase);
	return tcase;
}

int main(void)
{
	SRunner *runner = srunner_create(test_suite());
	int failed;

	srunner_run_all(runner, CK_ENV);
	failed = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

#ifdef __SANITIZE_ADDRESS__
/* AddressSanitizer would otherwise fill all the addresses that older GPUs can reach. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
	return "protect_shadow_gap=0";
}

/* gfx8 may reach only 64 GiB. What is freed here shadows addresses that nothing uses. */
__attribute__((constructor)) static void make_room_for_old_gpus(void)
{
	munmap((void *)(32ULL << 30), 32ULL << 30);
}
#endif
