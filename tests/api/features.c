// SPDX-License-Identifier: MIT
/* What Debian's kernels lack is reported as unsupported, on the real driver as on the simulator. */
#include "support/harness.h"

static const char *const mainline[] = { "1.11", "1.17" };

START_TEST(svm_can_be_configured_out)
{
	HSA_SVM_ATTRIBUTE attribute = { HSA_SVM_ATTR_PREFERRED_LOC, 0 };
	void *pages = user_pages(PAGE);
	int32_t xnack;

	if (use_machine("cpu", mainline[_i])) {
		sim_fail(SIM_IOCTL, AMDKFD_IOC_SVM, SIM_ALWAYS, EPERM);
		sim_fail(SIM_IOCTL, AMDKFD_IOC_SET_XNACK_MODE, SIM_ALWAYS, EPERM);
	}
	open_and_acquire();
	assert_status(hsaKmtSVMSetAttr(pages, PAGE, 1, &attribute), NOT_SUPPORTED);
	assert_status(hsaKmtSVMGetAttr(pages, PAGE, 1, &attribute), NOT_SUPPORTED);
	assert_status(hsaKmtSetXNACKMode(1), NOT_SUPPORTED);
	assert_status(hsaKmtGetXNACKMode(&xnack), NOT_SUPPORTED);
}
END_TEST

START_TEST(ipc_is_out_of_tree)
{
	/* One coarse-grained page. */
	const HsaSharedMemoryHandle handle = { 1, 2, 3, 4, 1, 0, 1, 0 };
	uint64_t size;
	void *address;

	start("cpu", mainline[_i]);
	assert_status(hsaKmtRegisterSharedHandle(&handle, &address, &size), NOT_SUPPORTED);
}
END_TEST

START_TEST(spm_and_pc_sampling_are_out_of_tree)
{
	uint32_t timeout = 0, copied;
	bool lost;

	start("cpu", mainline[_i]);
	assert_status(hsaKmtPcSamplingSupport(), NOT_SUPPORTED);
	assert_status(hsaKmtSPMAcquire(0), NOT_SUPPORTED);
	assert_status(hsaKmtSPMSetDestBuffer(0, 0, &timeout, &copied, NULL, &lost), NOT_SUPPORTED);
	assert_status(hsaKmtSPMRelease(0), NOT_SUPPORTED);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("features");
	TCase *driver = add_case(suite, "driver");

	tcase_set_tags(driver, "driver");
	add_table_test(driver, svm_can_be_configured_out, mainline);
	add_table_test(driver, ipc_is_out_of_tree, mainline);
	add_table_test(driver, spm_and_pc_sampling_are_out_of_tree, mainline);
	return suite;
}
