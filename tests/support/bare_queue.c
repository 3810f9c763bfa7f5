// SPDX-License-Identifier: MIT
#include "support/bare_queue.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

static int kfd, render_node;

int bare_ioctl(unsigned long request, void *args)
{
	return ioctl(kfd, request, args) ? -errno : 0;
}

void *bare_mmap(void *address, size_t size, uint64_t offset)
{
	/* The driver's own offsets have their kind in the top bits. */
	address =
		mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | (address ? MAP_FIXED : 0),
		     offset >> 62 ? kfd : render_node, (off_t)offset);
	ck_assert_ptr_ne(address, MAP_FAILED);
	return address;
}

uint32_t bare_gpu_id(void)
{
	struct sim_gpu_state gpu;

	ck_assert(sim_gpu_state(0, &gpu));
	return gpu.gpu_id;
}

void bare_open(void)
{
	struct kfd_ioctl_acquire_vm_args args;

	kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	render_node = open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC);
	args = (struct kfd_ioctl_acquire_vm_args){ render_node, bare_gpu_id() };
	ck_assert_int_eq(bare_ioctl(AMDKFD_IOC_ACQUIRE_VM, &args), 0);
}

static int change_mapping(unsigned long request, uint64_t handle)
{
	uint32_t gpu = bare_gpu_id();
	struct kfd_ioctl_map_memory_to_gpu_args args = { handle, (uintptr_t)&gpu, 1, 0 };

	return bare_ioctl(request, &args);
}

void *bare_buffer(size_t size, uint32_t flags)
{
	void *address = mmap(NULL, size + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct kfd_ioctl_alloc_memory_of_gpu_args args = {
		.va_addr = (uintptr_t)address,
		.size = size,
		.gpu_id = bare_gpu_id(),
		.flags = KFD_IOC_ALLOC_MEM_FLAGS_GTT | flags,
	};

	ck_assert_int_eq(bare_ioctl(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU, &args), 0);
	ck_assert_int_eq(change_mapping(AMDKFD_IOC_MAP_MEMORY_TO_GPU, args.handle), 0);
	return bare_mmap(address, size, args.mmap_offset);
}

void *bare_writable(size_t size)
{
	return bare_buffer(size, KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE);
}

int bare_unmap(uint64_t address)
{
	struct sim_buffer buffer;

	ck_assert(sim_find_buffer(address, &buffer));
	return change_mapping(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU, buffer.handle);
}

struct kfd_ioctl_create_queue_args bare_queue_request(uint32_t type)
{
	uintptr_t pointers = (uintptr_t)bare_writable(PAGE);
	struct sim_queue_sizes sizes;

	ck_assert(sim_queue_sizes(bare_gpu_id(), &sizes));
	return (struct kfd_ioctl_create_queue_args){
		.ring_base_address = (uintptr_t)bare_writable(RING_SIZE),
		.write_pointer_address = pointers + 56,
		.read_pointer_address = pointers + 128,
		.ring_size = RING_SIZE,
		.gpu_id = bare_gpu_id(),
		.queue_type = type,
		.queue_percentage = 100,
		.eop_buffer_address = (uintptr_t)bare_writable(sizes.eop),
		.eop_buffer_size = sizes.eop,
		.ctx_save_restore_address = (uintptr_t)bare_writable(sizes.total),
		.ctx_save_restore_size = sizes.save_area,
		.ctl_stack_size = sizes.control_stack,
	};
}
