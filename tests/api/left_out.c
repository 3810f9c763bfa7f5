// SPDX-License-Identifier: MIT
/* What the driver makes of GPUs that a process cannot use, and how they come back. */
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>

#include "support/edit.h"
#include "support/work.h"

#define FIRST_GPU "/dev/dri/renderD128"

static void use_svm(void)
{
	struct ring ring = create_ring(gpu_node(0));

	assert_ok(hsaKmtRegisterMemory(user_pages(PAGE), PAGE));
	assert_ok(hsaKmtDestroyQueue(create_queue(&ring, HSA_QUEUE_COMPUTE_AQL).QueueId));
	ck_assert_uint_eq(sim_harm_count(SIM_OOPS_UNACQUIRED_GPU), 0);
}

static void assert_xnack_is(HSAint32 expected)
{
	HSAint32 mode;

	assert_ok(hsaKmtGetXNACKMode(&mode));
	ck_assert_int_eq(mode, expected);
}

enum loss {
	/* The driver lists it, and has no address space for it: */
	MISSING,
	DENIED,
	UNREADABLE,
	REFUSED,
	/* It is harmless: */
	HIDDEN,
	NONSENSICAL,
	UNKNOWN,
	LOSSES
};

static void lose_first_gpu(enum loss loss)
{
	if (loss == HIDDEN)
		use_machine("gfx90a-x2", "1.17");
	else
		edit_machine("gfx90a-x2", "1.17");

	if (loss == MISSING || loss == DENIED)
		sim_deny_open(FIRST_GPU, loss == MISSING ? ENOENT : EACCES);
	else if (loss == UNREADABLE)
		sim_deny_read("/" NODE(1, "properties"), EIO);
	else if (loss == REFUSED)
		sim_fail(SIM_IOCTL, AMDKFD_IOC_ACQUIRE_VM, 1, EBUSY);
	else if (loss == HIDDEN)
		sim_hide_gpu(128);
	else if (loss == NONSENSICAL)
		set_property(NODE(1, "properties"), "simd_per_cu", "0");

	if (loss == UNKNOWN) {
		set_property(NODE(1, "properties"), "gfx_target_version", "0");
		set_property(NODE(1, "properties"), "device_id", "4660");
	}
}

START_TEST(xnack_is_refused_only_where_it_would_harm_the_kernel)
{
	const char *messages;

	lose_first_gpu(_i);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	capture_stderr();
	if (_i < HIDDEN) {
		assert_status(hsaKmtSetXNACKMode(1), NOT_SUPPORTED);
		assert_status(hsaKmtSetXNACKMode(1), NOT_SUPPORTED);
		assert_one_line(captured_stderr(), "XNACK stays off");
		assert_ok(hsaKmtSetXNACKMode(0));
	} else {
		assert_ok(hsaKmtSetXNACKMode(1));
		ck_assert_str_eq(captured_stderr(), "");
	}
	assert_xnack_is(_i >= HIDDEN);
	use_svm();
}
END_TEST

START_TEST(xnack_that_starts_on_is_turned_off_only_there)
{
	const char *messages;

	lose_first_gpu(_i ? HIDDEN : MISSING);
	ck_assert(!ioctl(open("/dev/kfd", O_RDWR), AMDKFD_IOC_SET_XNACK_MODE,
			 &(struct kfd_ioctl_set_xnack_mode_args){ 1 }));
	open_and_listen(&messages);
	assert_xnack_is(_i);
	use_svm();
}
END_TEST

START_TEST(a_refused_address_space_costs_one_gpu)
{
	const char *messages;

	lose_first_gpu(REFUSED);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	assert_one_line(messages, "node 1 is left out: the driver gives it no address space");
	ck_assert_int_eq(node_properties(1).DrmRenderMinor, 129);
}
END_TEST

START_TEST(open_fails_if_every_address_space_is_refused)
{
	use_machine("gfx90a-x2", "1.17");
	sim_fail(SIM_IOCTL, AMDKFD_IOC_ACQUIRE_VM, SIM_ALWAYS, EBUSY);
	capture_stderr();
	assert_status(hsaKmtOpenKFD(), ERROR);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "no address space"));
	sim_clear_failures();
	ck_assert_uint_eq(open_and_acquire(), 3);
}
END_TEST

static unsigned int reopen(void)
{
	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtCloseKFD());
	sim_reset_calls();
	return open_and_acquire();
}

START_TEST(a_mended_gpu_is_back_at_the_next_open)
{
	const char *messages;

	lose_first_gpu(_i);
	ck_assert_uint_eq(open_and_listen(&messages), 2);
	sim_deny_open(FIRST_GPU, 0);
	sim_deny_read("/" NODE(1, "properties"), 0);
	ck_assert_uint_eq(reopen(), 3);
	assert_ok(hsaKmtSetXNACKMode(1));
	use_svm();
}
END_TEST

static const enum loss lasting_losses[] = { MISSING, DENIED, HIDDEN, LOSSES };

START_TEST(otherwise_the_next_open_reads_no_topology)
{
	const char *messages;
	unsigned int nodes;

	lose_first_gpu(lasting_losses[_i]);
	nodes = open_and_listen(&messages);
	ck_assert_uint_eq(reopen(), nodes);
	/* The generation, for the open and for the acquire, and a render node. */
	ck_assert_uint_le(sim_calls(SIM_OPEN, SIM_ANY), 3);
}
END_TEST

static const struct {
	const char *machine;
	unsigned int hidden;
	bool locked;
	const char *level, *message;
} refusals[] = {
	{ "cpu", 0, false, "", NULL },
	{ "cpu", 0, false, "info", "the driver has no GPU" },
	{ "gfx90a-x2", 2, false, "", NULL },
	{ "gfx90a-x2", 2, false, "info", "hides every GPU" },
	{ "gfx90a-x2", 1, true, "", "cannot open /dev/kfd: Invalid argument" },
};

START_TEST(a_driver_that_opens_only_with_a_gpu_is_understood)
{
	setenv("HSAKMT_DEBUG_LEVEL", refusals[_i].level, 1);
	use_machine(refusals[_i].machine, "1.23");
	for (unsigned int i = 0; i < refusals[_i].hidden; i++)
		sim_hide_gpu(128 + i);
	if (refusals[_i].locked)
		sim_deny_open("/dev/kfd", EINVAL);

	capture_stderr();
	assert_status(hsaKmtOpenKFD(), KERNEL_IO_CHANNEL_NOT_OPENED);
	if (refusals[_i].message)
		assert_one_line(captured_stderr(), refusals[_i].message);
	else
		ck_assert_str_eq(captured_stderr(), "");
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("left_out");
	TCase *tcase = add_case(suite, "left out");

	tcase_add_loop_test(tcase, xnack_is_refused_only_where_it_would_harm_the_kernel, 0, LOSSES);
	tcase_add_loop_test(tcase, xnack_that_starts_on_is_turned_off_only_there, 0, 2);
	tcase_add_test(tcase, a_refused_address_space_costs_one_gpu);
	tcase_add_test(tcase, open_fails_if_every_address_space_is_refused);
	tcase_add_loop_test(tcase, a_mended_gpu_is_back_at_the_next_open, MISSING, REFUSED + 1);
	add_table_test(tcase, otherwise_the_next_open_reads_no_topology, lasting_losses);
	add_table_test(tcase, a_driver_that_opens_only_with_a_gpu_is_understood, refusals);
	return suite;
}
