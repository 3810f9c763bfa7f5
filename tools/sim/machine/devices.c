// SPDX-License-Identifier: MIT
/* The kernel module and the device files, made up to match a topology. */
#include <amdgpu_drm.h>
#include <stdlib.h>

#include "parts.h"

/* Each row holds from its gfx version up to the next row's. Older headers lack the newer names. */
static const struct family {
	uint32_t gfx;
	uint32_t id;
	bool apu;
} families[] = {
	{ 0, AMDGPU_FAMILY_KV, true },
	{ 70001, AMDGPU_FAMILY_CI, false },
	{ 80001, AMDGPU_FAMILY_CZ, true },
	{ 80002, AMDGPU_FAMILY_VI, false },
	{ 90000, AMDGPU_FAMILY_AI, false },
	{ 90002, AMDGPU_FAMILY_RV, true },
	{ 90004, AMDGPU_FAMILY_AI, false },
	{ 90012, AMDGPU_FAMILY_RV, true },
	{ 90400, AMDGPU_FAMILY_AI, false },
	{ 100100, AMDGPU_FAMILY_NV, false },
	{ 100303, 144, true },
	{ 100304, AMDGPU_FAMILY_NV, false },
	{ 100305, 146, true },
	{ 100306, 149, true },
	{ 110000, 145, false },
	{ 110003, 148, true },
	{ 110500, 150, true },
	{ 110700, 154, true },
	{ 120000, 152, false },
};

static const struct family *family_of(uint32_t gfx)
{
	size_t i = ARRAY_SIZE(families) - 1;

	while (families[i].gfx > gfx)
		i--;
	return &families[i];
}

/* Before Linux 5.14 the topology had no version, and the kind of doorbell is the best hint. */
static uint32_t gfx_version(const char *properties)
{
	static const uint32_t by_doorbell[][4] = {
		{ 70001, 80003, 90000, 90000 },
		{ 70000, 80001, 90002, 90002 }, /* APUs that share the CPU's node */
	};
	const uint32_t gfx = property_value(properties, "gfx_target_version");
	const struct chip *chip = catalog_chip(property_value(properties, "device_id"));
	const bool fused = property_value(properties, "cpu_cores_count");

	if (gfx)
		return gfx;
	return chip ? chip->gfx
		    : by_doorbell[fused][property_value(properties, "capability") >> 12 & 3];
}

void gpu_list_read(const struct tree *tree, struct gpu_list *gpus)
{
	char *text;

	gpus->count = 0;
	for (uint32_t i = 0;
	     i < MAX_NODES && (text = tree_read(tree, PATH(MACHINE_NODE "/properties", i))); i++) {
		if (property_value(text, "simd_count"))
			gpus->nodes[gpus->count++] = (struct gpu_node){
				.index = i,
				.minor = property_value(text, "drm_render_minor"),
				.gfx = gfx_version(text),
				.properties = text,
			};
		else
			free(text);
	}
}

void gpu_list_free(struct gpu_list *gpus)
{
	for (uint32_t i = 0; i < gpus->count; i++)
		free(gpus->nodes[i].properties);
}

static void write_render_node(struct tree *tree, const struct gpu_node *gpu)
{
	const uint32_t device_id = property_value(gpu->properties, "device_id");
	const struct family *family = family_of(gpu->gfx);
	const struct chip *chip = catalog_chip(device_id);

	tree_write(
		tree, PATH(MACHINE_RENDER_NODE, gpu->minor),
		"device_id %u\npci_rev %u\nchip_rev 0\nexternal_rev 1\nfamily %u\nids_flags %u\n",
		device_id, chip ? chip->revision : 0, family->id,
		family->apu ? AMDGPU_IDS_FLAGS_FUSION : 0);
}

void devices_invent(struct tree *tree, const struct gpu_list *gpus)
{
	tree_write(tree, "proc/modules", MACHINE_MODULE_LINE);
	tree_write(tree, MACHINE_MODULE "/initstate", "live\n");
	tree_write(tree, MACHINE_MODULE "/parameters/cwsr_enable", "1\n");
	tree_write(tree, "dev/kfd", "%s", "");
	tree_write(tree, "dev/udmabuf", "%s", "");
	for (uint32_t i = 0; i < gpus->count; i++)
		write_render_node(tree, &gpus->nodes[i]);
}

/* The library never sees the identity, so it still meets the old kernel's topology. */
static void complete_render_node(struct tree *tree, const struct gpu_node *gpu)
{
	static const char least_engines[] = "num_sdma_engines 1\nnum_sdma_queues_per_engine 2\n";
	const struct path path = path_format(MACHINE_RENDER_NODE, gpu->minor);
	char *identity = tree_read(tree, path.text);

	if (identity && !property_value(identity, "gfx_target_version"))
		tree_append(tree, path.text, "gfx_target_version %u\n%s", gpu->gfx,
			    property_value(gpu->properties, "num_sdma_queues_per_engine")
				    ? ""
				    : least_engines);
	free(identity);
}

void devices_complete(struct tree *tree, const struct gpu_list *gpus)
{
	if (tree_has(tree, MACHINE_TOPOLOGY)) {
		tree_link(tree, "sys/class/kfd/kfd", "../../devices/virtual/kfd/kfd");
		tree_mkdir(tree, MACHINE_KFD "/proc");
	}
	for (uint32_t i = 0; i < gpus->count; i++)
		complete_render_node(tree, &gpus->nodes[i]);
}
