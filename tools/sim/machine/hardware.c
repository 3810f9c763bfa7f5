// SPDX-License-Identifier: MIT
#include "machine/hardware.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/heap.h"
#include "machine/properties.h"

#define NODE_PATH "%s" TOPOLOGY_PATH "/nodes/%u"

#define HEAP_SYSTEM	   0
#define HEAP_PUBLIC_VRAM   1
#define CAPABILITY_SVM	   0x8000000
#define IDENTITY_FLAGS_APU 1
#define APERTURE_SIZE	   (1ULL << 32)

#define PARSE(key)                                                            \
	if (line.name.length == sizeof(#key) - 1 && span_is(line.name, #key)) \
		to->key = value;

/* A zero leaves a member as it is. */
static void parse_properties(struct gpu_properties *to, const char *text)
{
	struct property line;
	uint64_t value;

	while (property_next(&text, &line)) {
		if (span_number(line.value, &value) && value) {
			GPU_PROPERTIES(PARSE)
		}
	}
}

static uint32_t ratio(uint64_t total, uint64_t unit)
{
	return unit ? total / unit : 0;
}

static struct gpu *make_gpu(const struct hardware *hardware, unsigned int minor, const char *text)
{
	char *identity = file_read("%s/dev/dri/renderD%u", hardware->root, minor);
	struct gpu *gpu = heap_alloc(sizeof(*gpu));
	struct gpu_properties *props = &gpu->props;

	parse_properties(&gpu->identity, identity);
	heap_free(identity);
	*props = gpu->identity;
	parse_properties(props, text);

	gpu->hardware = hardware;
	gpu->driver = hardware->driver;
	gpu->index = hardware->gpu_count;
	gpu->render_minor = minor;
	gpu->gfx_version = props->gfx_target_version;
	gpu->cu_count = ratio(props->simd_count, props->simd_per_cu);
	gpu->shader_engines = ratio(props->array_count, props->simd_arrays_per_engine);
	gpu->xcc_count = MAX(props->num_xcc, 1);
	gpu->sdma_engines = props->num_sdma_engines + props->num_sdma_xgmi_engines;
	gpu->is_apu = gpu->identity.ids_flags & IDENTITY_FLAGS_APU;
	gpu->has_svm = props->capability & CAPABILITY_SVM;
	gpu->shares_cpu_tables = gpu->is_apu && props->cpu_cores_count;
	gpu->lists_peers = text && strstr(text, "p2p_links_count");
	return gpu;
}

static uint64_t vm_size(const struct gpu *gpu)
{
	uint64_t size = 64ULL << 30;

	if (gpu->gfx_version >= GFX9)
		return 1ULL << (gpu->gfx_version >= GFX1250 ? 57 : 48);
	while (size < 3 * gpu->hardware->system_memory && size < 1ULL << 40)
		size *= 2;
	return size;
}

static struct kfd_process_device_apertures apertures(const struct gpu *gpu)
{
	bool old = gpu->gfx_version < GFX9, wide = gpu->gfx_version >= GFX1250;
	uint64_t lds = old || wide ? 1ULL << 61 : 1ULL << 48;
	uint64_t scratch = old ? lds + APERTURE_SIZE : wide ? 1ULL << 60 : 2ULL << 48;
	/* Where the GPU walks the CPU's page tables, its own lie outside the CPU's addresses. */
	uint64_t window = old && gpu->shares_cpu_tables ? lds + (1ULL << 48) : 0;
	uint64_t bottom = gpu->driver->release == LINUX_6_1 ? 0x4000 : 0x10000;

	return (struct kfd_process_device_apertures){
		.lds_base = lds,
		.lds_limit = lds + APERTURE_SIZE - 1,
		.scratch_base = scratch,
		.scratch_limit = scratch + (wide ? 1ULL << 57 : APERTURE_SIZE) - 1,
		.gpuvm_base = window ? window : bottom,
		.gpuvm_limit = window + gpu->vm_size / (old ? 1 : 2) - 1,
		.gpu_id = gpu->id,
	};
}

/* Works out what depends on the size of the whole machine's memory. */
static void finish_gpu(struct hardware *hardware, struct gpu *gpu)
{
	enum kernel_release release = gpu->driver->release;

	/* A node that is both CPU and GPU lists no bank for its share of the memory. */
	if (!gpu->vram_size)
		gpu->vram_size = gpu->props.local_mem_size;
	/* Newer kernels give 0 for that too, but the firmware still sets memory aside. */
	if (!gpu->vram_size && gpu->is_apu)
		gpu->vram_size = 512 << 20;
	gpu->vram_is_gtt = gpu->is_apu && release >= LINUX_6_12 &&
			   (release < LINUX_7_2 || gpu->vram_size <= hardware->system_memory);
	/* Such an APU shows the limit of GTT, which its owner may have raised, as its VRAM. */
	if (gpu->vram_is_gtt)
		hardware->gtt_size = MAX(hardware->gtt_size, gpu->vram_size);
	gpu->vm_size = vm_size(gpu);
	gpu->apertures = apertures(gpu);
}

static void read_banks(struct hardware *hardware, unsigned int node, struct gpu *gpu)
{
	char *bank;

	for (unsigned int i = 0;
	     (bank = file_read(NODE_PATH "/mem_banks/%u/properties", hardware->root, node, i));
	     i++) {
		uint64_t heap = property_value(bank, "heap_type");
		uint64_t size = property_value(bank, "size_in_bytes");

		if (heap == HEAP_SYSTEM) {
			hardware->system_memory += size;
		} else if (gpu) {
			gpu->vram_size += size;
			gpu->large_bar = heap == HEAP_PUBLIC_VRAM && size == gpu->vram_size;
		}
		heap_free(bank);
	}
}

static bool read_node(struct hardware *hardware, unsigned int node)
{
	char *text = file_read(NODE_PATH "/gpu_id", hardware->root, node);

	if (!text)
		return false;

	uint32_t id = strtoul(text, NULL, 10);
	struct gpu *gpu = NULL;

	if (id && hardware->gpu_count < SIM_MAX_GPUS) {
		heap_free(text);
		text = file_read(NODE_PATH "/properties", hardware->root, node);
		gpu = make_gpu(hardware, property_value(text, "drm_render_minor"), text);
		gpu->id = id;
		gpu->node = node;
		hardware->gpus[hardware->gpu_count++] = gpu;
		hardware->has_svm |= gpu->has_svm;
	}
	heap_free(text);
	read_banks(hardware, node, gpu);
	return true;
}

struct hardware *hardware_read(const char *root, const struct kernel_driver *driver)
{
	struct hardware *hardware = heap_alloc(sizeof(*hardware));

	hardware->root = root;
	hardware->driver = driver;
	while (read_node(hardware, hardware->node_count))
		hardware->node_count++;
	hardware->gtt_size = hardware->system_memory / 2;
	for (unsigned int i = 0; i < hardware->gpu_count; i++)
		finish_gpu(hardware, hardware->gpus[i]);
	return hardware;
}

const struct gpu *hardware_render_node(struct hardware *hardware, unsigned int minor)
{
	for (unsigned int i = 0; i < hardware->gpu_count; i++)
		if (hardware->gpus[i]->render_minor == minor)
			return hardware->gpus[i];
	if (hardware->gpu_count == SIM_MAX_GPUS)
		return NULL;

	struct gpu *gpu = make_gpu(hardware, minor, NULL);

	finish_gpu(hardware, gpu);
	hardware->gpus[gpu->index] = gpu;
	hardware->gpu_count++;
	return gpu;
}

static void read_links(const struct gpu *gpu, const char *kind, bool *links)
{
	const struct hardware *hardware = gpu->hardware;
	char *link;

	for (unsigned int i = 0;
	     (link = file_read(NODE_PATH "/%s/%u/properties", hardware->root, gpu->node, kind, i));
	     i++) {
		uint64_t to = property_value(link, "node_to");

		if (to < hardware->node_count)
			links[to] = true;
		heap_free(link);
	}
}

static const bool *links_of(const struct gpu *gpu)
{
	if (!gpu->links) {
		bool *links = heap_alloc(gpu->hardware->node_count);

		read_links(gpu, "io_links", links);
		read_links(gpu, "p2p_links", links);
		gpu->hardware->gpus[gpu->index]->links = links;
	}
	return gpu->links;
}

void hardware_read_links(const struct hardware *hardware)
{
	for (unsigned int i = 0; i < hardware->gpu_count; i++)
		links_of(hardware->gpus[i]);
}

bool gpu_reaches(const struct gpu *gpu, const struct gpu *owner, bool vram)
{
	uint64_t hive = gpu->props.hive_id;

	if (gpu == owner || gpu->is_apu || (vram && hive && hive == owner->props.hive_id))
		return true;
	/* Kernels that list peer links do so exactly where PCIe lets one GPU reach the other. */
	return owner->large_bar &&
	       (!gpu->lists_peers || links_of(gpu)[owner->node] || links_of(owner)[gpu->node]);
}
