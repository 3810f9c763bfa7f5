// SPDX-License-Identifier: MIT
/* The sizes that the driver computes for a queue's buffers, and its checks on them. */
#include "driver/queue.h"

#define GPU_PAGE_SIZE	    4096
#define KIB		    1024U
#define SAVE_AREA_HEADER    48
#define DEBUG_BYTES_BY_WAVE 32

static uint64_t xcc_count(const struct gpu *gpu)
{
	uint64_t count = gpu_property(gpu, "num_xcc");

	return count ? count : 1;
}

/* One XCC's share of a property, counted in units of another. */
static uint32_t units_per_xcc(const struct gpu *gpu, const char *total, const char *per_unit)
{
	uint64_t unit = gpu_property(gpu, per_unit);

	return unit ? gpu_property(gpu, total) / unit / xcc_count(gpu) : 0;
}

static uint32_t vgpr_bytes_per_cu(uint32_t gfx)
{
	if (gfx == 90008 || gfx == 90010 || gfx / 100 == 904 || gfx == 90500 || gfx >= GFX1250)
		return 512 * KIB;
	if (gfx == 110000 || gfx == 110001 || gfx == 110501 || gfx == 120000 || gfx == 120001)
		return 384 * KIB;
	return 256 * KIB;
}

static struct sim_queue_sizes compute_sizes(const struct gpu *gpu)
{
	uint32_t gfx = gpu->gfx_version;
	uint32_t cus = units_per_xcc(gpu, "simd_count", "simd_per_cu");
	uint32_t engine_limit = 512 * units_per_xcc(gpu, "array_count", "simd_arrays_per_engine");
	uint32_t lds = gfx == 90500 || gfx >= GFX1250 ? gpu_property(gpu, "lds_size_in_kb") * KIB
						      : 64 * KIB;
	uint32_t scalar_state = gfx >= GFX1250 ? 64 * KIB : 20 * KIB;
	uint32_t waves = cus * (gfx >= GFX1250 ? 64 : gfx >= 100100 ? 32 : 40);
	uint32_t unit = settings.version == DRIVER_1_23 ? GPU_PAGE_SIZE : settings.page_size;
	struct sim_queue_sizes sizes = { .eop = gfx == 80002 ? 32 * KIB : 4 * KIB };

	if (gfx < 80001)
		return (struct sim_queue_sizes){ 0 };
	if (gfx < 100100 && waves > engine_limit)
		waves = engine_limit;
	sizes.control_stack = round_up(SAVE_AREA_HEADER + waves * (gfx >= 100100 ? 12 : 8), unit);
	if (gfx / 10000 == 10 && sizes.control_stack > 0x7000)
		sizes.control_stack = 0x7000;
	sizes.save_area = round_up(
		sizes.control_stack +
			round_up(cus * (vgpr_bytes_per_cu(gfx) + lds + scalar_state), unit),
		settings.page_size);
	sizes.debug_area = round_up(waves * DEBUG_BYTES_BY_WAVE, 64);
	return sizes;
}

static uint64_t save_area_span(const struct gpu *gpu, uint64_t save_area, uint64_t debug_area)
{
	return round_up((save_area + debug_area) * xcc_count(gpu), settings.page_size);
}

struct sim_queue_sizes queue_sizes(const struct gpu *gpu)
{
	struct sim_queue_sizes sizes = compute_sizes(gpu);
	uint64_t published = gpu_property(gpu, "cwsr_size");

	/* A dump that has the figures comes from a kernel that demands just those. */
	if (published) {
		sizes.save_area = published;
		sizes.control_stack = gpu_property(gpu, "ctl_stack_size");
	}
	sizes.total = save_area_span(gpu, sizes.save_area, sizes.debug_area);
	return sizes;
}

static void unpin(struct queue *queue, enum queue_buffer buffer)
{
	if (queue->pinned[buffer])
		queue->pinned[buffer]->queue_pins--;
	queue->pinned[buffer] = NULL;
}

/* A buffer starts in its mapping's first page and, unless smaller than a page, fills it. */
static bool pin(struct queue *queue, enum queue_buffer buffer, uint64_t address, uint64_t size)
{
	struct mapping *mapping = vm_find_mapping(queue->gpu, address);
	uint64_t pages = size / GPU_PAGE_SIZE;

	if (!mapping || address - mapping->range.start >= GPU_PAGE_SIZE)
		return false;
	if (pages && mapping->range.end - mapping->range.start != pages * GPU_PAGE_SIZE)
		return false;
	unpin(queue, buffer);
	mapping->queue_pins++;
	queue->pinned[buffer] = mapping;
	return true;
}

/* Linux 6.12 takes more than it needs; other versions, like AMD's driver, do not. */
static bool size_is_accepted(uint64_t size, uint64_t needed)
{
	return settings.version == DRIVER_DKMS ? size == needed : size >= needed;
}

static bool pin_compute_buffers(struct queue *queue)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->state.args;
	struct sim_queue_sizes sizes = queue_sizes(queue->gpu);
	uint64_t span = save_area_span(queue->gpu, args->ctx_save_restore_size, sizes.debug_area);

	if (args->eop_buffer_address && !(size_is_accepted(args->eop_buffer_size, sizes.eop) &&
					  pin(queue, QUEUE_EOP, args->eop_buffer_address,
					      round_up(args->eop_buffer_size, settings.page_size))))
		return false;
	if (args->ctl_stack_size != sizes.control_stack ||
	    !size_is_accepted(args->ctx_save_restore_size, sizes.save_area))
		return false;
	if (!span || pin(queue, QUEUE_SAVE_AREA, args->ctx_save_restore_address, span))
		return true;
	queue->svm_save_area_size = span;
	return svm_is_always_mapped(queue->gpu, args->ctx_save_restore_address, span);
}

static uint32_t metadata_size(const struct kfd_ioctl_create_queue_args *args)
{
	bool has_one = settings.version == DRIVER_1_23 &&
		       args->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;

	return has_one ? args->metadata_ring_size : 0;
}

static uint64_t new_ring_size(const struct queue *queue)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->state.args;
	bool is_doubled = queue->gpu->gfx_version < 90000 &&
			  args->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
	uint64_t size =
		is_doubled ? args->ring_size / 2 : (uint64_t)args->ring_size + metadata_size(args);

	return settings.version == DRIVER_1_23 ? round_up(size, settings.page_size) : size;
}

int queue_pin_buffers(struct queue *queue)
{
	const struct kfd_ioctl_create_queue_args *args = &queue->state.args;

	if (settings.version == DRIVER_1_11)
		return 0;
	if (!pin(queue, QUEUE_WRITE_POINTER, args->write_pointer_address, settings.page_size) ||
	    !pin(queue, QUEUE_READ_POINTER, args->read_pointer_address, settings.page_size) ||
	    !pin(queue, QUEUE_RING, args->ring_base_address, new_ring_size(queue)) ||
	    (queue_is_compute(queue) && !pin_compute_buffers(queue)))
		return -EINVAL;
	if (queue->gpu->gfx_version < 110000)
		return 0;

	/* The MES scheduler watches the write pointer through its own GPU's GART, so it is pinned.
	 */
	const struct mapping *pointer = queue->pinned[QUEUE_WRITE_POINTER];

	if (pointer->owner != queue->gpu)
		return -EINVAL;
	return pointer->storage ? 0 : -EPERM;
}

int queue_pin_new_ring(struct queue *queue, uint64_t address, uint32_t size)
{
	if (settings.version == DRIVER_1_11 || !address)
		return 0;
	return pin(queue, QUEUE_RING, address, (uint64_t)size + metadata_size(&queue->state.args))
		       ? 0
		       : -EFAULT;
}

void queue_unpin_buffers(struct queue *queue)
{
	for (enum queue_buffer buffer = 0; buffer < QUEUE_BUFFERS; buffer++)
		unpin(queue, buffer);
}
