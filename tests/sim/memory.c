// SPDX-License-Identifier: MIT
/* The simulator refuses the buffers and mappings that the driver refuses, and keeps a page table.
 */
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "support/raw_driver.h"

#define GTT  (MEMORY(GTT) | MEMORY(WRITABLE))
#define VRAM (MEMORY(VRAM) | MEMORY(WRITABLE))
#define USER (MEMORY(USERPTR) | MEMORY(WRITABLE))

static void setup(void)
{
	raw_start("gfx90a-x2", "1.17");
}

static const struct {
	const char *machine;
	uint64_t size;
	uint32_t flags;
	int error;
} requests[] = {
	{ "gfx90a", 0, GTT, EINVAL },
	{ "gfx90a", PAGE, MEMORY(WRITABLE), EINVAL },
	{ "gfx90a", PAGE, USER, EINVAL },
	{ "gfx90a", 1, GTT | MEMORY(AQL_QUEUE_MEM), EINVAL },
	{ "gfx90a", UINT64_MAX, GTT, EINVAL },
	{ "gfx90a", 1024 * GIB, GTT, ENOMEM },
	{ "gfx90a", 1024 * GIB, VRAM, ENOMEM },
	{ "gfx90a", PAGE, VRAM | MEMORY(PUBLIC), 0 },
	{ "fiji", PAGE, VRAM | MEMORY(PUBLIC), EINVAL },
	{ "gfx90a", PAGE, MEMORY(DOORBELL), EINVAL },
	{ "gfx90a", 2 * PAGE, MEMORY(DOORBELL), 0 },
	{ "fiji", PAGE, MEMORY(DOORBELL), 0 },
	{ "gfx90a", 2 * PAGE, MEMORY(MMIO_REMAP), EINVAL },
	{ "gfx90a", PAGE, MEMORY(MMIO_REMAP), 0 },
	{ "fiji", PAGE, MEMORY(MMIO_REMAP), ENOMEM },
};

START_TEST(allocation_checks_its_request)
{
	raw_start(requests[_i].machine, "1.17");
	assert_error(raw_try_alloc(0, 0, requests[_i].size, requests[_i].flags),
		     requests[_i].error);
	ck_assert_uint_eq(sim_live_objects().buffers, !requests[_i].error);
}
END_TEST

START_TEST(handles_are_the_lowest_free)
{
	uint64_t first = (uint64_t)raw.gpu_ids[1] << 32;
	const uint64_t freed[] = { 5, 1, 6, 3, 2 }, reused[] = { 1, 2, 3, 5, 6, 8 };

	for (uint64_t i = 0; i < 8; i++)
		ck_assert_uint_eq(raw_alloc(1, 0, PAGE, GTT).handle, first + i);
	for (size_t i = 0; i < ARRAY_SIZE(freed); i++)
		assert_done(raw_free(first + freed[i]));
	assert_error(raw_free(first + freed[0]), EINVAL);
	assert_error(raw_map(first + freed[0], 0), ENOMEM);
	assert_error(raw_unmap(first + freed[0], 0), ENOMEM);
	for (size_t i = 0; i < ARRAY_SIZE(reused); i++)
		ck_assert_uint_eq(raw_alloc(1, 0, PAGE, GTT).handle, first + reused[i]);
}
END_TEST

static uint64_t available(void)
{
	struct kfd_ioctl_get_available_memory_args args = { .gpu_id = raw.gpu_ids[0] };

	assert_done(KFD(AVAILABLE_MEMORY, &args));
	return args.available;
}

START_TEST(vram_runs_out)
{
	uint64_t all = available();
	raw_buffer small = raw_alloc(0, 0, PAGE, VRAM);

	ck_assert_uint_eq(all, 2 * GIB - 8 * MIB);
	ck_assert_uint_eq(available(), all - 2 * MIB);
	assert_error(raw_try_alloc(0, 0, all, VRAM), ENOMEM);
	assert_done(raw_try_alloc(1, 0, all, VRAM));
	assert_done(raw_free(small.handle));
	assert_done(raw_try_alloc(0, 0, all, VRAM));
	ck_assert_uint_eq(available(), 0);
}
END_TEST

static const uint64_t bad_addresses[] = { 0,	 GPU_ADDRESS + MIB + 1, 1UL << 48,
					  -PAGE, GPU_ADDRESS + PAGE,	GPU_ADDRESS - PAGE };

START_TEST(the_address_is_checked_only_by_mapping)
{
	assert_done(raw_map(raw_alloc(0, GPU_ADDRESS, 2 * PAGE, GTT).handle, 0));

	raw_buffer buffer = raw_alloc(0, bad_addresses[_i], 2 * PAGE, GTT);

	assert_error(raw_map(buffer.handle, 0), EINVAL);
	assert_done(raw_free(buffer.handle));
}
END_TEST

START_TEST(mappings_are_not_counted)
{
	struct sim_objects before = sim_live_objects();
	uint64_t handle = raw_alloc(0, GPU_ADDRESS, PAGE, GTT).handle;

	assert_error(raw_unmap(handle, 0), EINVAL);
	assert_done(raw_map(handle, 1));
	assert_done(raw_map(handle, 1));
	assert_error(raw_free(handle), EBUSY);
	assert_done(raw_unmap(handle, 1));
	assert_error(raw_unmap(handle, 1), EINVAL);
	assert_done(raw_free(handle));
	assert_no_leak(before);
}
END_TEST

START_TEST(a_failed_map_stops_where_it_is_and_can_resume)
{
	uint32_t gpus[] = { raw.gpu_ids[0], 4242 };
	struct kfd_ioctl_map_memory_to_gpu_args args = {
		raw_alloc(0, GPU_ADDRESS, PAGE, GTT).handle, (uintptr_t)gpus, 2, 0
	};

	assert_error(KFD(MAP_MEMORY_TO_GPU, &args), EINVAL);
	ck_assert_uint_eq(args.n_success, 1);
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 0);

	gpus[0] = 4242;
	gpus[1] = raw.gpu_ids[1];
	assert_done(KFD(MAP_MEMORY_TO_GPU, &args));
	ck_assert_uint_eq(args.n_success, 2);

	/* A stale count makes an unmap do nothing. */
	assert_done(KFD(UNMAP_MEMORY_FROM_GPU, &args));
	ck_assert_uint_eq(sim_live_objects().gpu_mappings, 2);
	args.n_success = 3;
	assert_error(KFD(UNMAP_MEMORY_FROM_GPU, &args), EINVAL);
}
END_TEST

static const struct {
	const char *machine;
	const char *driver;
	uint32_t flags;
	int error;
} peers[] = {
	{ "gfx90a-x2", "1.17", VRAM, 0 },
	{ "gfx90a-pcie-x2", "dkms", VRAM, 0 },
	{ "gfx90a-pcie-x2", "1.17", VRAM, EINVAL },
	{ "gfx90a-pcie-x2", "1.17", MEMORY(MMIO_REMAP), EINVAL },
	{ "gfx90a-pcie-x2", "1.17", GTT, 0 },
};

START_TEST(another_gpus_memory_needs_a_way_there)
{
	raw_start(peers[_i].machine, peers[_i].driver);
	assert_error(raw_map(raw_alloc(0, GPU_ADDRESS, PAGE, peers[_i].flags).handle, 1),
		     peers[_i].error);
}
END_TEST

START_TEST(a_gpu_sees_only_what_is_mapped_to_it)
{
	raw_buffer buffer = raw_alloc(0, GPU_ADDRESS, PAGE, VRAM);
	uint32_t *view = raw_view(&buffer);

	view[1] = 7;
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS + 4), -1);
	assert_done(raw_map(buffer.handle, 0));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS + 4), 7);
	ck_assert_int_eq(raw_peek(1, GPU_ADDRESS + 4), -1);
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS + PAGE - 2), -1);
	ck_assert_int_eq(raw_peek(0, (uintptr_t)view), -1);
	ck_assert(raw_poke(0, GPU_ADDRESS, 9));
	ck_assert_uint_eq(view[0], 9);
	assert_done(raw_unmap(buffer.handle, 0));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), -1);
}
END_TEST

START_TEST(writing_needs_the_flag)
{
	assert_done(raw_map(raw_alloc(0, GPU_ADDRESS, PAGE, MEMORY(GTT)).handle, 0));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 0);
	ck_assert(!raw_poke(0, GPU_ADDRESS, 1));
}
END_TEST

START_TEST(an_aql_ring_is_mapped_twice)
{
	raw_buffer ring = raw_alloc(0, GPU_ADDRESS, 2 * PAGE, GTT | MEMORY(AQL_QUEUE_MEM));

	assert_done(raw_map(ring.handle, 0));
	ck_assert(raw_poke(0, GPU_ADDRESS + PAGE, 5));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 5);
	ck_assert_uint_eq(sim_live_objects().gtt_bytes, PAGE);
	assert_done(raw_unmap(ring.handle, 0));
	assert_done(raw_free(ring.handle));
}
END_TEST

START_TEST(a_userptr_needs_ordinary_writable_pages)
{
	char *pages = user_pages(3 * PAGE);
	raw_buffer device = raw_alloc(0, 0, PAGE, GTT);

	assert_error(raw_try_alloc(0, (uintptr_t)raw_view(&device), PAGE, USER), EFAULT);
	mprotect(pages, PAGE, PROT_READ);
	assert_error(raw_try_alloc(0, (uintptr_t)pages, PAGE, USER), EPERM);
	mprotect(pages, PAGE, PROT_NONE);
	assert_error(raw_try_alloc(0, (uintptr_t)pages, PAGE, USER), EFAULT);
	mprotect(pages, PAGE, PROT_READ | PROT_WRITE);
	munmap(pages + PAGE, PAGE);
	assert_error(raw_try_alloc(0, (uintptr_t)pages, 3 * PAGE, USER), EFAULT);
}
END_TEST

START_TEST(a_userptr_follows_the_programs_pages)
{
	uint32_t *page = user_pages(PAGE);
	raw_buffer buffer = { GPU_ADDRESS, PAGE, 0, (uintptr_t)page, raw.gpu_ids[0], USER };

	assert_done(KFD(ALLOC_MEMORY_OF_GPU, &buffer));
	assert_done(raw_map(buffer.handle, 0));
	ck_assert(raw_poke(0, GPU_ADDRESS + 8, 3));
	ck_assert_uint_eq(page[2], 3);
	ck_assert_int_eq(raw_peek(0, (uintptr_t)page), -1);
	munmap(page, PAGE);
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), -1);
}
END_TEST

static int try_view(int fd, uint64_t offset, size_t size, int flags)
{
	return OR_ERRNO(mmap(NULL, size, PROT_READ, flags, fd, offset));
}

START_TEST(only_the_acquired_render_node_maps_a_buffer)
{
	uint64_t offset = raw_alloc(0, 0, 2 * PAGE, GTT).mmap_offset;
	uint64_t userptr = raw_alloc(0, (uintptr_t)user_pages(PAGE), PAGE, USER).mmap_offset;
	int node = raw.render_nodes[0];

	assert_done(try_view(node, offset, PAGE, MAP_SHARED));
	assert_error(try_view(node, offset, 3 * PAGE, MAP_SHARED), EINVAL);
	assert_error(try_view(node, offset + PAGE, PAGE, MAP_SHARED), EINVAL);
	assert_error(try_view(node, offset, PAGE, MAP_PRIVATE), EINVAL);
	assert_error(try_view(node, userptr, PAGE, MAP_SHARED), EPERM);
	assert_error(try_view(raw.render_nodes[1], offset, PAGE, MAP_SHARED), EINVAL);
	assert_error(try_view(open("/dev/dri/renderD128", O_RDWR), offset, PAGE, MAP_SHARED),
		     EACCES);
}
END_TEST

START_TEST(a_cpu_mapping_outlives_its_handle)
{
	raw_buffer buffer = raw_alloc(0, 0, 3 * PAGE, GTT);
	char *view = raw_view(&buffer);

	view[2 * PAGE] = 1;
	assert_done(raw_free(buffer.handle));
	munmap(view + PAGE, PAGE);
	ck_assert_uint_eq(sim_live_objects().cpu_mappings, 2);
	ck_assert_ptr_eq(
		mmap(view, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0), view);
	ck_assert_int_eq(view[2 * PAGE], 1);
	munmap(view, 3 * PAGE);
	ck_assert_uint_eq(sim_live_objects().cpu_mappings, 0);
}
END_TEST

START_TEST(a_debugger_reaches_vram_that_the_program_cannot)
{
	void *hidden = user_pages(PAGE);
	pid_t child = fork();
	int status;

	if (!child) {
		raw_start(NULL, NULL);

		raw_buffer buffer = raw_alloc(0, GPU_ADDRESS, PAGE, VRAM);

		assert_done(raw_map(buffer.handle, 0));
		ck_assert(raw_poke(0, GPU_ADDRESS, 41));
		ck_assert_ptr_eq(mmap(hidden, PAGE, PROT_NONE, MAP_PRIVATE | MAP_FIXED,
				      raw.render_nodes[0], buffer.mmap_offset),
				 hidden);
		assert_done(ptrace(PTRACE_TRACEME, 0, NULL, NULL));
		raise(SIGSTOP);
		_exit(raw_peek(0, GPU_ADDRESS));
	}
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(ptrace(PTRACE_PEEKDATA, child, hidden, NULL), 41);
	assert_done(ptrace(PTRACE_POKEDATA, child, hidden, (void *)42));
	assert_done(ptrace(PTRACE_DETACH, child, NULL, NULL));
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(WEXITSTATUS(status), 42);
}
END_TEST

START_TEST(an_old_apu_shares_the_cpus_page_tables)
{
	uint32_t *page = user_pages(PAGE);

	raw_start("kaveri", _i ? "1.17" : "1.11");
	*page = 6;
	ck_assert_int_eq(raw_peek(0, (uintptr_t)page), _i ? -1 : 6);
}
END_TEST

START_TEST(many_ranges_stay_apart)
{
	enum {
		COUNT = 7000,
		STRIDE = 7919
	};
	uint64_t first = (uint64_t)raw.gpu_ids[0] << 32;

	for (uint64_t i = 0; i < COUNT; i++)
		raw_alloc(0, GPU_ADDRESS + i * PAGE, PAGE, GTT);
	for (uint64_t i = 0; i < COUNT; i++)
		assert_done(raw_map(first + i * STRIDE % COUNT, 0));
	for (uint64_t i = 0; i < COUNT; i += 3)
		assert_done(raw_unmap(first + i, 0));
	for (uint64_t i = 0; i < COUNT; i++)
		ck_assert_int_eq(raw_peek(0, GPU_ADDRESS + i * PAGE), i % 3 ? 0 : -1);

	/* The simulator now drops its many views, which must lose nothing. */
	ck_assert(raw_poke(0, GPU_ADDRESS + PAGE, 5));
	assert_done(raw_map(first, 0));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS + PAGE), 5);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sim_memory");
	TCase *tcase = add_case(suite, "machines");

	add_table_test(tcase, allocation_checks_its_request, requests);
	add_table_test(tcase, another_gpus_memory_needs_a_way_there, peers);
	tcase_add_loop_test(tcase, an_old_apu_shares_the_cpus_page_tables, 0, 2);

	tcase = add_case(suite, "buffers");
	tcase_add_checked_fixture(tcase, setup, NULL);
	tcase_add_test(tcase, handles_are_the_lowest_free);
	tcase_add_test(tcase, vram_runs_out);
	add_table_test(tcase, the_address_is_checked_only_by_mapping, bad_addresses);
	tcase_add_test(tcase, mappings_are_not_counted);
	tcase_add_test(tcase, a_failed_map_stops_where_it_is_and_can_resume);
	tcase_add_test(tcase, a_gpu_sees_only_what_is_mapped_to_it);
	tcase_add_test(tcase, writing_needs_the_flag);
	tcase_add_test(tcase, an_aql_ring_is_mapped_twice);
	tcase_add_test(tcase, a_userptr_needs_ordinary_writable_pages);
	tcase_add_test(tcase, a_userptr_follows_the_programs_pages);
	tcase_add_test(tcase, only_the_acquired_render_node_maps_a_buffer);
	tcase_add_test(tcase, a_cpu_mapping_outlives_its_handle);
	tcase_add_test(tcase, a_debugger_reaches_vram_that_the_program_cannot);
	tcase_add_test(tcase, many_ranges_stay_apart);
	return suite;
}
