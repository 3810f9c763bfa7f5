// SPDX-License-Identifier: MIT
/* The render node as a file: its identity, its ioctls and its mappings. */
#include "driver/render.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "driver/core.h"

#define SLOT_SHIFT 36

/* No driver has more. */
#define AMDGPU_COMMANDS 0x1a

#define GB_ADDR_CONFIG	 0x263e
#define LAST_BLOCK_TYPE	 9
#define MAX_REGISTERS	 128
#define LOWER_HALF	 (1ULL << 47)
#define UPPER_HALF_START 0xffff800000000000

struct drm_file *current_file;

static struct id_table slots;

void mmap_slot_add(struct mmap_slot *slot, struct drm_file *file, struct storage *storage)
{
	*slot = (struct mmap_slot){ file, storage, id_add(&slots, slot) };
}

void mmap_slot_remove(struct mmap_slot *slot)
{
	id_remove(&slots, slot->id);
	if (slot->storage)
		storage_put(slot->storage);
}

uint64_t mmap_slot_offset(const struct mmap_slot *slot)
{
	return (slot->id + 1ULL) << SLOT_SHIFT;
}

int64_t render_mmap(struct drm_file *file, const struct mmap_request *request)
{
	const struct mmap_slot *slot = id_find(&slots, (request->offset >> SLOT_SHIFT) - 1);

	if (!slot || mmap_slot_offset(slot) != request->offset ||
	    slot->file->gpu->render_minor != file->gpu->render_minor)
		return -EINVAL;
	if (slot->file != file)
		return -EACCES;
	if (!slot->storage || slot->storage->info.create_flags & AMDGPU_GEM_CREATE_NO_CPU_ACCESS)
		return -EPERM;
	/* Device memory cannot be copied on write. */
	if (!(request->flags & MAP_SHARED) && request->prot != PROT_NONE)
		return -EINVAL;
	return cpu_map(slot->storage, 0, request);
}

struct drm_file *render_open(unsigned int minor)
{
	struct gpu *gpu = machine_gpu(minor);

	if (!gpu)
		return NULL;

	struct drm_file *file = driver_alloc(sizeof(*file));

	file->gpu = gpu;
	return file;
}

void render_close(struct drm_file *file)
{
	if (file->gpu->vm == file)
		return;
	submit_release(file);
	gem_release(file);
	free(file);
}

void render_forget_parent(struct drm_file *file)
{
	driver_abandon(file, sizeof(*file));
	*file = (struct drm_file){ .gpu = file->gpu, .acquired = file->acquired };
}

static int copy_text(const char *text, __kernel_size_t *room, char *to)
{
	size_t length = strlen(text);
	size_t size = length < *room ? length : *room;

	*room = length;
	return to ? copy_to_user((uintptr_t)to, text, size) : 0;
}

static int get_version(void *data)
{
	struct drm_version *args = data;

	args->version_major = 3;
	args->version_minor = settings.version == DRIVER_1_11 ? 49 : 61;
	args->version_patchlevel = 0;
	if (copy_text("amdgpu", &args->name_len, args->name) ||
	    copy_text("20150101", &args->date_len, args->date) ||
	    copy_text("AMD GPU", &args->desc_len, args->desc))
		return -EFAULT;
	return 0;
}

static int get_capability(void *data)
{
	struct drm_get_cap *args = data;

	args->value =
		args->capability == DRM_CAP_PRIME ? DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT : 0;
	return 0;
}

static struct drm_amdgpu_info_device describe_device(const struct gpu *gpu)
{
	uint64_t arrays = gpu_property(gpu, "simd_arrays_per_engine");
	uint64_t simds = gpu_property(gpu, "simd_per_cu");
	uint64_t top = gpu_vm_size(gpu) - VM_RESERVED_TOP;

	return (struct drm_amdgpu_info_device){
		.device_id = text_value(gpu->identity, "device_id"),
		.chip_rev = text_value(gpu->identity, "chip_rev"),
		.external_rev = text_value(gpu->identity, "external_rev"),
		.pci_rev = text_value(gpu->identity, "pci_rev"),
		.family = text_value(gpu->identity, "family"),
		.ids_flags = text_value(gpu->identity, "ids_flags"),
		.num_shader_engines = arrays ? gpu_property(gpu, "array_count") / arrays : 0,
		.num_shader_arrays_per_engine = arrays,
		.cu_active_number = simds ? gpu_property(gpu, "simd_count") / simds : 0,
		.num_cu_per_sh = gpu_property(gpu, "cu_per_simd_array"),
		.wave_front_size = gpu_property(gpu, "wave_front_size"),
		.gpu_counter_freq = GPU_CLOCK_HZ / 1000,
		.max_engine_clock = gpu_property(gpu, "max_engine_clk_fcompute") * 1000,
		.virtual_address_offset = VM_RESERVED_BOTTOM,
		.virtual_address_max = top < LOWER_HALF ? top : LOWER_HALF,
		.high_va_offset = top < LOWER_HALF ? 0 : UPPER_HALF_START,
		.high_va_max = top < LOWER_HALF ? 0 : UPPER_HALF_START | top,
		.virtual_address_alignment = settings.page_size,
		.pte_fragment_size = 2 << 20,
		.gart_page_size = settings.page_size,
	};
}

static struct drm_amdgpu_heap_info describe_heap(uint64_t size, uint64_t used)
{
	return (struct drm_amdgpu_heap_info){ size, size, used, size / 4 * 3 };
}

static int answer(const struct drm_amdgpu_info *args, const void *data, size_t size)
{
	return copy_to_user(args->return_pointer, data,
			    size < args->return_size ? size : args->return_size);
}

#define ANSWER(type, ...) answer(args, (type[]){ __VA_ARGS__ }, sizeof(type))

static int read_registers(const struct drm_amdgpu_info *args, const struct gpu *gpu)
{
	uint32_t values[MAX_REGISTERS] = { 0 };

	if (args->read_mmr_reg.count > MAX_REGISTERS)
		return -EINVAL;
	if (args->read_mmr_reg.dword_offset == GB_ADDR_CONFIG)
		values[0] = text_value(gpu->identity, "gb_addr_config");
	return answer(args, values, args->read_mmr_reg.count * sizeof(*values));
}

/* How many blocks of one kind the GPU has. Those for video are not modelled, so it has none. */
static uint32_t count_blocks(const struct gpu *gpu, uint32_t type)
{
	if (type == AMDGPU_HW_IP_DMA)
		return gpu_property(gpu, "num_sdma_engines") +
		       gpu_property(gpu, "num_sdma_xgmi_engines");
	return type == AMDGPU_HW_IP_GFX || type == AMDGPU_HW_IP_COMPUTE;
}

static int describe_block(const struct drm_amdgpu_info *args, const struct gpu *gpu)
{
	uint32_t type = args->query_hw_ip.type, count = count_blocks(gpu, type);
	uint32_t rings = type == AMDGPU_HW_IP_COMPUTE ? 4 : count < 2 ? count : 2;
	bool sdma = type == AMDGPU_HW_IP_DMA;
	struct drm_amdgpu_info_hw_ip block = { 0 };

	if (args->query_hw_ip.ip_instance || type > LAST_BLOCK_TYPE)
		return -EINVAL;
	if (count) {
		uint32_t major = gpu->gfx_version / 10000;

		block.hw_ip_version_major = sdma ? major - 5 : major;
		block.available_rings = (1U << rings) - 1;
		block.ib_start_alignment = sdma ? 256 : 32;
		block.ib_size_alignment = sdma ? 4 : 32;
	}
	return answer(args, &block, sizeof(block));
}

static int get_info(void *data)
{
	const struct drm_amdgpu_info *args = data;
	const struct gpu *gpu = current_file->gpu;
	uint64_t visible = gpu->large_bar ? gpu->vram_size : 256 << 20;
	uint64_t gtt = machine.system_memory / 2;

	if (!args->return_size || !args->return_pointer)
		return -EINVAL;

	switch (args->query) {
	case AMDGPU_INFO_ACCEL_WORKING:
		return ANSWER(uint32_t, 1);
	case AMDGPU_INFO_HW_IP_INFO:
		return describe_block(args, gpu);
	case AMDGPU_INFO_HW_IP_COUNT:
		if (!count_blocks(gpu, args->query_hw_ip.type))
			return -EINVAL;
		return ANSWER(uint32_t, count_blocks(gpu, args->query_hw_ip.type));
	case AMDGPU_INFO_TIMESTAMP:
		return ANSWER(uint64_t, gpu_clock());
	case AMDGPU_INFO_VRAM_USAGE:
		return ANSWER(uint64_t, gpu->vram_used);
	case AMDGPU_INFO_VRAM_GTT:
		return ANSWER(struct drm_amdgpu_info_vram_gtt, { gpu->vram_size, visible, gtt });
	case AMDGPU_INFO_MEMORY:
		return ANSWER(struct drm_amdgpu_memory_info,
			      { describe_heap(gpu->vram_size, gpu->vram_used),
				describe_heap(visible, 0), describe_heap(gtt, 0) });
	case AMDGPU_INFO_DEV_INFO:
		return ANSWER(struct drm_amdgpu_info_device, describe_device(gpu));
	case AMDGPU_INFO_READ_MMR_REG:
		return read_registers(args, gpu);
	default:
		driver_report("AMDGPU_INFO query 0x%02x is not modelled", args->query);
		return -EINVAL;
	}
}

static const struct ioctl_handler file_ioctls[] = {
	DRM_HANDLER(VERSION, get_version),
	DRM_HANDLER(GET_CAP, get_capability),
	DRM_HANDLER(AMDGPU_INFO, get_info),
	{ 0 },
};

int render_ioctl(struct drm_file *file, unsigned long request, uint64_t argument)
{
	static const struct ioctl_handler *const tables[] = { file_ioctls, gem_ioctls,
							      submit_ioctls };

	if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
		return -ENOTTY;
	current_file = file;
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		for (const struct ioctl_handler *handler = tables[i]; handler->run; handler++)
			if (_IOC_NR(handler->request) == _IOC_NR(request))
				return ioctl_run(handler, request, argument);
	if (_IOC_NR(request) < DRM_COMMAND_BASE + AMDGPU_COMMANDS ||
	    _IOC_NR(request) >= DRM_COMMAND_END)
		driver_report("ioctl 0x%02lx of the render node is not modelled", _IOC_NR(request));
	return -EINVAL;
}

static void forget_parent(void)
{
	driver_abandon(&slots, sizeof(slots));
	slots = (struct id_table){ 0 };
}

DRIVER_GROUP(render, .forget_parent = forget_parent);
