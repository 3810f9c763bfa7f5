// SPDX-License-Identifier: MIT
/* The lock of the index, with its readers gathered and spread out. */
#include <pthread.h>
#include <unistd.h>

#include "os/brlock.h"
#include "support/suite.h"

static struct brlock lock;
static atomic_bool written;

static void *write_once(void *unused)
{
	brlock_write_lock(&lock);
	written = true;
	brlock_write_unlock(&lock);
	return NULL;
}

START_TEST(writer_waits_for_a_reader)
{
	bool spread = _i;
	struct spin *held;
	pthread_t writer;

	for (int i = 0; spread && i < BRLOCK_QUIET_READS; i++)
		spin_unlock(brlock_read_lock(&lock));
	held = brlock_read_lock(&lock);
	ck_assert_int_eq(held != &lock.spin, spread);

	ck_assert_int_eq(pthread_create(&writer, NULL, write_once, NULL), 0);
	usleep(50000);
	ck_assert(!written);
	spin_unlock(held);
	pthread_join(writer, NULL);

	held = brlock_read_lock(&lock);
	ck_assert_ptr_eq(held, &lock.spin);
	spin_unlock(held);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("brlock");

	tcase_add_loop_test(add_case(suite, "brlock"), writer_waits_for_a_reader, 0, 2);
	return suite;
}
