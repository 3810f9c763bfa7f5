// SPDX-License-Identifier: MIT
/* Writes the topology that the driver would show for a built-in machine. */
#include <inttypes.h>
#include <string.h>

#include "parts.h"

enum capability {
	CAP_ATS = 0x2,
	CAP_FOUR_WATCH_POINTS = 0x280,
	CAP_DOORBELL_1_0 = 0x1000,
	CAP_DOORBELL_2_0 = 0x2000,
	CAP_AQL_DOUBLE_MAP = 0x4000,
	CAP_TRAP_DEBUG = 0x20038000, /* with wave launch control, and firmware that supports it */
	CAP_PRECISE_MEMORY = 0x40000,
	CAP_ECC = 0x4300000, /* in SRAM and memory, with events */
	CAP_SVM = 0x8000000,
	CAP_PRECISE_ALU = 0x40000000,
	CAP_QUEUE_RESET = INT32_MIN,
};

enum {
	CAP2_SDMA_QUEUE_RESET = 1,
	CAP2_LDS_RANGE_EXCEPTION = 2,
};

enum {
	HEAP_SYSTEM,
	HEAP_PUBLIC,
	HEAP_PRIVATE
};
enum {
	CACHE_DATA = 1,
	CACHE_INSTRUCTION = 2,
	CACHE_CPU = 4,
	CACHE_GPU = 8
};
enum {
	LINK_PCIE = 2,
	LINK_XGMI = 11
};
enum {
	LINK_ENABLED = 1,
	LINK_NON_COHERENT = 2
};

#define WEIGHT_PCIE	 20
#define WEIGHT_SOCKETS	 32
#define WEIGHT_XGMI	 15
#define WEIGHT_PARTITION 13

struct node {
	const struct design *design;
	const struct chip *chip; /* NULL without a GPU */
	const struct kernel_driver *driver;
	uint32_t index;
	uint32_t socket;
	uint32_t cpus;
	uint32_t gpu; /* which card */
	uint32_t partition;
	uint32_t xccs;
	uint32_t simd_id_base;
	uint32_t caches;
	uint32_t links[2]; /* direct, indirect */
};

struct entry {
	const char *name; /* NULL if this driver leaves it out */
	uint64_t value;
};

#define IF(shown, name) ((shown) ? (name) : NULL)

static struct path node_path(const struct node *node, const char *name)
{
	return path_format(MACHINE_TOPOLOGY "/nodes/%u/%s", node->index, name);
}

static void write_properties(struct tree *tree, const char *directory,
			     const struct entry *properties, size_t count, const char *tail)
{
	char text[4096] = "";
	size_t length = 0;

	for (size_t i = 0; i < count; i++)
		if (properties[i].name)
			length += snprintf(text + length, sizeof(text) - length, "%s %" PRIu64 "\n",
					   properties[i].name, properties[i].value);
	tree_write(tree, PATH("%s/properties", directory), "%s%s", text, tail);
}

static uint32_t round_up(uint32_t value, uint32_t step)
{
	return (value + step - 1) / step * step;
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

/* Memory */

static void write_bank(struct tree *tree, const struct node *node)
{
	const struct chip *chip = node->chip;
	const bool system = node->cpus;
	const struct entry properties[] = {
		{ "heap_type", system		 ? HEAP_SYSTEM
			       : chip->small_bar ? HEAP_PRIVATE
						 : HEAP_PUBLIC },
		{ "size_in_bytes",
		  system ? (uint64_t)node->design->gib_per_socket << 30
			 : ((uint64_t)chip->vram_mib << 20) / chip->xccs * node->xccs },
		{ "flags", 0 },
		{ "width", system ? 64 : chip->bus_width },
		{ "mem_clk_max", system ? 3200 : chip->memory_mhz },
	};

	write_properties(tree, node_path(node, "mem_banks/0").text, properties,
			 ARRAY_SIZE(properties), "");
	if (!system && node->driver->out_of_tree)
		tree_write(tree, node_path(node, "mem_banks/0/used_memory").text, "0\n");
}

/* Caches */

struct cache {
	uint32_t level;
	uint32_t kib;
	uint32_t type;
	uint32_t sharers;
};

/* The sibling map has a word for each of @groups, with a bit for each sharer in it. */
static void write_cache(struct tree *tree, struct node *node, const struct cache *cache,
			uint32_t first, uint32_t groups)
{
	const struct entry properties[] = {
		{ "processor_id_low", first },
		{ "level", cache->level },
		{ "size", cache->kib },
		{ "cache_line_size", node->driver->release == LINUX_6_1 ? 0 : 64 },
		{ "cache_lines_per_tag", 0 },
		{ "association", 0 },
		{ "latency", 0 },
		{ "type", cache->type },
	};
	char map[3072] = "sibling_map ";
	size_t length = strlen(map);

	for (uint32_t bit = 0; bit < groups * 32; bit++) {
		const uint32_t sharers = (cache->sharers + groups - 1 - bit / 32) / groups;

		map[length++] = bit % 32 < sharers ? '1' : '0';
		map[length++] = ',';
	}
	map[length - 1] = '\n';
	write_properties(tree, node_path(node, PATH("caches/%u", node->caches++)).text, properties,
			 ARRAY_SIZE(properties), map);
}

static void write_gpu_caches(struct tree *tree, struct node *node)
{
	const struct chip *chip = node->chip;
	const uint32_t cus = chip->cus * node->xccs;
	const uint32_t arrays = chip->engines * chip->arrays_per_engine * node->xccs;
	const uint32_t neighbours = chip->gfx < 90010 ? 4 : 2;
	const struct cache caches[] = {
		{ 1, chip->l1_kib, CACHE_GPU | CACHE_DATA, 1 },
		{ 1, 32, CACHE_GPU | CACHE_INSTRUCTION, neighbours },
		{ 1, 16, CACHE_GPU | CACHE_DATA, neighbours },
		{ 2, chip->l2_kib, CACHE_GPU | CACHE_DATA, cus },
		{ 3, chip->l3_kib, CACHE_GPU | CACHE_DATA, cus },
	};

	for (size_t i = 0; i < ARRAY_SIZE(caches); i++)
		for (uint32_t cu = 0; caches[i].kib && cu < cus; cu += caches[i].sharers)
			write_cache(tree, node, &caches[i], node->simd_id_base + cu,
				    caches[i].level == 1 ? 1 : arrays);
}

/* Only an APU's firmware tells the driver about these. */
static void write_cpu_caches(struct tree *tree, struct node *node)
{
	const struct cache caches[] = {
		{ 1, 32, CACHE_CPU | CACHE_DATA, 2 },
		{ 1, 32, CACHE_CPU | CACHE_INSTRUCTION, 2 },
		{ 2, 1024, CACHE_CPU | CACHE_DATA | CACHE_INSTRUCTION, 2 },
	};

	for (uint32_t cpu = 0; cpu < node->cpus; cpu += 2)
		for (size_t i = 0; i < ARRAY_SIZE(caches); i++)
			write_cache(tree, node, &caches[i], cpu, 1);
}

/* Links */

struct link {
	uint32_t type; /* 0 if there is none */
	uint32_t weight;
	uint32_t min_bandwidth;
	uint32_t max_bandwidth;
	uint32_t engines;
	uint32_t flags;
	bool indirect;
};

static uint32_t xgmi_engines(const struct node *node)
{
	return node->design->partitioned ? 0 : node->chip->xgmi_engines;
}

static struct link hive_link(const struct node *from, const struct node *to)
{
	const uint32_t plain = from->chip->sdma_engines;
	const uint32_t xgmi = xgmi_engines(from);
	const uint32_t bandwidth = from->gpu == to->gpu ? 819200 : 50000;
	struct link link = {
		.type = LINK_XGMI,
		.weight = from->gpu == to->gpu ? WEIGHT_PARTITION : WEIGHT_XGMI,
		.min_bandwidth = bandwidth,
		.max_bandwidth = bandwidth,
		.engines = xgmi ? ((1U << xgmi) - 1) << plain : (1U << plain) - 1,
		.flags = LINK_ENABLED,
	};

	/* In a hive of eight with two engines for each peer, the driver recommends one of them. */
	if (xgmi == 14 && from->design->gpus == 8)
		link.engines = 1U << 2 * (from->gpu ^ to->gpu);
	return link;
}

static struct link pcie_link(const struct node *from, const struct node *to)
{
	const struct chip *chip = from->chip ? from->chip : to->chip;
	const bool peers = from->chip && to->chip;
	struct link link = {
		.type = LINK_PCIE,
		.weight = (peers ? 2 : 1) * WEIGHT_PCIE,
		.flags = LINK_ENABLED | (to->chip ? LINK_NON_COHERENT : 0),
		.indirect = peers || from->socket != to->socket,
	};

	/* Distributions build the mainline driver without peer access over PCIe. */
	if ((to->chip && chip->small_bar) || (peers && !from->driver->out_of_tree))
		return (struct link){ 0 };
	if (from->socket != to->socket)
		link.weight += WEIGHT_SOCKETS;
	if (!link.indirect) {
		link.min_bandwidth = 312;
		link.max_bandwidth = 32000;
		link.engines = (1U << chip->sdma_engines) - 1;
	}
	return link;
}

static struct link find_link(const struct node *from, const struct node *to)
{
	if (!from->chip && !to->chip)
		return (struct link){ .type = LINK_XGMI, .weight = WEIGHT_SOCKETS };
	if (from->chip && to->chip && from->design->hive)
		return hive_link(from, to);
	return pcie_link(from, to);
}

static void write_link(struct tree *tree, struct node *from, const struct node *to)
{
	const struct link link = find_link(from, to);
	const struct entry properties[] = {
		{ "type", link.type },
		{ "version_major", 0 },
		{ "version_minor", 0 },
		{ "node_from", from->index },
		{ "node_to", to->index },
		{ "weight", link.weight },
		{ "min_latency", 0 },
		{ "max_latency", 0 },
		{ "min_bandwidth", link.min_bandwidth },
		{ "max_bandwidth", link.max_bandwidth },
		{ "recommended_transfer_size", 0 },
		{ IF(from->driver->release != LINUX_6_1, "recommended_sdma_engine_id_mask"),
		  link.engines },
		{ "flags", link.flags },
	};
	const char *kind = link.indirect ? "p2p_links" : "io_links";

	if (link.type)
		write_properties(
			tree,
			node_path(from, PATH("%s/%u", kind, from->links[link.indirect]++)).text,
			properties, ARRAY_SIZE(properties), "");
}

/* Nodes */

static uint32_t simds_per_cu(const struct chip *chip)
{
	return chip->gfx >= 100000 && chip->gfx < 120500 ? 2 : 4;
}

static uint32_t control_stack_size(const struct chip *chip)
{
	if (chip->gfx < 80001)
		return 0;
	if (chip->gfx >= 100100)
		return round_up(48 + 12 * 16 * simds_per_cu(chip) * chip->cus, 4096);
	return round_up(48 + 8 * smaller(40 * chip->cus, 512 * chip->engines), 4096);
}

static uint32_t save_area_size(const struct chip *chip)
{
	const uint32_t stack = control_stack_size(chip);
	const uint32_t other_kib = chip->gfx >= 120500 ? 32 + 32 : 16 + 4; /* SGPRs and state */

	return stack ? stack + chip->cus * (chip->vgpr_kib + chip->lds_kib + other_kib) * 1024 : 0;
}

static uint32_t capabilities(const struct node *node)
{
	const uint32_t gfx = node->chip->gfx;
	const bool instinct = gfx < 100000 || gfx >= 120500; /* or an ancestor */
	uint32_t bits = CAP_FOUR_WATCH_POINTS;

	bits |= gfx >= 90000 ? CAP_DOORBELL_2_0 : gfx >= 80000 ? CAP_DOORBELL_1_0 : 0;
	bits |= gfx == 80002 ? CAP_AQL_DOUBLE_MAP : 0;
	bits |= node->chip->ecc ? CAP_ECC : 0;
	bits |= node->cpus ? CAP_ATS : 0;
	bits |= gfx >= 90000 && !node->chip->apu ? CAP_SVM : 0;
	if (gfx < 90000 || node->driver->release == LINUX_6_1)
		return bits;

	bits |= CAP_TRAP_DEBUG | CAP_SVM;
	bits |= gfx >= 90010 && instinct ? CAP_PRECISE_MEMORY : 0;
	bits |= gfx >= 120000 ? CAP_PRECISE_ALU : 0;
	bits |= instinct && node->driver->kfd_minor > 17 ? CAP_QUEUE_RESET : 0;
	return bits;
}

static uint32_t more_capabilities(const struct chip *chip)
{
	return (chip->xccs > 1 ? CAP2_SDMA_QUEUE_RESET : 0) |
	       (chip->gfx >= 120500 ? CAP2_LDS_RANGE_EXCEPTION : 0);
}

static uint64_t unique_id(const struct node *node)
{
	const uint32_t partition = node->driver->release == LINUX_7_2 ? node->partition : 0;

	if (node->chip->gfx < 90000 || node->chip->apu)
		return 0;
	return 0xc47d19e2a6035b10 + node->gpu + ((uint64_t)partition << 32);
}

/* The bits of a watch address that can be masked, and whether dispatch details are always valid. */
static uint32_t debug_properties(uint32_t gfx)
{
	if (gfx < 90000)
		return 0;
	if (gfx >= 100000)
		return 0x5d7;
	return gfx == 90402 ? 0x5e7 : gfx == 90010 ? 0x1d6 : 0x5d6;
}

static uint32_t cpu_id_base(const struct node *node)
{
	uint32_t stride = 1;

	while (stride < node->cpus)
		stride *= 2;
	return node->cpus ? node->socket * stride : 0;
}

static uint32_t render_minor(const struct node *node)
{
	/* The driver keeps a minor for each possible partition, used or not. */
	return 128 + node->gpu * node->chip->xccs + node->partition;
}

static void write_node_properties(struct tree *tree, const struct node *node)
{
	static const struct chip no_chip;
	const bool gpu = node->chip;
	const struct chip *chip = gpu ? node->chip : &no_chip;
	const bool recent = node->driver->release != LINUX_6_1;
	const bool rdna = chip->gfx >= 100000;
	const uint32_t simds = gpu * simds_per_cu(chip);
	const struct entry properties[] = {
		{ "cpu_cores_count", node->cpus },
		{ "simd_count", chip->cus * node->xccs * simds },
		{ "mem_banks_count", 1 },
		{ "caches_count", node->caches },
		{ "io_links_count", node->links[0] },
		{ "p2p_links_count", node->links[1] },
		{ "cpu_core_id_base", cpu_id_base(node) },
		{ "simd_id_base", node->simd_id_base },
		{ "max_waves_per_simd", gpu * (rdna		    ? 16
					       : chip->gfx >= 90010 ? 8
								    : 10) },
		{ "lds_size_in_kb", chip->lds_kib },
		{ "gds_size_in_kb", 0 },
		{ "num_gws", chip->gfx >= 90000 ? 64 : 0 },
		{ "wave_front_size", gpu * (rdna ? 32 : 64) },
		{ "array_count", chip->engines * chip->arrays_per_engine * node->xccs },
		{ "simd_arrays_per_engine", chip->arrays_per_engine },
		{ "cu_per_simd_array", chip->cus_per_array },
		{ "simd_per_cu", simds },
		{ "max_slots_scratch_cu", gpu * 32 },
		{ "gfx_target_version", chip->gfx },
		{ "vendor_id", gpu * 0x1002 },
		{ "device_id", chip->device_id },
		{ "location_id", gpu * ((3 + 0x20 * node->gpu) << 8 | node->partition) },
		{ "domain", 0 },
		{ "drm_render_minor", gpu ? render_minor(node) : 0 },
		{ "hive_id", gpu && node->design->hive ? 0x8b1e5a7c40d2f693 : 0 },
		{ "num_sdma_engines", chip->sdma_engines },
		{ "num_sdma_xgmi_engines", gpu ? xgmi_engines(node) : 0 },
		{ "num_sdma_queues_per_engine", chip->queues_per_sdma_engine },
		{ "num_cp_queues", gpu * (chip->gfx >= 120000 ? 4
					  : rdna	      ? 8
							      : 24) },
		{ IF(recent, "cwsr_size"), save_area_size(chip) },
		{ IF(recent, "ctl_stack_size"), control_stack_size(chip) },
		{ IF(gpu, "max_engine_clk_fcompute"), chip->engine_mhz },
		{ IF(gpu, "local_mem_size"), 0 },
		{ IF(gpu, "fw_version"), chip->firmware },
		{ IF(gpu, "capability"), gpu ? capabilities(node) : 0 },
		{ IF(gpu && node->driver->kfd_minor > 17, "capability2"), more_capabilities(chip) },
		{ IF(gpu && recent, "debug_prop"), debug_properties(chip->gfx) },
		{ IF(gpu, "sdma_fw_version"), chip->sdma_firmware },
		{ IF(gpu, "unique_id"), gpu ? unique_id(node) : 0 },
		{ IF(gpu && recent, "num_xcc"), node->xccs },
		{ "max_engine_clk_ccompute", 3000 },
	};

	write_properties(tree, node_path(node, ".").text, properties, ARRAY_SIZE(properties), "");
}

/* The driver's ids are 16-bit hashes. These too are distinct and in no order. */
static uint32_t gpu_id(const struct node *node)
{
	return node->chip ? (node->index + 1) * 25033 % 65521 : 0;
}

static void write_node(struct tree *tree, struct node *node, const struct node *nodes, size_t count)
{
	static const char *const directories[] = { "caches", "io_links", "p2p_links", "perf" };

	for (size_t i = 0; i < ARRAY_SIZE(directories); i++)
		tree_mkdir(tree, node_path(node, directories[i]).text);
	tree_write(tree, node_path(node, "gpu_id").text, "%u\n", gpu_id(node));
	tree_write(tree, node_path(node, "name").text, "%s\n", node->chip ? node->chip->name : "");
	write_bank(tree, node);
	if (node->chip) {
		write_cpu_caches(tree, node);
		write_gpu_caches(tree, node);
	}
	for (size_t i = 0; i < count; i++)
		if (i != node->index)
			write_link(tree, node, &nodes[i]);
	write_node_properties(tree, node);
}

static size_t list_nodes(const struct design *design, const struct kernel_driver *driver,
			 struct node *nodes)
{
	const struct chip *chip = design->chip;
	const uint32_t partitions = design->partitioned ? chip->xccs : 1;
	/* Until Linux 6.6, APUs up to Raven shared the CPU's node and its page tables. */
	const bool fused = chip && chip->apu && chip->gfx <= 90002 && driver->release == LINUX_6_1;
	const uint32_t first_gpu = fused ? 0 : design->sockets;
	const uint32_t count = first_gpu + design->gpus * partitions;

	for (uint32_t i = 0; i < count; i++) {
		struct node *node = &nodes[i];

		*node = (struct node){
			.design = design, .driver = driver, .index = i, .socket = i
		};
		if (i < design->sockets)
			node->cpus = design->cpus_per_socket;
		if (!chip || i < first_gpu)
			continue;
		node->chip = chip;
		node->gpu = (i - first_gpu) / partitions;
		node->partition = (i - first_gpu) % partitions;
		node->socket = node->gpu * design->sockets / design->gpus;
		node->xccs = chip->xccs / partitions;
		node->simd_id_base = 0x80001000 + (i - first_gpu) * node->xccs * chip->engines *
							  chip->arrays_per_engine *
							  chip->cus_per_array;
	}
	return count;
}

void generate_topology(struct tree *tree, const struct design *design,
		       const struct kernel_driver *driver)
{
	struct node nodes[MAX_NODES];
	const size_t count = list_nodes(design, driver, nodes);

	tree_write(tree, MACHINE_TOPOLOGY "/generation_id", "%zu\n", 1 + count - design->sockets);
	tree_write(tree, MACHINE_TOPOLOGY "/system_properties",
		   "platform_oem 4476225\nplatform_id 5065043\nplatform_rev 2\n");
	for (size_t i = 0; i < count; i++)
		write_node(tree, &nodes[i], nodes, count);
}
