// SPDX-License-Identifier: MIT
/* What the simulated driver knows of a machine, read from its directory. It needs the lock. */
#pragma once

#include "base/util.h"
#include "control.h"
#include "hsakmt/linux/kfd_ioctl.h"
#include "machine/drivers.h"

#define TOPOLOGY_PATH "/sys/devices/virtual/kfd/kfd/topology"

/* Targets are decimal, as in sysfs: gfx90a is 90010. */
#define GFX9	90000
#define GFX10	100000
#define GFX11	110000
#define GFX1250 120500

/* The lines that matter of a node's properties and of a render node's identity. */
/* clang-format off */
#define GPU_PROPERTIES(X) \
	X(gfx_target_version) X(drm_render_minor) X(hive_id) X(local_mem_size) X(cpu_cores_count) \
	X(simd_count) X(simd_per_cu) X(array_count) X(simd_arrays_per_engine) X(cu_per_simd_array) \
	X(max_waves_per_simd) X(wave_front_size) X(lds_size_in_kb) X(num_xcc) X(num_gws) \
	X(num_sdma_engines) X(num_sdma_xgmi_engines) X(num_sdma_queues_per_engine) X(cwsr_size) \
	X(ctl_stack_size) X(capability) X(capability2) X(debug_prop) X(fw_version) \
	X(max_engine_clk_fcompute) X(location_id) X(vendor_id) X(device_id) X(pci_rev) X(chip_rev) \
	X(external_rev) X(family) X(ids_flags) X(gb_addr_config)
/* clang-format on */

#define PROPERTY_MEMBER(name) uint64_t name;

struct gpu_properties {
	GPU_PROPERTIES(PROPERTY_MEMBER)
};

struct gpu {
	const struct hardware *hardware;
	const struct kernel_driver *driver;
	uint32_t id;	/* 0 for a render node that the topology lacks */
	uint32_t node;	/* in the topology */
	uint32_t index; /* in hardware->gpus */
	uint32_t render_minor;
	uint32_t gfx_version;
	struct gpu_properties identity;
	struct gpu_properties props; /* the identity supplies what an old kernel did not show */

	uint64_t vram_size;
	uint64_t vm_size; /* of an address space, of which compute uses at most the lower half */
	struct kfd_process_device_apertures apertures;
	uint32_t cu_count;
	uint32_t shader_engines;
	uint32_t xcc_count;
	uint32_t sdma_engines; /* of both kinds */
	bool large_bar;
	bool is_apu;
	bool has_svm;
	bool vram_is_gtt;	/* system memory serves its requests for VRAM */
	bool shares_cpu_tables; /* it sees all of the program's memory, as old APUs do */
	bool lists_peers;	/* its kernel shows links between GPUs */
	bool *_Atomic links;	/* one for each node; read on first use */
};

struct hardware {
	const char *root;
	const struct kernel_driver *driver;
	struct gpu *gpus[SIM_MAX_GPUS];
	atomic_uint gpu_count;
	unsigned int node_count;
	uint64_t system_memory;
	uint64_t gtt_size;
	bool has_svm;
};

/* The result is never freed, and @root must last as long. */
struct hardware *hardware_read(const char *root, const struct kernel_driver *driver);

/* Reads now what would otherwise be read on first use. */
void hardware_read_links(const struct hardware *hardware);

/* The GPU of a render node, which need not be in the topology. NULL if there are too many. */
const struct gpu *hardware_render_node(struct hardware *hardware, unsigned int minor);

/* Whether @gpu can reach the VRAM, or else the doorbells and registers, of @owner. */
bool gpu_reaches(const struct gpu *gpu, const struct gpu *owner, bool vram);

static inline size_t doorbell_size(const struct gpu *gpu)
{
	return gpu->gfx_version >= GFX9 ? 8 : 4;
}

/* Whether it is gfx90a, or a later one of the gfx9 line for data centres. */
static inline bool gpu_is_cdna2_or_later(const struct gpu *gpu)
{
	return gpu->gfx_version == 90010 || (gpu->gfx_version >= 90400 && gpu->gfx_version < GFX10);
}

static inline bool queue_type_is_compute(uint32_t type)
{
	return type == KFD_IOC_QUEUE_TYPE_COMPUTE || type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL;
}
