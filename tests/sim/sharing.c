// SPDX-License-Identifier: MIT
/* Buffers that pass between the simulated driver, the real libdrm and other processes. */
#include <amdgpu.h>
#include <amdgpu_drm.h>
#include <linux/udmabuf.h>
#include <sys/stat.h>

#include "support/peer.h"
#include "support/raw_driver.h"

#define OPEN_VRAM  (MEMORY(VRAM) | MEMORY(WRITABLE) | MEMORY(PUBLIC))
#define READ_WRITE (AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE)

static amdgpu_device_handle device;

static void setup(void)
{
	raw_start("gfx90a-x2", "dkms");
}

static void open_device(void)
{
	uint32_t major, minor;

	setup();
	assert_done(amdgpu_device_initialize(raw.render_nodes[0], &major, &minor, &device));
}

static void close_device(void)
{
	amdgpu_device_deinitialize(device);
}

/* A buffer of two pages whose first word is 42. */
static uint64_t filled_buffer(void)
{
	raw_buffer buffer = raw_alloc(0, 0, 2 * PAGE, OPEN_VRAM);
	uint32_t *view = raw_view(&buffer);

	*view = 42;
	munmap(view, buffer.size);
	return buffer.handle;
}

/* The descriptor, or -errno. */
static int export_buffer(uint64_t handle)
{
	struct kfd_ioctl_export_dmabuf_args args = { handle, O_CLOEXEC, 0 };
	int err = KFD(EXPORT_DMABUF, &args);

	return err ? err : (int)args.dmabuf_fd;
}

/* Imports and maps at GPU_ADDRESS. */
static int import_buffer(int fd, unsigned int gpu)
{
	struct kfd_ioctl_import_dmabuf_args args = { GPU_ADDRESS, 0, raw.gpu_ids[gpu], fd };
	int err = KFD(IMPORT_DMABUF, &args);

	return err ? err : raw_map(args.handle, gpu);
}

START_TEST(a_dmabuf_keeps_its_pages)
{
	uint64_t handle = filled_buffer();
	int fd = export_buffer(handle);

	ck_assert_int_eq(fcntl(fd, F_GETFD), FD_CLOEXEC);
	assert_done(raw_free(handle));
	assert_done(import_buffer(fd, 1));
	close(fd);
	assert_done(raw_free(filled_buffer()));
	ck_assert_int_eq(raw_peek(1, GPU_ADDRESS), 42);
}
END_TEST

START_TEST(a_dmabuf_acts_as_one)
{
	uint64_t handle = filled_buffer();
	int fd = export_buffer(handle);
	struct stat first, again, other;

	ck_assert_int_eq(lseek(fd, 0, SEEK_END), 2 * PAGE);
	ck_assert_int_eq(lseek(fd, 0, SEEK_SET), 0);
	assert_error(OR_ERRNO(lseek(fd, 1, SEEK_SET)), EINVAL);
	ck_assert_uint_eq(*(uint32_t *)mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0), 42);
	assert_error(OR_ERRNO(mmap(NULL, 2 * PAGE, PROT_READ, MAP_SHARED, fd, PAGE)), EINVAL);

	assert_done(fstat(fd, &first));
	assert_done(fstat(export_buffer(handle), &again));
	assert_done(fstat(export_buffer(filled_buffer()), &other));
	ck_assert_int_eq(first.st_size, 2 * PAGE);
	ck_assert_uint_eq(first.st_ino, again.st_ino);
	ck_assert_uint_ne(first.st_ino, other.st_ino);
}
END_TEST

/* How much memory stands behind all of the process's buffers. */
static long blocks_in_use(int dmabuf)
{
	struct stat status;

	assert_done(fstat(dmabuf, &status));
	return status.st_blocks;
}

START_TEST(pages_return_to_the_host_after_the_last_holder)
{
	int probe = export_buffer(filled_buffer());
	long before = blocks_in_use(probe);
	uint64_t handle = filled_buffer();
	int fd = export_buffer(handle);

	assert_done(raw_free(handle));
	ck_assert_int_gt(blocks_in_use(probe), before);
	close(fd);
	assert_done(raw_free(filled_buffer()));
	ck_assert_int_eq(blocks_in_use(probe), before);
}
END_TEST

START_TEST(only_dmabufs_are_imported_and_no_userptr_exported)
{
	raw_buffer userptr = raw_alloc(0, (uintptr_t)user_pages(PAGE), PAGE, MEMORY(USERPTR));

	assert_error(import_buffer(-1, 0), EBADF);
	assert_error(import_buffer(memfd_create("plain", 0), 0), EINVAL);
	assert_error(import_buffer(raw.kfd, 0), EINVAL);
	assert_error(export_buffer(userptr.handle), EPERM);
}
END_TEST

static int inherited_dmabuf;

static void import_in_child(void)
{
	raw_start(NULL, NULL);
	assert_done(import_buffer(inherited_dmabuf, 0));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 42);
	ck_assert(raw_poke(0, GPU_ADDRESS, 43));
}

START_TEST(a_dmabuf_reaches_another_process)
{
	inherited_dmabuf = export_buffer(filled_buffer());
	run_in_child(import_in_child);
	assert_done(import_buffer(inherited_dmabuf, 0));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 43);
}
END_TEST

static void import_and_wait(struct peer parent)
{
	raw_start(NULL, NULL);
	assert_done(import_buffer(inherited_dmabuf, 0));
	close(inherited_dmabuf);
	peer_meet(parent);
	pause();
}

START_TEST(pages_return_when_their_last_importer_dies)
{
	int probe = export_buffer(filled_buffer());
	uint64_t handle = filled_buffer();
	struct peer importers[3];
	long held;

	inherited_dmabuf = export_buffer(handle);
	for (size_t i = 0; i < ARRAY_SIZE(importers); i++)
		peer_meet(importers[i] = peer_start(import_and_wait));
	close(inherited_dmabuf);
	held = blocks_in_use(probe);
	assert_done(raw_free(handle));

	for (size_t i = 0; i < ARRAY_SIZE(importers); i++) {
		ck_assert_int_eq(blocks_in_use(probe), held);
		peer_kill(importers[i]);
		assert_done(raw_free(filled_buffer()));
	}
	ck_assert_int_lt(blocks_in_use(probe), held);
}
END_TEST

START_TEST(a_buffer_that_gpus_may_not_write_gives_a_read_only_dmabuf)
{
	int fd = export_buffer(raw_alloc(0, 0, PAGE, MEMORY(GTT)).handle);

	ck_assert_int_eq(fcntl(fd, F_GETFL) & O_ACCMODE, O_RDONLY);
	assert_error(OR_ERRNO(mmap(NULL, PAGE, PROT_WRITE, MAP_SHARED, fd, 0)), EACCES);
	assert_done(OR_ERRNO(mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0)));
}
END_TEST

static struct kfd_ioctl_ipc_export_handle_args shared;

static int import_shared(raw_buffer *buffer)
{
	struct kfd_ioctl_ipc_import_handle_args args = { .gpu_id = raw.gpu_ids[0] };

	memcpy(args.share_handle, shared.share_handle, sizeof(args.share_handle));

	int err = KFD(IPC_IMPORT_HANDLE, &args);

	*buffer = (raw_buffer){ 0, PAGE, args.handle, args.mmap_offset, args.gpu_id, args.flags };
	return err;
}

static void increment_shared(void)
{
	raw_buffer buffer;

	raw_start(NULL, NULL);
	assert_done(import_shared(&buffer));
	ck_assert_uint_eq(buffer.flags, 0x1234);
	++*(uint32_t *)raw_view(&buffer);
}

START_TEST(an_ipc_handle_lasts_as_long_as_its_buffer)
{
	raw_buffer buffer;

	shared = (struct kfd_ioctl_ipc_export_handle_args){ .handle = filled_buffer(),
							    .gpu_id = raw.gpu_ids[0],
							    .flags = 0x1234 };
	assert_error(import_shared(&buffer), EINVAL);
	assert_done(KFD(IPC_EXPORT_HANDLE, &shared));
	run_in_child(increment_shared);
	assert_done(import_shared(&buffer));

	uint32_t *view = raw_view(&buffer);

	ck_assert_uint_eq(*view, 43);
	munmap(view, PAGE);
	assert_done(raw_free(buffer.handle));
	assert_done(raw_free(shared.handle));
	assert_error(import_shared(&buffer), EINVAL);
}
END_TEST

START_TEST(a_udmabuf_is_part_of_a_sealed_memfd)
{
	int udmabuf = open("/dev/udmabuf", O_RDONLY);
	struct udmabuf_create create = { memfd_create("pages", MFD_ALLOW_SEALING), 0, PAGE, PAGE };

	ck_assert_int_eq(pwrite(create.memfd, &(uint32_t){ 8 }, 4, PAGE), 4);
	assert_done(ftruncate(create.memfd, 2 * PAGE));
	assert_error(raw_ioctl(udmabuf, UDMABUF_CREATE, &create), EINVAL);
	assert_done(fcntl(create.memfd, F_ADD_SEALS, F_SEAL_SHRINK));

	int fd = raw_ioctl(udmabuf, UDMABUF_CREATE, &create);

	assert_error(KFD_WITH(GET_DMABUF_INFO, get_dmabuf_info, .dmabuf_fd = fd), EINVAL);
	assert_done(import_buffer(fd, 0));
	close(fd);
	close(create.memfd);
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 8);
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS + PAGE), -1);
}
END_TEST

START_TEST(libdrm_tells_the_gpus_apart)
{
	amdgpu_device_handle second;
	uint32_t major, minor;

	assert_done(amdgpu_device_initialize(raw.render_nodes[1], &major, &minor, &second));
	ck_assert_ptr_ne(second, device);
	ck_assert_ptr_nonnull(strstr(amdgpu_get_marketing_name(second), "MI210"));
	amdgpu_device_deinitialize(second);
}
END_TEST

static amdgpu_bo_handle graphics_buffer(uint32_t domain)
{
	struct amdgpu_bo_alloc_request request = { PAGE, PAGE, domain, 0 };
	amdgpu_bo_handle buffer;

	assert_done(amdgpu_bo_alloc(device, &request, &buffer));
	return buffer;
}

START_TEST(metadata_travels_with_a_graphics_buffer)
{
	amdgpu_bo_handle buffer = graphics_buffer(AMDGPU_GEM_DOMAIN_VRAM);
	struct amdgpu_bo_metadata metadata = { .size_metadata = 8, .umd_metadata = { 1, 2 } };
	uint32_t words[2] = { 0 };
	struct kfd_ioctl_get_dmabuf_info_args info = { .metadata_ptr = (uintptr_t)words,
						       .metadata_size = 4 };

	assert_done(amdgpu_bo_export(buffer, amdgpu_bo_handle_type_dma_buf_fd, &info.dmabuf_fd));
	assert_done(amdgpu_bo_set_metadata(buffer, &metadata));
	assert_done(amdgpu_bo_free(buffer));

	assert_error(KFD(GET_DMABUF_INFO, &info), EINVAL);
	ck_assert_uint_eq(info.metadata_size, 8);
	assert_done(KFD(GET_DMABUF_INFO, &info));
	ck_assert_uint_eq(words[1], 2);
	ck_assert_uint_eq(info.size, PAGE);
	ck_assert_uint_eq(info.gpu_id, raw.gpu_ids[0]);
	ck_assert_uint_eq(info.flags, MEMORY(VRAM));
}
END_TEST

static int change_address(amdgpu_bo_handle buffer, uint64_t address, uint64_t flags, uint32_t op)
{
	return amdgpu_bo_va_op_raw(device, buffer, 0, PAGE, address, flags, op);
}

START_TEST(graphics_and_compute_share_one_page_table)
{
	struct amdgpu_bo_import_result first, again;
	int fd = export_buffer(filled_buffer());
	uint64_t neighbour = raw_alloc(0, GPU_ADDRESS, PAGE, OPEN_VRAM).handle;

	assert_done(amdgpu_bo_import(device, amdgpu_bo_handle_type_dma_buf_fd, fd, &first));
	assert_done(amdgpu_bo_import(device, amdgpu_bo_handle_type_dma_buf_fd, fd, &again));
	ck_assert_ptr_eq(first.buf_handle, again.buf_handle);
	ck_assert_uint_eq(first.alloc_size, 2 * PAGE);
	amdgpu_bo_free(again.buf_handle);

	amdgpu_bo_handle buffer = first.buf_handle;

	assert_error(change_address(buffer, PAGE, READ_WRITE, AMDGPU_VA_OP_MAP), EINVAL);
	assert_error(change_address(buffer, GPU_ADDRESS, 0, AMDGPU_VA_OP_UNMAP), ENOENT);
	assert_done(change_address(buffer, GPU_ADDRESS, AMDGPU_VM_PAGE_READABLE, AMDGPU_VA_OP_MAP));
	ck_assert_int_eq(raw_peek(0, GPU_ADDRESS), 42);
	ck_assert(!raw_poke(0, GPU_ADDRESS, 1));
	assert_error(raw_map(neighbour, 0), EINVAL);

	amdgpu_bo_free(buffer);
	assert_done(raw_map(neighbour, 0));
	ck_assert_uint_eq(sim_live_objects().gem_handles, 0);
}
END_TEST

START_TEST(a_submission_may_hold_only_no_ops)
{
	amdgpu_bo_handle buffer = graphics_buffer(AMDGPU_GEM_DOMAIN_GTT);
	struct amdgpu_cs_ib_info commands = { .ib_mc_address = GPU_ADDRESS, .size = 16 };
	struct amdgpu_cs_request request = { .ip_type = AMDGPU_HW_IP_DMA,
					     .number_of_ibs = 1,
					     .ibs = &commands };
	struct amdgpu_cs_fence fence = { .ip_type = AMDGPU_HW_IP_DMA };
	uint32_t *words, done;

	assert_done(amdgpu_cs_ctx_create(device, &fence.context));
	assert_done(amdgpu_bo_list_create(device, 1, &buffer, NULL, &request.resources));
	assert_error(amdgpu_cs_submit(fence.context, 0, &request, 1), EINVAL);
	assert_done(change_address(buffer, GPU_ADDRESS, READ_WRITE, AMDGPU_VA_OP_MAP));
	assert_done(amdgpu_cs_submit(fence.context, 0, &request, 1));
	fence.fence = request.seq_no;
	assert_done(amdgpu_cs_query_fence_status(&fence, 0, 0, &done));
	ck_assert(done);

	assert_done(amdgpu_bo_cpu_map(buffer, (void **)&words));
	words[3] = 1;
	capture_stderr();
	assert_error(amdgpu_cs_submit(fence.context, 0, &request, 1), EINVAL);
	ck_assert_ptr_nonnull(strstr(captured_stderr(), "only SDMA no-ops are modelled"));

	assert_done(amdgpu_bo_list_destroy(request.resources));
	assert_done(amdgpu_cs_ctx_free(fence.context));
	assert_done(amdgpu_bo_free(buffer));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("sim_sharing");
	TCase *tcase = add_case(suite, "dma-bufs");

	tcase_add_checked_fixture(tcase, setup, NULL);
	tcase_add_test(tcase, a_dmabuf_keeps_its_pages);
	tcase_add_test(tcase, a_dmabuf_acts_as_one);
	tcase_add_test(tcase, pages_return_to_the_host_after_the_last_holder);
	tcase_add_test(tcase, only_dmabufs_are_imported_and_no_userptr_exported);
	tcase_add_test(tcase, a_dmabuf_reaches_another_process);
	tcase_add_test(tcase, pages_return_when_their_last_importer_dies);
	tcase_add_test(tcase, a_buffer_that_gpus_may_not_write_gives_a_read_only_dmabuf);
	tcase_add_test(tcase, an_ipc_handle_lasts_as_long_as_its_buffer);
	tcase_add_test(tcase, a_udmabuf_is_part_of_a_sealed_memfd);

	tcase = add_case(suite, "libdrm");
	tcase_add_checked_fixture(tcase, open_device, close_device);
	tcase_add_test(tcase, libdrm_tells_the_gpus_apart);
	tcase_add_test(tcase, metadata_travels_with_a_graphics_buffer);
	tcase_add_test(tcase, graphics_and_compute_share_one_page_table);
	tcase_add_test(tcase, a_submission_may_hold_only_no_ops);
	return suite;
}
