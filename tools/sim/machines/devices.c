// SPDX-License-Identifier: MIT
/* The kernel module and the device files, made up to match a topology. */
#include <amdgpu_drm.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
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
	const uint32_t gfx = text_value(properties, "gfx_target_version");

	return gfx ? gfx : by_doorbell[text_value(properties, "capability") >> 12 & 3];
}

static void write_render_node(struct tree *tree, const char *properties)
{
	const uint32_t device_id = text_value(properties, "device_id");
	const uint32_t minor = text_value(properties, "drm_render_minor");
	const uint32_t gfx = gfx_version(properties);
	const struct family *family = family_of(gfx);
	const struct chip *chip = catalog_chip(device_id);

	tree_write(tree, PATH("dev/dri/renderD%u", minor),
		   "device_id %u\npci_rev %u\nchip_rev 0\nexternal_rev 1\nfamily %u\nids_flags %u\n"
		   "gfx_target_version %u\n",
		   device_id, chip ? chip->revision : 0, family->id,
		   family->apu ? AMDGPU_IDS_FLAGS_FUSION : 0, gfx);
}

void devices_invent(struct tree *tree)
{
	char *text;

	tree_write(tree, "proc/modules", MACHINE_MODULE_LINE);
	tree_write(tree, MACHINE_MODULE "/initstate", "live\n");
	tree_write(tree, MACHINE_MODULE "/parameters/cwsr_enable", "1\n");
	tree_write(tree, "dev/kfd", "%s", "");
	tree_write(tree, "dev/udmabuf", "%s", "");
	for (uint32_t i = 0;
	     (text = tree_read(tree, PATH(MACHINE_TOPOLOGY "/nodes/%u/properties", i))); i++) {
		if (text_value(text, "simd_count"))
			write_render_node(tree, text);
		free(text);
	}
}

/* libdrm tells GPUs apart by the card that it finds beside each render node. */
static void link_render_node(struct tree *tree, unsigned long minor)
{
	const struct path drm = path_format("sys/dev/char/226:%lu/device/drm", minor);

	tree_mkdir(tree, PATH("%s/card%lu", drm.text, minor - 128));
	tree_mkdir(tree, PATH("%s/renderD%lu", drm.text, minor));
}

void devices_link(struct tree *tree)
{
	DIR *nodes = opendir(PATH("%s/dev/dri", tree->root));
	const struct dirent *entry;

	if (!access(PATH("%s/" MACHINE_TOPOLOGY, tree->root), F_OK))
		tree_link(tree, "sys/class/kfd/kfd", "../../devices/virtual/kfd/kfd");
	if (!nodes)
		return;
	while ((entry = readdir(nodes)))
		if (!strncmp(entry->d_name, "renderD", 7))
			link_render_node(tree, strtoul(entry->d_name + 7, NULL, 10));
	closedir(nodes);
}
