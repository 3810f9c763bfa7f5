// SPDX-License-Identifier: MIT
#include "kfd/queue_buffers.h"

#include "base/host.h"

#define KIB		    1024U
#define SAVE_AREA_HEADER    48
#define DEBUG_BYTES_BY_WAVE 32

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
	uint32_t cus = gpu->cu_count / gpu->xcc_count;
	uint32_t engine_limit = 512 * (gpu->shader_engines / gpu->xcc_count);
	uint32_t lds = gfx == 90500 || gfx >= GFX1250 ? gpu->props.lds_size_in_kb * KIB : 64 * KIB;
	uint32_t scalar_state = gfx >= GFX1250 ? 64 * KIB : 20 * KIB;
	uint32_t waves = cus * (gfx >= GFX1250 ? 64 : gfx >= 100100 ? 32 : 40);
	uint32_t unit = gpu->driver->release >= LINUX_7_2 ? GPU_PAGE_SIZE : settings.page_size;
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
	return round_up((save_area + debug_area) * gpu->xcc_count, settings.page_size);
}

struct sim_queue_sizes queue_sizes(const struct gpu *gpu)
{
	struct sim_queue_sizes sizes = compute_sizes(gpu);
	uint64_t published = gpu->props.cwsr_size;

	/* A dump that has the figures comes from a kernel that demands just those. */
	if (published) {
		sizes.save_area = published;
		sizes.control_stack = gpu->props.ctl_stack_size;
	}
	sizes.total = save_area_span(gpu, sizes.save_area, sizes.debug_area);
	return sizes;
}

static void unpin(struct queue_pins *pins, enum queue_buffer buffer)
{
	if (pins->mappings[buffer])
		pins->mappings[buffer]->queue_pins--;
	pins->mappings[buffer] = NULL;
}

/* A buffer starts in its mapping's first page and, unless smaller than a page, fills it. */
static bool pin(struct queue_pins *pins, enum queue_buffer buffer, uint64_t address, uint64_t size)
{
	struct mapping *mapping = vm_lookup(pins->vm, address);
	uint64_t pages = size / GPU_PAGE_SIZE;

	if (!mapping || address - mapping->range.start >= GPU_PAGE_SIZE)
		return false;
	if (pages && mapping->range.end - mapping->range.start != pages * GPU_PAGE_SIZE)
		return false;
	unpin(pins, buffer);
	mapping->queue_pins++;
	pins->mappings[buffer] = mapping;
	return true;
}

/* Linux 6.12 and 7.2 take more than they need; some other versions, like AMD's driver, do not. */
static bool size_is_accepted(const struct gpu *gpu, uint64_t size, uint64_t needed)
{
	return gpu->driver->out_of_tree ? size == needed : size >= needed;
}

static bool pin_compute_buffers(struct queue_pins *pins,
				const struct kfd_ioctl_create_queue_args *args)
{
	const struct gpu *gpu = pins->vm->gpu;
	struct sim_queue_sizes sizes = queue_sizes(gpu);
	uint64_t span = save_area_span(gpu, args->ctx_save_restore_size, sizes.debug_area);

	if (args->eop_buffer_address && !(size_is_accepted(gpu, args->eop_buffer_size, sizes.eop) &&
					  pin(pins, QUEUE_EOP, args->eop_buffer_address,
					      round_up(args->eop_buffer_size, settings.page_size))))
		return false;
	if (args->ctl_stack_size != sizes.control_stack ||
	    !size_is_accepted(gpu, args->ctx_save_restore_size, sizes.save_area))
		return false;
	if (!span || pin(pins, QUEUE_SAVE_AREA, args->ctx_save_restore_address, span))
		return true;
	pins->svm_save_area_size = span;
	return svm_is_always_mapped(&pins->vm->mm->svm, gpu, args->ctx_save_restore_address, span);
}

static bool pin_first_ring(struct queue_pins *pins, const struct kfd_ioctl_create_queue_args *args)
{
	const struct gpu *gpu = pins->vm->gpu;
	bool aql = args->queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
	bool recent = gpu->driver->release >= LINUX_7_2;
	uint64_t size = args->ring_size;

	pins->metadata_size = aql && recent ? args->metadata_ring_size : 0;
	/* The AQL ring of an old GPU is mapped twice over. */
	size = aql && gpu->gfx_version < GFX9 ? size / 2 : size + pins->metadata_size;
	return pin(pins, QUEUE_RING, args->ring_base_address,
		   recent ? round_up(size, settings.page_size) : size);
}

/*
 * From gfx11 the scheduler is the MES firmware. It watches the write pointer through its own GPU's
 * GART, so the driver pins that page, which it cannot do to a userptr.
 */
static int check_for_mes(const struct vm *vm, uint64_t write_pointer)
{
	const struct mapping *mapping = vm_lookup(vm, write_pointer);

	if (vm->gpu->gfx_version < GFX11)
		return 0;
	if (!mapping || mapping->range.end - mapping->range.start > settings.page_size)
		return -EINVAL;
	if (mapping->owner != vm->gpu && vm->gpu->driver->release != LINUX_6_1)
		return -EINVAL;
	return mapping->storage ? 0 : -EPERM;
}

int queue_pin_buffers(struct queue_pins *pins, const struct vm *vm,
		      const struct kfd_ioctl_create_queue_args *args)
{
	pins->vm = vm;
	if (vm->gpu->driver->release == LINUX_6_1)
		return check_for_mes(vm, args->write_pointer_address);
	if (!pin(pins, QUEUE_WRITE_POINTER, args->write_pointer_address, settings.page_size) ||
	    !pin(pins, QUEUE_READ_POINTER, args->read_pointer_address, settings.page_size) ||
	    !pin_first_ring(pins, args) ||
	    (queue_type_is_compute(args->queue_type) && !pin_compute_buffers(pins, args)))
		return -EINVAL;
	return check_for_mes(vm, args->write_pointer_address);
}

int queue_pin_new_ring(struct queue_pins *pins, uint64_t address, uint32_t size)
{
	if (pins->vm->gpu->driver->release == LINUX_6_1 || !address)
		return 0;
	return pin(pins, QUEUE_RING, address, (uint64_t)size + pins->metadata_size) ? 0 : -EFAULT;
}

void queue_unpin_buffers(struct queue_pins *pins)
{
	for (enum queue_buffer buffer = 0; buffer < QUEUE_BUFFERS; buffer++)
		unpin(pins, buffer);
}
