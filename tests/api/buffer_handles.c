// SPDX-License-Identifier: MIT
/* Buffers that the caller imports and places, in the steps that ROCr takes for virtual memory. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/buffers.h"

static const char *const drivers[] = { "1.17", "1.23" };

static uint64_t reserve(void)
{
	return (uintptr_t)allocate(0, BUFFER_SIZE, FLAGS(.OnlyAddress = 1));
}

START_TEST(both_gpus_and_the_cpu_see_one_memory)
{
	HsaMemoryObjectHandle own, peers;
	uint64_t address, offset;
	uint32_t word = 42, *whole, *mapped;
	int dmabuf, fd;

	start("gfx90a-x2", drivers[_i]);
	address = reserve();
	dmabuf = new_dmabuf();
	own = import_buffer(0, dmabuf);
	peers = import_buffer(1, dmabuf);
	ck_assert(!close(dmabuf));

	assert_ok(
		hsaKmtMemoryVaMap(own, 0, BUFFER_SIZE, address, HSA_MEMORY_ACCESS_RW, gpu_node(0)));
	assert_ok(hsaKmtMemoryVaMap(peers, PAGE, PAGE, address, HSA_MEMORY_ACCESS_RO, gpu_node(1)));
	ck_assert(sim_gpu_write(gpu_id(0), address + PAGE, &word, sizeof(word)));
	word = 0;
	ck_assert(!sim_gpu_write(gpu_id(1), address, &word, sizeof(word)));
	ck_assert(sim_gpu_read(gpu_id(1), address, &word, sizeof(word)));
	ck_assert_uint_eq(word, 42);

	assert_ok(hsaKmtMemoryCpuMap(own, (void **)&whole));
	ck_assert_uint_eq(whole[PAGE / sizeof(word)], 42);
	assert_ok(hsaKmtGetAmdGPUDeviceFd(libdrm_device(0), &fd));
	assert_ok(hsaKmtMemoryGetCpuAddr(libdrm_device(0), own, &offset));
	mapped = mmap(NULL, BUFFER_SIZE, PROT_READ, MAP_SHARED, fd, offset);
	ck_assert_ptr_ne(mapped, MAP_FAILED);
	ck_assert_uint_eq(mapped[PAGE / sizeof(word)], 42);

	assert_ok(hsaKmtMemoryVaUnmap(own, 0, BUFFER_SIZE, address, gpu_node(0)));
	ck_assert(!sim_gpu_read(gpu_id(0), address, &word, sizeof(word)));
	assert_status(hsaKmtMemoryVaUnmap(own, 0, BUFFER_SIZE, address, gpu_node(0)), ERROR);
	assert_ok(hsaKmtMemHandleFree(peers));
	ck_assert(!sim_gpu_read(gpu_id(1), address, &word, sizeof(word)));
	assert_ok(hsaKmtMemHandleFree(own));
	ck_assert(!is_cpu_mapped(whole));
}
END_TEST

START_TEST(imports_are_counted_and_a_stale_handle_is_refused)
{
	HsaMemoryObjectHandle handle;
	struct sim_objects before;
	void *address;
	int dmabuf;

	start("gfx90a", "1.17");
	dmabuf = new_dmabuf();
	before = sim_live_objects();
	handle = import_buffer(0, dmabuf);
	ck_assert_ptr_eq(import_buffer(0, dmabuf), handle);
	assert_ok(hsaKmtMemHandleFree(handle));
	assert_ok(hsaKmtMemHandleFreePreserveMetadata(handle));
	assert_no_leak(before);

	assert_status(hsaKmtMemHandleFree(handle), INVALID_HANDLE);
	assert_status(hsaKmtMemoryCpuMap(handle, &address), INVALID_HANDLE);
	assert_status(hsaKmtMemoryVaMap(handle, 0, BUFFER_SIZE, reserve(), HSA_MEMORY_ACCESS_RW, 1),
		      INVALID_HANDLE);
}
END_TEST

START_TEST(a_buffer_belongs_to_the_gpu_that_imported_it)
{
	HsaMemoryObjectHandle handle;
	uint64_t address, offset;

	start("gfx90a-x2", "1.17");
	address = reserve();
	handle = import_buffer(0, new_dmabuf());
	/* It has the same number on the other GPU's render node. */
	import_buffer(1, new_dmabuf());

	assert_status(hsaKmtMemoryVaMap(handle, 0, BUFFER_SIZE, address, HSA_MEMORY_ACCESS_RW,
					gpu_node(1)),
		      INVALID_PARAMETER);
	assert_status(hsaKmtMemoryVaMap(handle, 0, BUFFER_SIZE, address, HSA_MEMORY_ACCESS_RW, 0),
		      INVALID_PARAMETER);
	assert_status(hsaKmtMemoryVaMap(handle, 0, BUFFER_SIZE, address, 4, gpu_node(0)),
		      INVALID_PARAMETER);
	assert_status(hsaKmtMemoryVaMap(NULL, 0, BUFFER_SIZE, address, HSA_MEMORY_ACCESS_RW, 1),
		      ERROR);
	assert_status(hsaKmtMemoryGetCpuAddr(libdrm_device(1), handle, &offset), INVALID_HANDLE);
}
END_TEST

START_TEST(an_export_leads_back_to_the_same_buffer)
{
	HsaHandleExportDesc desc = { .type = HSA_EXTERNAL_HANDLE_DMA_BUF };
	HsaMemoryExportResult result;

	start("gfx90a", "1.17");
	desc.device_handle = libdrm_device(0);
	desc.buf_handle = import_buffer(0, new_dmabuf());
	assert_ok(hsaKmtHandleExport(&desc, &result, NULL));
	ck_assert_int_eq(fcntl(result.dmabuf_fd, F_GETFD), FD_CLOEXEC);
	ck_assert_ptr_eq(import_buffer(0, result.dmabuf_fd), desc.buf_handle);
}
END_TEST

START_TEST(other_kinds_of_handle_are_not_supported)
{
	static const HsaExternalHandleType types[] = { HSA_EXTERNAL_HANDLE_GEM_FLINK_NAME,
						       HSA_EXTERNAL_HANDLE_KMS,
						       HSA_EXTERNAL_HANDLE_FABRIC };
	HsaHandleImportResult imported;
	HsaMemoryExportResult exported;
	HsaHandleImportDesc in;
	HsaHandleExportDesc out;

	start("gfx90a", "1.23");
	in = dmabuf_on(0, new_dmabuf());
	out = (HsaHandleExportDesc){ libdrm_device(0),
				     .buf_handle = import_buffer(0, in.dmabuf_fd) };
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		in.type = out.type = types[i];
		assert_status(hsaKmtHandleImport(&in, &imported, NULL), NOT_SUPPORTED);
		assert_status(hsaKmtHandleExport(&out, &exported, NULL), NOT_SUPPORTED);
	}

	in = dmabuf_on(0, STDERR_FILENO);
	assert_status(hsaKmtHandleImport(&in, &imported, NULL), ERROR);
	in.dmabuf_fd = (1LL << 32) + new_dmabuf();
	assert_status(hsaKmtHandleImport(&in, &imported, NULL), ERROR);
}
END_TEST

static HsaHandleImportResult tagged;

static HSAKMT_STATUS import_tagged(int fd, uint32_t tag, bool update, bool is_host)
{
	HsaHandleImportFlags flags = {
		{ .IPCHandle = 1, .UpdateMetadata = update, .SysMem = is_host }
	};
	HsaHandleImportDesc desc = dmabuf_on(0, fd);

	desc.metadata = tag;
	tagged = (HsaHandleImportResult){ .metadata = UINT32_MAX };
	return hsaKmtHandleImport(&desc, &tagged, &flags);
}

START_TEST(a_buffer_keeps_its_first_tag_until_it_is_freed)
{
	struct sim_objects before;
	int dmabuf;

	start("gfx90a", "1.17");
	dmabuf = new_dmabuf();
	before = sim_live_objects();
	assert_status(import_tagged(dmabuf, 7, true, true), INVALID_PARAMETER);
	assert_ok(import_tagged(dmabuf, 7, true, false));
	ck_assert_uint_eq(tagged.metadata, UINT32_MAX);
	assert_ok(hsaKmtMemHandleFreePreserveMetadata(tagged.buf_handle));

	assert_ok(import_tagged(dmabuf, 8, true, false));
	ck_assert_uint_eq(tagged.metadata, 7);
	assert_ok(hsaKmtMemHandleFreePreserveMetadata(tagged.buf_handle));
	assert_status(import_tagged(dmabuf, 8, false, false), INVALID_PARAMETER);
	ck_assert_uint_eq(tagged.metadata, 7);
	ck_assert_ptr_null(tagged.buf_handle);
	assert_no_leak(before);

	assert_ok(import_tagged(dmabuf, 7, false, false));
	assert_ok(hsaKmtMemHandleFree(tagged.buf_handle));
	assert_status(import_tagged(dmabuf, 7, false, false), INVALID_PARAMETER);
	ck_assert_uint_eq(tagged.metadata, 0);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("buffer handles");
	TCase *tcase = add_case(suite, "buffer handles");

	add_table_test(tcase, both_gpus_and_the_cpu_see_one_memory, drivers);
	tcase_add_test(tcase, imports_are_counted_and_a_stale_handle_is_refused);
	tcase_add_test(tcase, a_buffer_belongs_to_the_gpu_that_imported_it);
	tcase_add_test(tcase, an_export_leads_back_to_the_same_buffer);
	tcase_add_test(tcase, other_kinds_of_handle_are_not_supported);
	tcase_add_test(tcase, a_buffer_keeps_its_first_tag_until_it_is_freed);
	return suite;
}
