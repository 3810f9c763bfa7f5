// SPDX-License-Identifier: MIT
/* The simulator's SVM ranges, through bare ioctls. */
#include "support/raw_driver.h"

#define ATTR(name) KFD_IOCTL_SVM_ATTR_##name
#define FLAG(name) KFD_IOCTL_SVM_FLAG_##name
#define SET	   KFD_IOCTL_SVM_OP_SET_ATTR
#define GET	   KFD_IOCTL_SVM_OP_GET_ATTR
#define UNDEFINED  KFD_IOCTL_SVM_LOCATION_UNDEFINED

static uint64_t base; /* of eight pages */
static struct kfd_ioctl_svm_attribute answer;

static void setup(void)
{
	raw_start("gfx90a-x2", "1.17");
	base = (uintptr_t)user_pages(8 * PAGE);
}

static int svm(uint32_t op, uint64_t address, uint64_t size, uint32_t type, uint32_t value)
{
	const struct kfd_ioctl_svm_args header = { address, size, op, 1 };
	uint64_t args[4];

	answer = (struct kfd_ioctl_svm_attribute){ type, value };
	memcpy(args, &header, sizeof(header));
	memcpy(&args[3], &answer, sizeof(answer));

	int err = raw_ioctl(raw.kfd, _IOWR('K', _IOC_NR(AMDKFD_IOC_SVM), args), args);

	memcpy(&answer, &args[3], sizeof(answer));
	return err;
}

static void set(unsigned int page, unsigned int pages, uint32_t type, uint32_t value)
{
	assert_done(svm(SET, base + page * PAGE, pages * PAGE, type, value));
}

static struct kfd_ioctl_svm_attribute get(unsigned int page, unsigned int pages, uint32_t type)
{
	assert_done(svm(GET, base + page * PAGE, pages * PAGE, type, raw.gpu_ids[0]));
	return answer;
}

START_TEST(the_request_number_must_cover_the_attributes)
{
	assert_error(KFD_WITH(SVM, svm, base, PAGE, SET, 1), EINVAL);
	assert_done(KFD_WITH(SVM, svm, base, PAGE, SET, 0));
}
END_TEST

START_TEST(a_range_must_be_whole_ordinary_pages)
{
	raw_buffer buffer = raw_alloc(0, base + 4 * PAGE, PAGE, MEMORY(GTT));

	assert_error(svm(_i, 0, PAGE, ATTR(GRANULARITY), 0), EINVAL);
	assert_error(svm(_i, base, 0, ATTR(GRANULARITY), 0), EINVAL);
	assert_error(svm(_i, base + 1, PAGE, ATTR(GRANULARITY), 0), EINVAL);
	assert_error(svm(_i, base, PAGE + 1, ATTR(GRANULARITY), 0), EINVAL);
	assert_error(svm(_i, (uintptr_t)raw_view(&buffer), PAGE, ATTR(GRANULARITY), 0), EFAULT);
	munmap((void *)(base + PAGE), PAGE);
	assert_error(svm(_i, base, 3 * PAGE, ATTR(GRANULARITY), 0), EFAULT);
	assert_done(raw_map(buffer.handle, 1));
	assert_error(svm(_i, base + 3 * PAGE, 2 * PAGE, ATTR(GRANULARITY), 0), EADDRINUSE);
}
END_TEST

static const struct {
	uint32_t op, type, value;
	int error;
} attributes[] = {
	{ 2, ATTR(GRANULARITY), 0, EINVAL },
	{ SET, 8, 0, EINVAL },
	{ GET, 8, 0, EINVAL },
	{ SET, ATTR(PREFERRED_LOC), UNDEFINED, 0 },
	{ SET, ATTR(PREFERRED_LOC), 4242, EINVAL },
	{ SET, ATTR(PREFETCH_LOC), 0, 0 },
	{ SET, ATTR(PREFETCH_LOC), UNDEFINED, EINVAL },
	{ SET, ATTR(ACCESS), 0, EINVAL },
	{ GET, ATTR(ACCESS), 0, EINVAL },
};

START_TEST(attributes_are_checked)
{
	assert_error(svm(attributes[_i].op, base, PAGE, attributes[_i].type, attributes[_i].value),
		     attributes[_i].error);
	ck_assert_uint_eq(sim_live_objects().svm_ranges, !attributes[_i].error);
}
END_TEST

START_TEST(access_is_answered_in_the_type)
{
	ck_assert_uint_eq(get(0, 1, ATTR(ACCESS)).type, ATTR(NO_ACCESS));
	set(0, 2, ATTR(ACCESS), raw.gpu_ids[0]);
	set(1, 1, ATTR(ACCESS_IN_PLACE), raw.gpu_ids[0]);
	ck_assert_uint_eq(get(0, 1, ATTR(ACCESS)).type, ATTR(ACCESS));
	ck_assert_uint_eq(get(1, 1, ATTR(ACCESS)).type, ATTR(ACCESS_IN_PLACE));
	ck_assert_uint_eq(get(0, 2, ATTR(ACCESS)).type, ATTR(NO_ACCESS));
	assert_error(svm(GET, base, PAGE, ATTR(NO_ACCESS), raw.gpu_ids[0]), EINVAL);
	assert_error(svm(GET, base, PAGE, ATTR(ACCESS_IN_PLACE), raw.gpu_ids[0]), EINVAL);
}
END_TEST

START_TEST(a_mixed_range_gives_what_its_parts_share)
{
	const uint32_t defaults = FLAG(HOST_ACCESS) | FLAG(COHERENT);

	set(0, 6, ATTR(PREFERRED_LOC), raw.gpu_ids[0]);
	set(0, 6, ATTR(GRANULARITY), 100);
	set(2, 2, ATTR(PREFERRED_LOC), 0);
	set(2, 2, ATTR(SET_FLAGS), FLAG(GPU_RO));
	set(3, 1, ATTR(GRANULARITY), 4);
	ck_assert_uint_eq(sim_live_objects().svm_ranges, 4);

	ck_assert_uint_eq(get(4, 4, ATTR(PREFERRED_LOC)).value, raw.gpu_ids[0]);
	ck_assert_uint_eq(get(0, 6, ATTR(PREFERRED_LOC)).value, UNDEFINED);
	ck_assert_uint_eq(get(0, 6, ATTR(SET_FLAGS)).value, defaults);
	ck_assert_uint_eq(get(0, 6, ATTR(CLR_FLAGS)).value, ~(defaults | FLAG(GPU_RO)));
	ck_assert_uint_eq(get(0, 6, ATTR(GRANULARITY)).value, 4);
	ck_assert_uint_eq(get(0, 3, ATTR(GRANULARITY)).value, 63);
	ck_assert_uint_eq(get(7, 1, ATTR(GRANULARITY)).value, 9);
}
END_TEST

START_TEST(buffers_cannot_overlap_a_range)
{
	raw_buffer alias = { GPU_ADDRESS, PAGE, 0, base, raw.gpu_ids[0], MEMORY(USERPTR) };

	set(0, 1, ATTR(GRANULARITY), 0);
	assert_error(raw_try_alloc(0, base, PAGE, MEMORY(GTT)), EADDRINUSE);
	assert_error(KFD(ALLOC_MEMORY_OF_GPU, &alias), EADDRINUSE);
	assert_done(raw_try_alloc(0, base + PAGE, PAGE, MEMORY(GTT)));
}
END_TEST

START_TEST(unmapping_pages_ends_their_range)
{
	struct sim_svm_range ranges[3];

	set(0, 8, ATTR(ACCESS), raw.gpu_ids[1]);
	munmap((void *)(base + PAGE), PAGE);
	ck_assert_ptr_ne(mremap((void *)(base + 2 * PAGE), 6 * PAGE, 4 * PAGE, 0), MAP_FAILED);
	ck_assert_uint_eq(sim_list_svm_ranges(ranges, 3), 2);
	ck_assert_uint_eq(ranges[0].size, PAGE);
	ck_assert_uint_eq(ranges[1].address, base + 2 * PAGE);
	ck_assert_uint_eq(ranges[1].size, 4 * PAGE);
	ck_assert_uint_eq(ranges[1].access[0], ATTR(NO_ACCESS));
	ck_assert_uint_eq(ranges[1].access[1], ATTR(ACCESS));
}
END_TEST

START_TEST(a_gpu_needs_access_and_the_cpus_permission)
{
	ck_assert_int_eq(raw_peek(0, base), -1);
	set(0, 3, ATTR(ACCESS), raw.gpu_ids[0]);
	set(1, 1, ATTR(SET_FLAGS), FLAG(GPU_RO));
	mprotect((void *)(base + 2 * PAGE), PAGE, PROT_READ);

	ck_assert(raw_poke(0, base, 5));
	ck_assert_uint_eq(*(uint32_t *)base, 5);
	ck_assert_int_eq(raw_peek(1, base), -1);
	for (int page = 1; page < 3; page++) {
		ck_assert_int_eq(raw_peek(0, base + page * PAGE), 0);
		ck_assert(!raw_poke(0, base + page * PAGE, 5));
	}
}
END_TEST

START_TEST(xnack_opens_all_that_is_not_forbidden)
{
	assert_done(KFD_WITH(SET_XNACK_MODE, set_xnack_mode, 1));
	set(1, 1, ATTR(NO_ACCESS), raw.gpu_ids[0]);
	munmap((void *)(base + 2 * PAGE), PAGE);
	ck_assert(raw_poke(0, base, 5));
	ck_assert_int_eq(raw_peek(0, base + PAGE), -1);
	ck_assert_int_eq(raw_peek(1, base + PAGE), 0);
	ck_assert_int_eq(raw_peek(0, base + 2 * PAGE), -1);
}
END_TEST

START_TEST(without_xnack_ranges_must_fit_in_memory)
{
	uint64_t huge = (uintptr_t)user_pages(16 * GIB);

	assert_error(svm(SET, huge, 16 * GIB, ATTR(GRANULARITY), 0), ENOMEM);
	assert_done(svm(SET, huge, 8 * GIB, ATTR(GRANULARITY), 0));
	assert_done(svm(SET, huge, 9 * GIB, ATTR(GRANULARITY), 0));
	assert_done(KFD_WITH(SET_XNACK_MODE, set_xnack_mode, 1));
	assert_done(svm(SET, huge, 16 * GIB, ATTR(GRANULARITY), 0));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sim_svm");
	TCase *tcase = add_case(suite, "ranges");

	tcase_add_checked_fixture(tcase, setup, NULL);
	tcase_add_test(tcase, the_request_number_must_cover_the_attributes);
	tcase_add_loop_test(tcase, a_range_must_be_whole_ordinary_pages, SET, GET + 1);
	add_table_test(tcase, attributes_are_checked, attributes);
	tcase_add_test(tcase, access_is_answered_in_the_type);
	tcase_add_test(tcase, a_mixed_range_gives_what_its_parts_share);
	tcase_add_test(tcase, buffers_cannot_overlap_a_range);
	tcase_add_test(tcase, unmapping_pages_ends_their_range);
	tcase_add_test(tcase, a_gpu_needs_access_and_the_cpus_permission);
	tcase_add_test(tcase, xnack_opens_all_that_is_not_forbidden);
	tcase_add_test(tcase, without_xnack_ranges_must_fit_in_memory);
	return suite;
}
