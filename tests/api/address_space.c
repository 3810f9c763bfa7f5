// SPDX-License-Identifier: MIT
/* Where memory is placed, in both modes, and the ranges that are not ordinary buffers. */
#include <sys/mman.h>

#include "support/memory.h"

#define TIB (1024 * GIB)

static struct sim_gpu_state gpu_state(unsigned int index)
{
	struct sim_gpu_state state;

	ck_assert(sim_gpu_state(index, &state));
	return state;
}

static void start_in_mode(bool reserved)
{
	setenv("HSA_RESERVE_SVM", reserved ? "1" : "0", 1);
	start("gfx90a", "1.17");
}

START_TEST(reserved_mode_has_a_coherent_quarter)
{
	HsaMemoryProperties svm;
	uintptr_t fine, coarse, split;

	setenv("HSA_RESERVE_SVM", _i ? "0" : "1", 1);
	start(_i ? "fiji" : "gfx90a", "1.17");
	svm = gpu_heap(HSA_HEAPTYPE_DEVICE_SVM);
	ck_assert_uint_ge(svm.SizeInBytes, 4 * GIB);
	ck_assert_uint_le(svm.VirtualBaseAddress + svm.SizeInBytes, TIB);
	ck_assert_uint_eq(gpu_state(0).alternate_base, svm.VirtualBaseAddress);
	ck_assert_uint_eq(gpu_state(0).alternate_size, svm.SizeInBytes / 4);
	ck_assert_uint_eq(gpu_state(0).alternate_policy, KFD_IOC_CACHE_POLICY_COHERENT);
	ck_assert_uint_eq(gpu_state(0).default_policy, KFD_IOC_CACHE_POLICY_NONCOHERENT);

	split = svm.VirtualBaseAddress + svm.SizeInBytes / 4;
	fine = (uintptr_t)allocate(0, PAGE, PAGED);
	coarse = (uintptr_t)allocate(0, PAGE, FLAGS(.HostAccess = 1, .CoarseGrain = 1));
	ck_assert(svm.VirtualBaseAddress <= fine && fine < split && split <= coarse);

	assert_ok(hsaKmtFreeMemory((void *)fine, PAGE));
	ck_assert_str_eq(cpu_access((void *)fine), "---p");
}
END_TEST

START_TEST(freed_reserved_addresses_survive_a_failing_mmap)
{
	char *memory;

	start_in_mode(true);
	memory = allocate(0, PAGE, PAGED);
	sim_fail(SIM_MMAP, SIM_ANY, 1, ENOMEM);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	ck_assert_str_eq(cpu_access(memory), "---p");
}
END_TEST

static const struct {
	const char *machine, *variable, *value;
	uint64_t size, asked, alignment;
	bool of_end;
} alignments[] = {
	{ "gfx90a", "HSA_RESERVE_SVM", "0", 17 * PAGE, 0, 16 * PAGE, false },
	{ "gfx90a", "HSA_RESERVE_SVM", "0", 9 * MIB, 0, 2 * MIB, false },
	{ "gfx90a", "HSA_RESERVE_SVM", "0", PAGE, 64 * MIB, 64 * MIB, false },
	{ "gfx90a", "HSA_MAX_VA_ALIGN", "12", 33 * MIB, 0, 16 * MIB, false },
	{ "gfx950", "HSA_RESERVE_SVM", "0", GIB, 0, GIB, false },
	{ "gfx90a", "HSA_RESERVE_SVM", "1", 17 * PAGE, 0, 16 * PAGE, true },
	{ "gfx90a", "HSA_RESERVE_SVM", "1", 9 * MIB, PAGE, 2 * MIB, true },
	{ "gfx90a", "HSA_RESERVE_SVM", "1", 17 * PAGE, 2 * PAGE, 16 * PAGE, false },
	{ "tonga", "HSA_RESERVE_SVM", "0", PAGE, 0, 32 * KIB, false },
};

START_TEST(alignment_grows_with_size)
{
	setenv(alignments[_i].variable, alignments[_i].value, 1);
	start(alignments[_i].machine, "1.17");

	for (int i = 0; i < 4; i++) {
		char *memory;

		assert_ok(hsaKmtAllocMemoryAlign(0, alignments[_i].size, alignments[_i].asked,
						 FLAGS(.OnlyAddress = 1), (void **)&memory));
		if (alignments[_i].of_end)
			memory += alignments[_i].size;
		ck_assert_uint_eq((uintptr_t)memory % alignments[_i].alignment, 0);
	}
}
END_TEST

/* Takes the addresses that the library would guess next, until it leaves them to the kernel. */
static void crowd_out_guesses(void)
{
	for (int i = 0; i < 20; i++) {
		void *next = allocate(0, PAGE, PAGED);

		assert_ok(hsaKmtFreeMemory(next, PAGE));
		ck_assert_ptr_eq(mmap(next, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
				 next);
	}
}

START_TEST(buffers_have_guards)
{
	bool reserved = _i == 1;

	setenv("HSA_SVM_GUARD_PAGES", "3", 1);
	start_in_mode(reserved);
	if (_i == 2)
		crowd_out_guesses();

	for (int i = 0; i < 8; i++) {
		char *memory = allocate(1, (i + 1) * PAGE, VRAM);

		for (int page = 1; page <= 3; page++) {
			ck_assert_str_eq(cpu_access(memory + (i + page) * PAGE),
					 reserved ? "---p" : "");
			ck_assert(reserved || !is_cpu_mapped(memory - page * PAGE));
			ck_assert(!is_known(memory - page * PAGE));
		}
	}
}
END_TEST

START_TEST(foreign_mappings_are_never_replaced)
{
	HsaMemFlags flags = _i ? PUBLIC_VRAM : PAGED;
	struct sim_objects before;
	char *foreign, *memory;

	start_in_mode(false);
	before = sim_live_objects();
	foreign = allocate(_i, PAGE, flags);
	assert_ok(hsaKmtFreeMemory(foreign, PAGE));
	ck_assert_ptr_eq(
		mmap(foreign, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
		foreign);
	*foreign = 1;

	memory = allocate(_i, PAGE, flags);
	ck_assert_ptr_ne(memory, foreign);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));

	memory = foreign;
	flags.ui32.FixedAddress = 1;
	ck_assert_int_ne(hsaKmtAllocMemory(_i, PAGE, flags, (void **)&memory),
			 HSAKMT_STATUS_SUCCESS);
	ck_assert_int_eq(*foreign, 1);
	assert_no_leak(before);
}
END_TEST

START_TEST(fixed_address_is_honoured_or_refused)
{
	HsaMemFlags fixed = FLAGS(.NonPaged = 1, .FixedAddress = 1);
	char *wanted, *got;

	start_in_mode(_i);
	wanted = allocate(1, MIB, VRAM);
	assert_ok(hsaKmtFreeMemory(wanted, MIB));

	got = wanted += 4 * PAGE;
	assert_ok(hsaKmtAllocMemory(1, 4 * PAGE, fixed, (void **)&got));
	ck_assert_ptr_eq(got, wanted);

	got = wanted - PAGE;
	assert_status(hsaKmtAllocMemory(1, 2 * PAGE, fixed, (void **)&got), NO_MEMORY);
	got = wanted + MIB / 2 + 1;
	assert_status(hsaKmtAllocMemory(1, PAGE, fixed, (void **)&got), NO_MEMORY);
	got = (char *)-PAGE;
	assert_status(hsaKmtAllocMemory(1, 2 * PAGE, fixed, (void **)&got), NO_MEMORY);
	ck_assert_uint_eq(pointer_info(wanted).SizeInBytes, 4 * PAGE);
}
END_TEST

START_TEST(mmio_page_outlives_a_release)
{
	HsaSystemProperties system;
	void *page;

	start("gfx90a", "1.17");
	page = (void *)gpu_heap(HSA_HEAPTYPE_MMIO_REMAP).VirtualBaseAddress;
	ck_assert(driver_buffer(page).flags & DRIVER_FLAG(MMIO_REMAP));
	ck_assert_str_eq(cpu_access(page), "rw-s");
	ck_assert_uint_eq(mapped_gpus(page), 1);
	assert_status(hsaKmtFreeMemory(page, PAGE), ERROR);

	/* ROCr flushes through the page, whoever else in the process releases the properties. */
	assert_ok(hsaKmtReleaseSystemProperties());
	ck_assert_str_eq(cpu_access(page), "rw-s");
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	ck_assert_ptr_eq((void *)gpu_heap(HSA_HEAPTYPE_MMIO_REMAP).VirtualBaseAddress, page);
	ck_assert_uint_eq(sim_live_objects().buffers, 1);
}
END_TEST

START_TEST(refused_mmio_page_is_freed_and_tried_again)
{
	HsaSystemProperties system;

	use_machine("gfx90a", "1.17");
	sim_fail(SIM_IOCTL, AMDKFD_IOC_MAP_MEMORY_TO_GPU, 1, ENOMEM);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU, 1, EIO);
	open_and_acquire();
	ck_assert_uint_eq(gpu_heap(HSA_HEAPTYPE_MMIO_REMAP).SizeInBytes, 0);
	ck_assert_uint_eq(sim_live_objects().buffers, 1);

	assert_ok(hsaKmtReleaseSystemProperties());
	assert_ok(hsaKmtAcquireSystemProperties(&system));
	ck_assert_uint_eq(gpu_heap(HSA_HEAPTYPE_MMIO_REMAP).SizeInBytes, PAGE);
	ck_assert_uint_eq(sim_live_objects().buffers, 1);
}
END_TEST

START_TEST(policy_follows_the_environment)
{
	setenv("HSA_HIGH_PRECISION_MODE", "1", 1);
	setenv("HSA_DISABLE_CACHE", "1", 1);
	start(_i ? "gfx950" : "gfx90a", "dkms");
	ck_assert_uint_eq(gpu_state(0).process_flags, _i);
	ck_assert_uint_eq(gpu_state(0).default_policy, KFD_IOC_CACHE_POLICY_COHERENT);
	assert_status(hsaKmtSetMemoryPolicy(1, HSA_CACHING_CACHED, HSA_CACHING_CACHED, NULL, 0),
		      NOT_IMPLEMENTED);
}
END_TEST

START_TEST(kaveri_takes_a_policy)
{
	start("kaveri", "1.11");
	assert_ok(hsaKmtSetMemoryPolicy(0, HSA_CACHING_CACHED, HSA_CACHING_NONCACHED, (void *)GIB,
					MIB));
	ck_assert_uint_eq(gpu_state(0).default_policy, KFD_IOC_CACHE_POLICY_COHERENT);
	ck_assert_uint_eq(gpu_state(0).alternate_policy, KFD_IOC_CACHE_POLICY_NONCOHERENT);
	ck_assert_uint_eq(gpu_state(0).alternate_base, GIB);
	assert_status(hsaKmtSetMemoryPolicy(0, 7, HSA_CACHING_CACHED, NULL, 0), INVALID_PARAMETER);
	assert_status(hsaKmtSetMemoryPolicy(0, HSA_CACHING_CACHED, HSA_CACHING_CACHED, NULL, 1),
		      INVALID_PARAMETER);
}
END_TEST

START_TEST(old_apu_vram_is_relative_to_its_aperture)
{
	uint64_t gpu_address;
	void *memory;

	start(_i ? "carrizo" : "kaveri", "1.11");
	memory = allocate(0, PAGE, VRAM);
	ck_assert_uint_ge((uintptr_t)memory, 1ULL << 61);
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, &gpu_address));
	ck_assert_uint_eq(gpu_address, _i ? 32 * KIB : PAGE);
	ck_assert_uint_eq(driver_buffer((void *)gpu_address).mapped_count, 1);
	assert_ok(hsaKmtUnmapMemoryToGPU(memory));
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
}
END_TEST

START_TEST(five_levels_of_page_tables_are_no_private_aperture)
{
	char *memory;

	start("gfx1250", "1.23");
	for (int node = 0; node < 2; node++) {
		memory = allocate(node, PAGE, node ? PUBLIC_VRAM : PAGED);
		*memory = 1;
		assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
		ck_assert(gpu_reaches(memory));
	}
}
END_TEST

START_TEST(scratch_has_memory_only_where_mapped)
{
	struct sim_objects before;
	char *scratch;
	void *second;

	start_in_mode(_i);
	before = sim_live_objects();
	scratch = allocate(1, MIB + PAGE, FLAGS(.Scratch = 1));
	ck_assert_uint_eq((uintptr_t)scratch % (64 * KIB), 0);
	ck_assert_uint_eq(gpu_state(0).scratch_base, (uintptr_t)scratch >> 16);
	assert_no_leak(before);
	assert_status(hsaKmtAllocMemory(1, MIB, FLAGS(.Scratch = 1), &second), NO_MEMORY);

	assert_ok(hsaKmtMapMemoryToGPU(scratch, 2 * PAGE, NULL));
	assert_ok(hsaKmtMapMemoryToGPU(scratch + MIB, 64 * KIB, NULL));
	ck_assert(driver_buffer(scratch + MIB).flags & DRIVER_FLAG(VRAM));
	ck_assert_uint_eq(driver_buffer(scratch + MIB).mapped_count, 1);
	ck_assert(!is_known(scratch));
	assert_status(hsaKmtMapMemoryToGPU(scratch + PAGE, PAGE, NULL), ERROR);
	assert_status(hsaKmtMapMemoryToGPU(scratch + 2 * PAGE, 2 * MIB, NULL), INVALID_PARAMETER);

	assert_ok(hsaKmtUnmapMemoryToGPU(scratch));
	ck_assert_uint_eq(sim_live_objects().buffers, before.buffers + 1);
	ck_assert_str_eq(cpu_access(scratch), "---p");
	assert_status(hsaKmtUnmapMemoryToGPU(scratch), ERROR);

	sim_fail(SIM_IOCTL, AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, SIM_ALWAYS, ENOMEM);
	assert_status(hsaKmtFreeMemory(scratch, MIB), ERROR);
	sim_clear_failures();
	assert_ok(hsaKmtFreeMemory(scratch, MIB));
	assert_no_leak(before);
	allocate(1, MIB, FLAGS(.Scratch = 1));
}
END_TEST

START_TEST(failed_scratch_blocks_no_later_one)
{
	void *scratch;

	start_in_mode(false);
	sim_fail(SIM_MMAP, SIM_ANY, 1, ENOMEM);
	assert_status(hsaKmtAllocMemory(1, MIB, FLAGS(.Scratch = 1), &scratch), NO_MEMORY);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_SET_SCRATCH_BACKING_VA, 1, EINVAL);
	assert_status(hsaKmtAllocMemory(1, MIB, FLAGS(.Scratch = 1), &scratch), NO_MEMORY);
	allocate(1, MIB, FLAGS(.Scratch = 1));
}
END_TEST

START_TEST(apu_scratch_is_host_memory)
{
	char *scratch;

	start("carrizo", "1.11");
	scratch = allocate(0, MIB, FLAGS(.Scratch = 1));
	ck_assert_str_eq(cpu_access(scratch), "rw-p");
	assert_ok(hsaKmtMapMemoryToGPU(scratch, PAGE, NULL));
	ck_assert_uint_eq(sim_live_objects().buffers, 0);
	assert_ok(hsaKmtUnmapMemoryToGPU(scratch));
	assert_ok(hsaKmtFreeMemory(scratch, MIB));
	ck_assert_str_eq(cpu_access(scratch), "");
}
END_TEST

START_TEST(large_pages_round_everything_up)
{
	size_t page = _i ? 64 * KIB : 16 * KIB;
	uint64_t alias;
	char *memory;

	setenv("HSA_USE_SVM", "0", 1);
	sim_set_page_size(page);
	start("gfx90a", "1.17");
	for (int node = 0; node < 2; node++) {
		memory = allocate(node, PAGE, node ? VRAM : PAGED);
		ck_assert_uint_eq((uintptr_t)memory % page, 0);
		ck_assert_uint_eq(driver_buffer(memory).size, page);
		assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	}

	memory = (char *)user_pages(page) + PAGE + 1;
	assert_ok(hsaKmtRegisterMemory(memory, 8));
	assert_ok(hsaKmtMapMemoryToGPU(memory, 8, &alias));
	ck_assert_uint_eq(alias % page, PAGE + 1);
	assert_ok(hsaKmtDeregisterMemory((void *)alias));
	ck_assert(!is_known(memory));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("address space");
	TCase *tcase = add_case(suite, "address space");

	tcase_add_loop_test(tcase, reserved_mode_has_a_coherent_quarter, 0, 2);
	tcase_add_test(tcase, freed_reserved_addresses_survive_a_failing_mmap);
	add_table_test(tcase, alignment_grows_with_size, alignments);
	tcase_add_loop_test(tcase, buffers_have_guards, 0, 3);
	tcase_add_loop_test(tcase, foreign_mappings_are_never_replaced, 0, 2);
	tcase_add_loop_test(tcase, fixed_address_is_honoured_or_refused, 0, 2);
	tcase_add_test(tcase, mmio_page_outlives_a_release);
	tcase_add_test(tcase, refused_mmio_page_is_freed_and_tried_again);
	tcase_add_loop_test(tcase, policy_follows_the_environment, 0, 2);
	tcase_add_test(tcase, kaveri_takes_a_policy);
	tcase_add_loop_test(tcase, old_apu_vram_is_relative_to_its_aperture, 0, 2);
	tcase_add_test(tcase, five_levels_of_page_tables_are_no_private_aperture);
	tcase_add_loop_test(tcase, scratch_has_memory_only_where_mapped, 0, 2);
	tcase_add_test(tcase, failed_scratch_blocks_no_later_one);
	tcase_add_test(tcase, apu_scratch_is_host_memory);
	tcase_add_loop_test(tcase, large_pages_round_everything_up, 0, 2);
	return suite;
}
