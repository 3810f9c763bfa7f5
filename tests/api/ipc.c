// SPDX-License-Identifier: MIT
/* What an IPC handle carries and how long it lasts, on mainline drivers and on AMD's own. */
#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/peer.h"

#define SIZE (3 * PAGE)

#ifdef __GLIBC__
typedef unsigned long ioctl_request;
#else
typedef int ioctl_request;
#endif

static const char *const drivers[] = { "1.17", "1.23", "dkms" };

static const struct kind {
	uint32_t node;
	HsaMemFlags flags;
	uint32_t imported_node;
	const char *reserve_svm;
} kinds[] = {
	{ 1, { .ui32 = { .NonPaged = 1, .CoarseGrain = 1 } }, 1, "0" },
	{ 2, { .ui32 = { .NonPaged = 1, .HostAccess = 1, .ExecuteAccess = 1 } }, 2, "0" },
	{ 0, { .ui32 = { .NonPaged = 1, .HostAccess = 1, .Uncached = 1 } }, 1, "0" },
	{ 0, { .ui32 = { .NonPaged = 1, .HostAccess = 1 } }, 1, "1" },
}, *kind;

static uint32_t gpu_word(unsigned int gpu, const void *address)
{
	uint32_t word;

	ck_assert(sim_gpu_read(gpu_id(gpu), (uintptr_t)address, &word, sizeof(word)));
	return word;
}

static void import_and_answer(struct peer parent)
{
	struct handle handle = receive_handle(parent);
	uint32_t nodes[] = { 1, 2 }, *shared;
	struct sim_objects before;
	HsaPointerInfo info;
	uint64_t size;

	open_and_acquire();
	before = sim_live_objects();
	assert_ok(hsaKmtRegisterSharedHandleToNodes(&handle.words, (void **)&shared, &size, 2,
						    nodes));
	info = pointer_info(shared);
	ck_assert_uint_eq(size, SIZE);
	ck_assert_uint_eq(info.SizeInBytes, SIZE);
	ck_assert_int_eq(info.Type, HSA_POINTER_REGISTERED_SHARED);
	ck_assert_uint_eq(info.MemFlags.Value, kind->flags.Value);
	ck_assert_uint_eq(info.Node, kind->imported_node);
	ck_assert_uint_eq(driver_buffer(shared).gpu_id, gpu_id(kind->imported_node - 1));

	assert_ok(hsaKmtMapMemoryToGPU(shared, size, NULL));
	ck_assert_uint_eq(mapped_gpus(shared), 3);
	shared[SIZE / 4 - 1] = gpu_word(0, shared) + gpu_word(1, shared);
	assert_ok(hsaKmtDeregisterMemory(shared));
	assert_no_leak(before);
}

START_TEST(a_handle_carries_the_buffer_with_its_size_and_flags)
{
	const uint32_t question = 21;
	struct peer importer;
	struct handle handle;
	char *memory;

	kind = &kinds[_i / ARRAY_SIZE(drivers)];
	setenv("HSA_RESERVE_SVM", kind->reserve_svm, 1);
	use_machine("gfx90a-x2", drivers[_i % ARRAY_SIZE(drivers)]);
	importer = peer_start(import_and_answer);
	open_and_acquire();

	memory = allocate(kind->node, SIZE, kind->flags);
	assert_ok(map_to_gpus(memory, SIZE, 1));
	ck_assert(sim_gpu_write(gpu_id(0), (uintptr_t)memory, &question, sizeof(question)));
	handle = share(memory);
	/* ROCr sets these for a fragment of a block, and clears them before it imports. */
	ck_assert_uint_eq(handle.words[6] & 0x80000000, 0);
	ck_assert(!(handle.words[6] & 0x1ff) || !strcmp(drivers[_i % ARRAY_SIZE(drivers)], "dkms"));

	send_handle(importer, handle);
	peer_finish(importer);
	ck_assert_uint_eq(gpu_word(0, memory + SIZE - 4), 2 * question);
}
END_TEST

START_TEST(the_out_of_tree_driver_keeps_its_own_handles)
{
	bool fine_aperture = _i;
	unsigned int sockets;
	struct handle handle;

	setenv("HSA_RESERVE_SVM", fine_aperture ? "1" : "0", 1);
	start("gfx90a-x2", "dkms");
	sockets = count_descriptors("socket:");
	handle = share(allocate(!fine_aperture, SIZE, PINNED));
	ck_assert_uint_eq(handle.words[4], fine_aperture ? 2 : 1);
	ck_assert_uint_eq(handle.words[5], 0);
	ck_assert_uint_eq(handle.words[6], 3);
	ck_assert_uint_eq(handle.words[7], gpu_id(0));
	ck_assert_uint_eq(count_descriptors("socket:"), sockets);
}
END_TEST

START_TEST(damaged_handles_of_the_driver_are_refused)
{
	static const struct {
		int word;
		uint32_t value;
	} damages[] = { { 0, 1 }, { 4, 0 }, { 4, 4 }, { 4, 99 }, { 4, 3 }, { 6, 0 }, { 7, 1 } };
	struct sim_objects before;
	struct handle handle;

	start("gfx90a", "dkms");
	handle = share(page_with(0));
	before = sim_live_objects();

	for (size_t i = 0; i < ARRAY_SIZE(damages); i++) {
		struct handle damaged = handle;

		damaged.words[5] = 1000;
		damaged.words[damages[i].word] = damages[i].value;
		ck_assert_int_ne(try_import(damaged), HSAKMT_STATUS_SUCCESS);
		assert_no_leak(before);
	}
}
END_TEST

START_TEST(only_a_range_at_the_start_of_a_buffer_is_shared)
{
	struct handle handle;
	char *memory;

	start("gfx90a", drivers[_i]);
	memory = allocate(1, PAGE, VRAM);
	assert_status(hsaKmtShareMemory(memory, 2 * PAGE, &handle.words), INVALID_PARAMETER);
	assert_status(hsaKmtShareMemory(memory + 1, 1, &handle.words), INVALID_PARAMETER);
	assert_status(hsaKmtShareMemory(&handle, 1, &handle.words), INVALID_PARAMETER);
}
END_TEST

START_TEST(an_import_outlives_the_exporters_buffer)
{
	uint32_t *memory, *imported;
	struct handle handle;

	start("gfx90a", drivers[_i]);
	memory = page_with(7);
	handle = share(memory);
	imported = import(handle);
	ck_assert_ptr_ne(imported, memory);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));

	assert_ok(hsaKmtMapMemoryToGPU(imported, PAGE, NULL));
	ck_assert_uint_eq(*imported, 7);
	ck_assert_uint_eq(gpu_word(0, imported), 7);
}
END_TEST

START_TEST(children_inherit_no_import)
{
	start("gfx90a", drivers[_i]);
	ck_assert(!is_inherited(import(share(page_with(0)))));
}
END_TEST

static void import_what_is_passed_on(struct peer parent)
{
	open_and_acquire();
	ck_assert_uint_eq((*(uint32_t *)import(receive_handle(parent)))++, EXPORTED);
}

START_TEST(an_import_outlives_its_exporter_and_can_be_passed_on)
{
	struct peer exporter, third;
	struct handle handle;
	uint32_t *imported;

	use_machine("gfx90a", "1.17");
	exporter = peer_start(export_a_page);
	third = peer_start(import_what_is_passed_on);
	open_and_acquire();
	handle = receive_handle(exporter);
	imported = import(handle);
	peer_kill(exporter);
	assert_status(try_import(handle), INVALID_HANDLE);

	send_handle(third, share(imported));
	peer_finish(third);
	assert_ok(hsaKmtMapMemoryToGPU(imported, PAGE, NULL));
	ck_assert_uint_eq(gpu_word(0, imported), EXPORTED + 1);

	handle = share(imported);
	assert_ok(hsaKmtDeregisterMemory(imported));
	assert_status(try_import(handle), INVALID_HANDLE);
}
END_TEST

START_TEST(a_handle_dies_with_its_buffer)
{
	bool is_the_only_one = _i;
	struct handle stale;
	uint32_t *memory;

	start("gfx90a", "1.17");
	if (!is_the_only_one)
		share(page_with(0));
	memory = page_with(1);
	stale = share(memory);
	assert_ok(hsaKmtFreeMemory(memory, PAGE));
	assert_status(try_import(stale), INVALID_HANDLE);

	ck_assert_uint_eq(*(uint32_t *)import(share(page_with(2))), 2);
	assert_status(try_import(stale), INVALID_HANDLE);
}
END_TEST

START_TEST(a_handle_survives_a_refused_free_and_a_close)
{
	struct handle handle;
	uint32_t *memory;

	start("gfx90a", "1.17");
	memory = page_with(5);
	handle = share(memory);
	sim_fail(SIM_IOCTL, AMDKFD_IOC_FREE_MEMORY_OF_GPU, 1, EBUSY);
	assert_status(hsaKmtFreeMemory(memory, PAGE), ERROR);
	assert_ok(hsaKmtCloseKFD());
	open_and_acquire();
	ck_assert_uint_eq(*(uint32_t *)import(handle), 5);
}
END_TEST

START_TEST(sharing_again_costs_nothing)
{
	struct handle first, second;
	uint32_t *memory;

	start("gfx90a", "1.17");
	memory = page_with(0);
	first = share(memory);
	sim_reset_calls();
	second = share(memory);
	ck_assert_mem_eq(&first, &second, sizeof(first));
	ck_assert_uint_eq(sim_calls(SIM_IOCTL, SIM_ANY), 0);
}
END_TEST

#define MANY 3000

static void limit_descriptors(void)
{
	ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 64, 64 }), 0);
}

static void import_many(struct peer parent)
{
	open_and_acquire();
	limit_descriptors();
	for (uint32_t i = 0; i < MANY; i++)
		ck_assert_uint_eq(*(uint32_t *)import(receive_handle(parent)), i);
}

START_TEST(thousands_of_buffers_need_few_descriptors)
{
	struct peer importer;

	use_machine("gfx90a", "1.17");
	importer = peer_start(import_many);
	open_and_acquire();
	limit_descriptors();
	for (uint32_t i = 0; i < MANY; i++)
		send_handle(importer, share(page_with(i)));
	peer_finish(importer);
}
END_TEST

START_TEST(an_apu_shares_its_udmabufs)
{
	uint32_t *memory;

	setenv("HSA_USE_UDMABUF", "1", 1);
	start("gfx1151", "1.17");
	memory = page_with(3);
	ck_assert(driver_buffer(memory).imported);
	ck_assert_uint_eq(*(uint32_t *)import(share(memory)), 3);
}
END_TEST

START_TEST(a_read_only_buffer_arrives_so)
{
	uint32_t *memory, *imported;

	start("gfx90a", "1.17");
	memory = allocate(1, PAGE, FLAGS(.NonPaged = 1, .HostAccess = 1, .ReadOnly = 1));
	*memory = 8;
	imported = import(share(memory));
	ck_assert_str_eq(cpu_access(imported), "r--s");
	ck_assert_uint_eq(*imported, 8);
}
END_TEST

START_TEST(a_ring_that_gpus_see_twice_arrives_once)
{
	void *ring;

	start("gfx90a", "1.17");
	ring = allocate(0, SIZE, FLAGS(.NonPaged = 1, .HostAccess = 1, .AQLQueueMemory = 1));
	ck_assert_uint_eq(pointer_info(import(share(ring))).SizeInBytes, SIZE);
}
END_TEST

static uint64_t exported_instead;

/* Stands between the library and the simulator, as a driver that mistakes one buffer for another.
 */
__attribute__((visibility("default"))) int ioctl(int fd, ioctl_request request, ...)
{
	int (*next)(int, ioctl_request, ...) = dlsym(RTLD_NEXT, "ioctl");
	struct kfd_ioctl_export_dmabuf_args *args;
	va_list rest;

	va_start(rest, request);
	args = va_arg(rest, void *);
	va_end(rest);
	if (exported_instead && (uint32_t)request == AMDKFD_IOC_EXPORT_DMABUF)
		args->handle = exported_instead;
	return next(fd, request, args);
}

START_TEST(another_buffer_is_never_shared_in_its_place)
{
	struct sim_objects before;
	struct handle handle;
	uint32_t *memory;

	start("gfx90a", "1.17");
	memory = page_with(1);
	exported_instead = driver_buffer(page_with(2)).handle;
	before = sim_live_objects();
	assert_status(hsaKmtShareMemory(memory, PAGE, &handle.words), ERROR);
	assert_no_leak(before);
}
END_TEST

START_TEST(memory_without_an_address_arrives_without_one)
{
	void *token;

	start("gfx90a", drivers[_i]);
	token = import(share(allocate(1, PAGE, FLAGS(.NonPaged = 1, .NoAddress = 1))));
	ck_assert(pointer_info(token).MemFlags.ui32.NoAddress);
	assert_status(hsaKmtMapMemoryToGPU(token, PAGE, NULL), INVALID_PARAMETER);
	assert_ok(hsaKmtDeregisterMemory(token));
}
END_TEST

START_TEST(an_importer_needs_the_gpu_that_holds_the_buffer)
{
	struct sim_objects before;
	struct peer exporter;

	use_machine("gfx90a-x2", "1.17");
	exporter = peer_start(export_a_page);
	sim_hide_gpu(128);
	open_and_acquire();
	before = sim_live_objects();
	assert_status(try_import(receive_handle(exporter)), ERROR);
	assert_no_leak(before);
	peer_kill(exporter);
}
END_TEST

static const struct refusal {
	const char *driver;
	HsaMemFlags flags;
	const char *reason;
} refusals[] = {
	{ "1.11", { .ui32.NonPaged = 1 }, "needs Linux 6.4" },
	{ "1.17", { .ui32.HostAccess = 1 }, "non-paged host memory" },
};

START_TEST(what_the_driver_cannot_export_is_not_supported)
{
	const struct refusal *refusal = &refusals[_i];
	unsigned int sockets;
	struct handle handle;

	setenv("HSAKMT_DEBUG_LEVEL", "3", 1);
	start("gfx90a", refusal->driver);
	sockets = count_descriptors("socket:");
	capture_stderr();
	assert_status(hsaKmtShareMemory(allocate(0, PAGE, refusal->flags), PAGE, &handle.words),
		      NOT_SUPPORTED);
	assert_status(try_import((struct handle){ { [4] = 1, [6] = 1 } }), NOT_SUPPORTED);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), refusal->reason));
	ck_assert_uint_eq(count_descriptors("socket:"), sockets);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("ipc");
	TCase *tcase = add_case(suite, "ipc");

	tcase_add_loop_test(tcase, a_handle_carries_the_buffer_with_its_size_and_flags, 0,
			    ARRAY_SIZE(kinds) * ARRAY_SIZE(drivers));
	tcase_add_loop_test(tcase, the_out_of_tree_driver_keeps_its_own_handles, 0, 2);
	tcase_add_test(tcase, damaged_handles_of_the_driver_are_refused);
	add_table_test(tcase, only_a_range_at_the_start_of_a_buffer_is_shared, drivers);
	add_table_test(tcase, an_import_outlives_the_exporters_buffer, drivers);
	add_table_test(tcase, children_inherit_no_import, drivers);
	tcase_add_test(tcase, an_import_outlives_its_exporter_and_can_be_passed_on);
	tcase_add_loop_test(tcase, a_handle_dies_with_its_buffer, 0, 2);
	tcase_add_test(tcase, a_handle_survives_a_refused_free_and_a_close);
	tcase_add_test(tcase, sharing_again_costs_nothing);
	tcase_add_test(tcase, thousands_of_buffers_need_few_descriptors);
	tcase_add_test(tcase, an_apu_shares_its_udmabufs);
	tcase_add_test(tcase, a_read_only_buffer_arrives_so);
	tcase_add_test(tcase, a_ring_that_gpus_see_twice_arrives_once);
	tcase_add_test(tcase, another_buffer_is_never_shared_in_its_place);
	add_table_test(tcase, memory_without_an_address_arrives_without_one, drivers);
	tcase_add_test(tcase, an_importer_needs_the_gpu_that_holds_the_buffer);
	add_table_test(tcase, what_the_driver_cannot_export_is_not_supported, refusals);
	return suite;
}
