// SPDX-License-Identifier: MIT
/* Buffers that pass through dma-bufs. */
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "support/memory.h"

static int export(void *address, uint64_t size, uint64_t expected_offset)
{
	uint64_t offset;
	int fd;

	assert_ok(hsaKmtExportDMABufHandle(address, size, &fd, &offset));
	ck_assert_uint_eq(offset, expected_offset);
	return fd;
}

START_TEST(export_takes_any_range_of_one_buffer)
{
	uint64_t offset;
	char *memory;
	int fd;

	start("gfx90a", "1.17");
	memory = allocate(1, 4 * PAGE, VRAM);
	fd = export(memory + PAGE + 8, 100, PAGE + 8);
	ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
	export(allocate(1, PAGE, FLAGS(.NonPaged = 1, .NoAddress = 1)), PAGE, 0);

	assert_status(hsaKmtExportDMABufHandle(memory + 1, 4 * PAGE, &fd, &offset),
		      INVALID_PARAMETER);
	assert_status(hsaKmtExportDMABufHandle(memory + 1, -1UL, &fd, &offset), INVALID_PARAMETER);
	assert_status(hsaKmtExportDMABufHandle(&fd, 1, &fd, &offset), INVALID_PARAMETER);
}
END_TEST

START_TEST(import_has_gpu_addresses_only)
{
	HsaGraphicsResourceInfo info;
	struct sim_objects before;
	uint32_t node = 2, seen, *memory;
	int fd;

	start("gfx90a-x2", "1.17");
	memory = allocate(1, 4 * PAGE, PUBLIC_VRAM);
	*memory = 11;
	fd = export(memory, PAGE, 0);
	before = sim_live_objects();

	assert_ok(hsaKmtRegisterGraphicsHandleToNodes(fd, &info, 1, &node));
	ck_assert_uint_eq((uintptr_t)info.MemoryAddress % (256 * KIB), 0);
	ck_assert_uint_eq(info.SizeInBytes, 4 * PAGE);
	ck_assert_uint_eq(info.NodeId, 1);
	ck_assert_str_eq(cpu_access(info.MemoryAddress), "---p");
	ck_assert_int_eq(pointer_info(info.MemoryAddress).Type, HSA_POINTER_REGISTERED_GRAPHICS);
	ck_assert(pointer_info(info.MemoryAddress).MemFlags.ui32.CoarseGrain);
	ck_assert_int_ge(fcntl(fd, F_GETFD), 0);

	assert_ok(hsaKmtMapMemoryToGPU(info.MemoryAddress, info.SizeInBytes, NULL));
	ck_assert_uint_eq(mapped_gpus(info.MemoryAddress), 2);
	ck_assert(sim_gpu_read(gpu_id(1), (uintptr_t)info.MemoryAddress, &seen, sizeof(seen)));
	ck_assert_uint_eq(seen, 11);

	assert_ok(hsaKmtDeregisterMemory(info.MemoryAddress));
	assert_no_leak(before);
	assert_status(hsaKmtRegisterGraphicsHandleToNodes(STDERR_FILENO, &info, 1, &node), ERROR);
	assert_status(hsaKmtRegisterGraphicsHandleToNodes((1ULL << 32) + fd, &info, 1, &node),
		      INVALID_PARAMETER);
}
END_TEST

START_TEST(import_without_nodes_gives_a_token)
{
	HSA_REGISTER_MEM_FLAGS flags = { .ui32.requiresVAddr = _i };
	HsaGraphicsResourceInfo info;
	int fd;

	start("gfx90a", "1.17");
	fd = export(allocate(1, PAGE, VRAM), PAGE, 0);
	assert_ok(hsaKmtRegisterGraphicsHandleToNodesExt(fd, &info, 0, NULL, flags));
	ck_assert_int_eq(hsaKmtMapMemoryToGPU(info.MemoryAddress, PAGE, NULL),
			 _i ? HSAKMT_STATUS_SUCCESS : HSAKMT_STATUS_INVALID_PARAMETER);
	assert_ok(hsaKmtDeregisterMemory(info.MemoryAddress));
}
END_TEST

START_TEST(import_carries_metadata)
{
	struct amdgpu_bo_alloc_request request = { PAGE, PAGE, AMDGPU_GEM_DOMAIN_VRAM, 0 };
	struct amdgpu_bo_metadata metadata = { .size_metadata = _i ? 256 : 16 };
	HsaAMDGPUDeviceHandle device;
	HsaGraphicsResourceInfo info;
	uint32_t fd, node = 1;
	amdgpu_bo_handle bo;

	start("gfx90a", "1.17");
	memset(metadata.umd_metadata, 0x5a, sizeof(metadata.umd_metadata));
	assert_ok(hsaKmtGetAMDGPUDeviceHandle(node, &device));
	ck_assert_int_eq(amdgpu_bo_alloc(device, &request, &bo), 0);
	ck_assert_int_eq(amdgpu_bo_set_metadata(bo, &metadata), 0);
	ck_assert_int_eq(amdgpu_bo_export(bo, amdgpu_bo_handle_type_dma_buf_fd, &fd), 0);

	assert_ok(hsaKmtRegisterGraphicsHandleToNodes(fd, &info, 1, &node));
	ck_assert_uint_eq(info.MetadataSizeInBytes, metadata.size_metadata);
	ck_assert_mem_eq(info.Metadata, metadata.umd_metadata, metadata.size_metadata);
	assert_ok(hsaKmtDeregisterMemory(info.MemoryAddress));
	amdgpu_bo_free(bo);
}
END_TEST

START_TEST(host_without_gpu_shares_nothing)
{
	HsaSharedMemoryHandle handle;
	uint64_t offset;
	void *memory;
	int fd;

	start("cpu", "1.17");
	memory = allocate(0, PAGE, PAGED);
	assert_status(hsaKmtShareMemory(memory, PAGE, &handle), INVALID_PARAMETER);
	ck_assert_int_ne(hsaKmtExportDMABufHandle(memory, PAGE, &fd, &offset),
			 HSAKMT_STATUS_SUCCESS);
	assert_ok(hsaKmtMapMemoryToGPU(memory, PAGE, NULL));
	ck_assert_int_eq(pointer_info(memory).Type, HSA_POINTER_ALLOCATED);
}
END_TEST

START_TEST(retired_calls_say_so)
{
	uint64_t result;

	assert_status(hsaKmtMapGraphicHandle(1, 0, 0, 0, PAGE, &result), NOT_IMPLEMENTED);
	assert_status(hsaKmtProcessVMRead(getpid(), NULL, 0, NULL, 0, &result), NOT_IMPLEMENTED);
	assert_status(hsaKmtProcessVMWrite(getpid(), NULL, 0, NULL, 0, &result), NOT_IMPLEMENTED);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sharing");
	TCase *tcase = add_case(suite, "sharing"), *driver = add_case(suite, "no GPU");

	tcase_add_test(tcase, export_takes_any_range_of_one_buffer);
	tcase_add_test(tcase, import_has_gpu_addresses_only);
	tcase_add_loop_test(tcase, import_without_nodes_gives_a_token, 0, 2);
	tcase_add_loop_test(tcase, import_carries_metadata, 0, 2);
	tcase_add_test(tcase, retired_calls_say_so);

	tcase_set_tags(driver, "driver");
	tcase_add_test(driver, host_without_gpu_shares_nothing);
	return suite;
}
