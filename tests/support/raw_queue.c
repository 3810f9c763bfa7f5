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

struct raw_queue raw_queue_create(uint32_t type)
{
	struct raw_queue queue = { .args = raw_queue_request(type) };
	char *doorbells;

	ck_assert_int_eq(KFD(CREATE_QUEUE, &queue.args), 0);
	doorbells = mmap(NULL, 2 * PAGE, PROT_WRITE, MAP_SHARED, raw.kfd,
			 queue.args.doorbell_offset & ~(2 * PAGE - 1));
	queue.doorbell = (void *)(doorbells + queue.args.doorbell_offset % (2 * PAGE));
	return queue;
}

/* An AQL packet is padded to its 16 dwords. */
void raw_submit_words(struct raw_queue *queue, const uint32_t *words, size_t count)
{
	_Atomic uint32_t *ring = (void *)queue->args.ring_base_address;

	while (count--)
		ring[queue->written++ % (RING_SIZE / 4)] = *words++;
	if (queue->args.queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) {
		*queue->doorbell = queue->written *
				   (queue->args.queue_type == KFD_IOC_QUEUE_TYPE_SDMA ? 4 : 1);
		return;
	}
	queue->written = (queue->written + 15) / 16 * 16;
	*(_Atomic uint64_t *)queue->args.write_pointer_address = queue->written / 16;
	*queue->doorbell = queue->written / 16 - 1;
}

uint64_t raw_read_pointer(const struct raw_queue *queue)
{
	return *(_Atomic uint64_t *)queue->args.read_pointer_address;
}

uint32_t raw_event(uint32_t type)
{
	struct kfd_ioctl_create_event_args args = { .event_type = type };

	ck_assert_int_eq(KFD(CREATE_EVENT, &args), 0);
	return args.event_id;
}

struct kfd_event_data raw_wait(uint32_t id)
{
	struct kfd_event_data event = { .event_id = id };
	struct kfd_ioctl_wait_events_args args = { (uintptr_t)&event, 1, true, UINT32_MAX, 0 };

	ck_assert_int_eq(KFD(WAIT_EVENTS, &args), 0);
	return event;
}
