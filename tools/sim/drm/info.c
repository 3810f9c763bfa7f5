// SPDX-License-Identifier: MIT
#include "drm/info.h"

#include "base/host.h"
#include "base/report.h"
#include "base/user.h"

#define GB_ADDR_CONFIG	0x263e
#define LAST_BLOCK_TYPE 9
#define MAX_REGISTERS	128

static int copy_text(const char *text, __kernel_size_t *room, char *to)
{
	size_t length = strlen(text);
	size_t size = MIN(length, *room);

	*room = length;
	return to ? copy_to_user((uintptr_t)to, text, size) : 0;
}

static int get_version(struct drm_file *file, void *data)
{
	struct drm_version *args = data;

	args->version_major = 3;
	args->version_minor = file->vm.gpu->driver->drm_minor;
	args->version_patchlevel = 0;
	if (copy_text("amdgpu", &args->name_len, args->name) ||
	    copy_text("20150101", &args->date_len, args->date) ||
	    copy_text("AMD GPU", &args->desc_len, args->desc))
		return -EFAULT;
	return 0;
}

static int get_capability(struct drm_file *file, void *data)
{
	struct drm_get_cap *args = data;

	args->value =
		args->capability == DRM_CAP_PRIME ? DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT : 0;
	return 0;
}

static struct drm_amdgpu_info_device describe_device(const struct gpu *gpu)
{
	uint64_t half = hole_start(gpu);
	uint64_t top = gpu->vm_size - VM_RESERVED_TOP;

	return (struct drm_amdgpu_info_device){
		.device_id = gpu->identity.device_id,
		.chip_rev = gpu->identity.chip_rev,
		.external_rev = gpu->identity.external_rev,
		.pci_rev = gpu->identity.pci_rev,
		.family = gpu->identity.family,
		.ids_flags = gpu->identity.ids_flags,
		.num_shader_engines = gpu->shader_engines,
		.num_shader_arrays_per_engine = gpu->props.simd_arrays_per_engine,
		.cu_active_number = gpu->cu_count,
		.num_cu_per_sh = gpu->props.cu_per_simd_array,
		.wave_front_size = gpu->props.wave_front_size,
		.gpu_counter_freq = GPU_CLOCK_HZ / 1000,
		.max_engine_clock = gpu->props.max_engine_clk_fcompute * 1000,
		.virtual_address_offset = VM_RESERVED_BOTTOM,
		.virtual_address_max = top < half ? top : half,
		.high_va_offset = top < half ? 0 : -half,
		.high_va_max = top < half ? 0 : -half | top,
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
	return copy_to_user(args->return_pointer, data, MIN(size, args->return_size));
}

#define ANSWER(type, ...) answer(args, (type[]){ __VA_ARGS__ }, sizeof(type))

static int read_registers(const struct drm_amdgpu_info *args, const struct gpu *gpu)
{
	uint32_t values[MAX_REGISTERS] = { 0 };

	if (args->read_mmr_reg.count > MAX_REGISTERS)
		return -EINVAL;
	if (args->read_mmr_reg.dword_offset == GB_ADDR_CONFIG)
		values[0] = gpu->identity.gb_addr_config;
	return answer(args, values, args->read_mmr_reg.count * sizeof(*values));
}

/* How many blocks of one kind the GPU has. Those for video are not modelled, so it has none. */
static uint32_t count_blocks(const struct gpu *gpu, uint32_t type)
{
	if (type == AMDGPU_HW_IP_DMA)
		return gpu->sdma_engines;
	return type == AMDGPU_HW_IP_GFX || type == AMDGPU_HW_IP_COMPUTE;
}

static int describe_block(const struct drm_amdgpu_info *args, const struct gpu *gpu)
{
	uint32_t type = args->query_hw_ip.type, count = count_blocks(gpu, type);
	uint32_t rings = type == AMDGPU_HW_IP_COMPUTE ? 4 : MIN(count, 2);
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

static int get_info(struct drm_file *file, void *data)
{
	const struct drm_amdgpu_info *args = data;
	const struct gpu *gpu = file->vm.gpu;
	uint64_t visible = gpu->large_bar ? gpu->vram_size : 256 << 20;
	uint64_t gtt = gpu->hardware->gtt_size;
	uint64_t used = file->vm.mm->usage.vram[gpu->index];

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
	case AMDGPU_INFO_VBIOS:
		/* As for a GPU that has none, such as a virtual function. */
		if (args->vbios_info.type != AMDGPU_INFO_VBIOS_INFO)
			return args->vbios_info.type == AMDGPU_INFO_VBIOS_SIZE ? ANSWER(uint32_t, 0)
									       : -EINVAL;
		return ANSWER(struct drm_amdgpu_info_vbios, { .version = 0 });
	case AMDGPU_INFO_TIMESTAMP:
		return ANSWER(uint64_t, gpu_clock());
	case AMDGPU_INFO_VRAM_USAGE:
		return ANSWER(uint64_t, used);
	case AMDGPU_INFO_VRAM_GTT:
		return ANSWER(struct drm_amdgpu_info_vram_gtt, { gpu->vram_size, visible, gtt });
	case AMDGPU_INFO_MEMORY:
		return ANSWER(struct drm_amdgpu_memory_info,
			      { describe_heap(gpu->vram_size, used), describe_heap(visible, 0),
				describe_heap(gtt, 0) });
	case AMDGPU_INFO_DEV_INFO:
		return ANSWER(struct drm_amdgpu_info_device, describe_device(gpu));
	case AMDGPU_INFO_READ_MMR_REG:
		return read_registers(args, gpu);
	default:
		driver_report("AMDGPU_INFO query 0x%02x is not modelled", args->query);
		return -EINVAL;
	}
}

const struct drm_ioctl info_ioctls[] = {
	DRM_HANDLER(VERSION, get_version),
	DRM_HANDLER(GET_CAP, get_capability),
	DRM_HANDLER(AMDGPU_INFO, get_info),
	{ 0 },
};
