// SPDX-License-Identifier: MIT
/* The kernel module and the device files, made up to match a topology. */
#include <amdgpu_drm.h>
#include <stdlib.h>
#include <unistd.h>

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
	static const uint32_t by_doorbell[] = { 70001, 80003, 90000, 90000 };
	const uint32_t gfx = property_value(properties, "gfx_target_version");

	return gfx ? gfx : by_doorbell[property_value(properties, "capability") >> 12 & 3];
}

static void write_render_node(struct tree *tree, const char *path, const char *properties)
{
	const uint32_t device_id = property_value(properties, "device_id");
	const struct family *family = family_of(gfx_version(properties));
	const struct chip *chip = catalog_chip(device_id);

	tree_write(
		tree, path,
		"device_id %u\npci_rev %u\nchip_rev 0\nexternal_rev 1\nfamily %u\nids_flags %u\n",
		device_id, chip ? chip->revision : 0, family->id,
		family->apu ? AMDGPU_IDS_FLAGS_FUSION : 0);
}

typedef void visit_fn(struct tree *tree, const char *render_node, const char *properties);

static void visit_gpus(struct tree *tree, visit_fn *visit)
{
	char *text;

	for (uint32_t i = 0;
	     (text = tree_read(tree, PATH(MACHINE_TOPOLOGY "/nodes/%u/properties", i))); i++) {
		const uint32_t minor = property_value(text, "drm_render_minor");

		if (property_value(text, "simd_count"))
			visit(tree, PATH("dev/dri/renderD%u", minor), text);
		free(text);
	}
}

void devices_invent(struct tree *tree)
{
	tree_write(tree, "proc/modules", MACHINE_MODULE_LINE);
	tree_write(tree, MACHINE_MODULE "/initstate", "live\n");
	tree_write(tree, MACHINE_MODULE "/parameters/cwsr_enable", "1\n");
	tree_write(tree, "dev/kfd", "%s", "");
	tree_write(tree, "dev/udmabuf", "%s", "");
	visit_gpus(tree, write_render_node);
}

static void complete_render_node(struct tree *tree, const char *path, const char *properties)
{
	/* The library never sees the identity, so it still meets the old kernel's topology. */
	static const char least_engines[] = "num_sdma_engines 1\nnum_sdma_queues_per_engine 2\n";
	const uint32_t minor = property_value(properties, "drm_render_minor");
	const struct path drm = path_format("sys/dev/char/226:%u/device/drm", minor);
	uint64_t engines;

	if (access(PATH("%s/%s", tree->root, path), F_OK))
		return;
	tree_append(tree, path, "gfx_target_version %u\n%s", gfx_version(properties),
		    property_find(properties, "num_sdma_queues_per_engine", &engines)
			    ? ""
			    : least_engines);
	/* libdrm tells GPUs apart by the card that it finds beside each render node. */
	tree_mkdir(tree, PATH("%s/card%u", drm.text, minor - 128));
	tree_mkdir(tree, PATH("%s/renderD%u", drm.text, minor));
}

void devices_complete(struct tree *tree)
{
	if (!access(PATH("%s/" MACHINE_TOPOLOGY, tree->root), F_OK))
		tree_link(tree, "sys/class/kfd/kfd", "../../devices/virtual/kfd/kfd");
	visit_gpus(tree, complete_render_node);
}
