// SPDX-License-Identifier: MIT
/* A test program defines test_suite(), and gets its main() from here. */
#pragma once

#include <check.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* For long loops, where it is too slow that Check records every assertion that passes. */
#define verify(condition) ((condition) ? (void)0 : ck_abort_msg("%s", #condition))

Suite *test_suite(void);

/* Adds a case with a timeout that suits a busy machine. Each test runs in a process of its own. */
TCase *add_case(Suite *suite, const char *name);

/* Runs @test once for each row of @table, with the row's index in _i. */
#define add_table_test(tcase, test, table) tcase_add_loop_test(tcase, test, 0, ARRAY_SIZE(table))
