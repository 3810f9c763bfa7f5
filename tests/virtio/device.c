// SPDX-License-Identifier: MIT
/* The simulated render node refuses what Linux refuses, and its host what a real one would. */
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support.h"
#include "virtio/launch.h"
#include "virtio/virtgpu_ioctl.h"

static int node;

#define CALL(request, type, ...) (ioctl(node, request, &(struct type){ __VA_ARGS__ }) ? errno : 0)
#define BLOB(...)		 CALL(VIRTGPU_IOCTL_CREATE_BLOB, virtgpu_blob_args, __VA_ARGS__)
#define SUBMIT(...)		 CALL(VIRTGPU_IOCTL_EXECBUFFER, virtgpu_submit_args, __VA_ARGS__)

static int init_context(uint64_t capset, uint64_t rings)
{
	struct virtgpu_context_setting settings[] = { { VIRTGPU_SET_CAPSET, capset },
						      { VIRTGPU_SET_RINGS, rings } };

	return CALL(VIRTGPU_IOCTL_CONTEXT_INIT, virtgpu_context_args, .count = 2,
		    .settings = (uintptr_t)settings);
}

static void open_node(const char *identity)
{
	use_guest("gfx90a", identity);
	node = open("/" GUEST_RENDER_NODE, O_RDWR);
	ck_assert_int_ge(node, 0);
}

static void *map_blob(uint32_t handle, uint64_t size)
{
	struct virtgpu_map_args args = { .handle = handle };

	ck_assert_int_eq(ioctl(node, VIRTGPU_IOCTL_MAP, &args), 0);
	return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, node, args.offset);
}

START_TEST(stock_device_has_no_contexts)
{
	uint32_t caps;

	open_node("virtio_gpu 1\n");
	ck_assert_int_eq(open("/dev/kfd", O_RDWR) < 0 ? errno : 0, ENOENT);
	ck_assert_int_eq(CALL(VIRTGPU_IOCTL_GET_CAPS, virtgpu_capset_args, .id = WIRE_CAPSET,
			      .address = (uintptr_t)&caps, .size = 4),
			 ENOSYS);
	ck_assert_int_eq(init_context(WIRE_CAPSET, 1), EINVAL);
	ck_assert_int_eq(SUBMIT(0), ENOSYS);
	ck_assert_int_eq(BLOB(VIRTGPU_MEMORY_HOST, .size = PAGE), EINVAL);
}
END_TEST

START_TEST(ioctls_are_checked)
{
	open_node("virtio_gpu 1\nrocm 1\nhost_visible_mib 1\nblob_alignment 4096\n");
	ck_assert_int_eq(CALL(VIRTGPU_IOCTL_GETPARAM, virtgpu_parameter_args, .parameter = 10),
			 EINVAL);
	ck_assert_int_eq(CALL(VIRTGPU_IOCTL_GETPARAM, virtgpu_parameter_args, .parameter = 1),
			 EFAULT);
	ck_assert_int_eq(CALL(VIRTGPU_IOCTL_GET_CAPS, virtgpu_capset_args, .id = WIRE_CAPSET),
			 EINVAL);
	ck_assert_int_eq(init_context(6, 1), EINVAL);
	ck_assert_int_eq(init_context(WIRE_CAPSET, 65), EINVAL);
	ck_assert_int_eq(init_context(WIRE_CAPSET, 1), 0);
	ck_assert_int_eq(init_context(WIRE_CAPSET, 1), EEXIST);

	ck_assert_int_eq(SUBMIT(.flags = 8), EINVAL);
	ck_assert_int_eq(SUBMIT(.flags = VIRTGPU_ON_RING, .ring = 1), EINVAL);
	ck_assert_int_eq(SUBMIT(.size = 16), EFAULT);
	ck_assert_int_eq(BLOB(0, .size = PAGE), EINVAL);
	ck_assert_int_eq(BLOB(VIRTGPU_MEMORY_HOST, .size = 72), EINVAL);
	ck_assert_int_eq(BLOB(VIRTGPU_MEMORY_BOTH, WIRE_USERPTR_FLAG, .size = PAGE), EINVAL);
	ck_assert_int_eq(CALL(VIRTGPU_IOCTL_MAP, virtgpu_map_args, .handle = 1), ENOENT);
	ck_assert_int_eq(CALL(VIRTGPU_IOCTL_RESOURCE_INFO, virtgpu_info_args, .handle = 1), ENOENT);
	ck_assert_int_eq(CALL(DRM_IOCTL_GEM_CLOSE, drm_gem_close, .handle = 1), EINVAL);

	ck_assert_int_eq(BLOB(VIRTGPU_MEMORY_HOST, VIRTGPU_BLOB_MAPPABLE, .size = PAGE), 0);
	ck_assert_ptr_eq(map_blob(1, 2 * PAGE), MAP_FAILED);
	ck_assert_ptr_ne(map_blob(1, PAGE), MAP_FAILED);
}
END_TEST

static void submit_and_wait(void *request, uint32_t size)
{
	struct virtgpu_submit_args args = { VIRTGPU_FENCE_OUT, size,
					    .commands = (uintptr_t)request };

	ck_assert_int_eq(ioctl(node, VIRTGPU_IOCTL_EXECBUFFER, &args), 0);
	ck_assert_int_eq(poll(&(struct pollfd){ args.fence, POLLIN, 0 }, 1, -1), 1);
	close(args.fence);
}

START_TEST(host_shows_wrong_sizes_and_ids)
{
	struct wire_memory request = { .header = { WIRE_MEMORY, sizeof(request), .serial = 1 },
				       .allocate = { 0, HOST_MEMORY.Value, PAGE, 0 },
				       .blob_id = 5 };
	const struct wire_area *area;
	const char *complaints;

	open_node(NULL);
	capture_stderr();
	ck_assert_int_eq(init_context(WIRE_CAPSET, 1), 0);
	ck_assert_int_eq(BLOB(VIRTGPU_MEMORY_HOST, VIRTGPU_BLOB_MAPPABLE, .size = PAGE), 0);
	area = map_blob(1, PAGE);
	submit_and_wait(&request, sizeof(request) - 4);
	request.header.reply_offset = PAGE;
	submit_and_wait(&request, sizeof(request));
	ck_assert_uint_eq(area->last_serial, 0);

	ck_assert_int_eq(
		BLOB(VIRTGPU_MEMORY_HOST, VIRTGPU_BLOB_MAPPABLE, .size = 2 * PAGE, .id = 5), 0);
	ck_assert_ptr_eq(map_blob(2, PAGE), MAP_FAILED);
	ck_assert_int_eq(BLOB(VIRTGPU_MEMORY_HOST, VIRTGPU_BLOB_MAPPABLE, .size = PAGE, .id = 6),
			 0);
	ck_assert_ptr_eq(map_blob(3, PAGE), MAP_FAILED);

	complaints = captured_stderr();
	ck_assert_ptr_nonnull(strstr(complaints, "a request is malformed"));
	ck_assert_ptr_nonnull(strstr(complaints, "a reply of 24 bytes does not fit"));
	ck_assert_ptr_nonnull(
		strstr(complaints, "blob 5 has 8192 bytes, but its object only 4096"));
	ck_assert_ptr_nonnull(strstr(complaints, "no object has blob id 6"));
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("virtio device");
	TCase *tcase = add_case(suite, "device");

	tcase_add_test(tcase, stock_device_has_no_contexts);
	tcase_add_test(tcase, ioctls_are_checked);
	tcase_add_test(tcase, host_shows_wrong_sizes_and_ids);
	return suite;
}
