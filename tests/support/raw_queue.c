// SPDX-License-Identifier: MIT
#include "support/raw_queue.h"

void *raw_shared(size_t size, uint32_t flags)
{
	void *address = mmap(NULL, size + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	raw_buffer buffer = raw_alloc(0, (uintptr_t)address, size, MEMORY(GTT) | flags);

	assert_done(raw_map(buffer.handle, 0));
	assert_done(OR_ERRNO(mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
				  raw.render_nodes[0], buffer.mmap_offset)));
	return address;
}

void *raw_writable(size_t size)
{
	return raw_shared(size, MEMORY(WRITABLE));
}

struct kfd_ioctl_create_queue_args raw_queue_request(uint32_t type)
{
	uintptr_t pointers = (uintptr_t)raw_writable(PAGE);
	struct sim_queue_sizes sizes;

	ck_assert(sim_queue_sizes(raw.gpu_ids[0], &sizes));
	return (struct kfd_ioctl_create_queue_args){
		.ring_base_address = (uintptr_t)raw_writable(RING_SIZE),
		.write_pointer_address = pointers + 56,
		.read_pointer_address = pointers + 128,
		.ring_size = RING_SIZE,
		.gpu_id = raw.gpu_ids[0],
		.queue_type = type,
		.queue_percentage = 100,
		.eop_buffer_address = (uintptr_t)raw_writable(sizes.eop),
		.eop_buffer_size = sizes.eop,
		.ctx_save_restore_address = (uintptr_t)raw_writable(sizes.total),
		.ctx_save_restore_size = sizes.save_area,
		.ctl_stack_size = sizes.control_stack,
	};
}
