// SPDX-License-Identifier: MIT
/* Decides whether this process can use a GPU, and completes its properties. */
#include <stdio.h>
#include <string.h>

#include "os/access.h"
#include "topology/reader.h"

#define MAX_SIMDS    65536
#define MAX_LDS_KIB  65536
#define VERSION_MASK 0x3ff

/* What libdrm calls every GPU that amdgpu.ids lacks. */
#define GENERIC_NAME "AMD Radeon Graphics"

/* We and our clients divide by these, and size buffers from them. */
static const char *find_bad_geometry(const struct node_props *props)
{
	const HsaNodeProperties *hsa = &props->hsa;

	if (hsa->NumFComputeCores > MAX_SIMDS)
		return "simd_count";
	if (!hsa->NumSIMDPerCU || hsa->NumSIMDPerCU > hsa->NumFComputeCores)
		return "simd_per_cu";
	if (!props->array_count || props->array_count > MAX_SIMDS)
		return "array_count";
	if (!hsa->NumArrays || hsa->NumArrays > props->array_count)
		return "simd_arrays_per_engine";
	if (hsa->NumXcc > hsa->NumFComputeCores / hsa->NumSIMDPerCU)
		return "num_xcc";
	return hsa->LDSSizeInKB > MAX_LDS_KIB ? "lds_size_in_kb" : NULL;
}

static int check_identity(struct reader *reader, uint32_t sysfs_id, const struct node *gpu)
{
	for (const struct node *other = reader->snapshot->nodes; other < gpu; other++) {
		if (other->gpu_id == gpu->gpu_id)
			return report_damage(reader, sysfs_id, "gpu_id", "another node has this id",
					     "node");
		if (other->gpu_id && other->props.DrmRenderMinor == gpu->props.DrmRenderMinor)
			return report_bad_property(reader, sysfs_id, "properties",
						   "drm_render_minor", "node");
	}
	return 0;
}

static int open_render_node(struct reader *reader, uint32_t sysfs_id, struct node *gpu)
{
	unsigned int minor = gpu->props.DrmRenderMinor;
	int err = backend->open_gpu(minor, &gpu->drm);
	struct sources *sources = &reader->snapshot->sources;
	enum finding_cause cause;
	char path[32];

	if (!err || is_shortage(err))
		return err;

	switch (err) {
	case -EINVAL:
		return report_bad_property(reader, sysfs_id, "properties", "drm_render_minor",
					   "node");
	case -ENOENT:
		cause = FINDING_NO_RENDER_NODE;
		break;
	case -EPERM:
		cause = FINDING_HIDDEN_GPU;
		break;
	case -EACCES:
		cause = FINDING_RENDER_NODE_DENIED;
		reader->saw_denial = true;
		break;
	default:
		cause = FINDING_DRIVER_FAILED;
	}
	if (sources->closed_count < ARRAY_SIZE(sources->closed_minors))
		sources->closed_minors[sources->closed_count++] = minor;
	snprintf(path, sizeof(path), "/dev/dri/renderD%u", minor);
	access_report_denial(cause, path, err);
	return LEFT_OUT;
}

static int find_apertures(const struct reader *reader, uint32_t sysfs_id, struct node *gpu)
{
	for (gpu->slot = 0; gpu->slot < reader->apertures->count; gpu->slot++) {
		gpu->apertures = reader->apertures->gpus[gpu->slot];
		if (gpu->apertures.gpu_id == gpu->gpu_id)
			return 0;
	}
	finding_report(FINDING_DRIVER_FAILED, "if the GPU is new, restart the program",
		       "topology node %u is left out: the driver gave this process no GPU %u",
		       sysfs_id, gpu->gpu_id);
	return LEFT_OUT;
}

/* The driver takes the same descriptor again without complaint. */
static int bind_address_space(struct reader *reader, uint32_t sysfs_id, const struct node *gpu)
{
	int err = kfd_acquire_vm(gpu->gpu_id, gpu->drm.fd);

	if (!err)
		reader->is_bound[gpu->slot] = true;
	if (!err || is_shortage(err))
		return err;

	reader->saw_refusal = true;
	finding_report(FINDING_DRIVER_FAILED, "sudo dmesg | grep amdgpu  # shows the cause",
		       "topology node %u is left out: the driver gives it no address space: %s",
		       sysfs_id, strerror(-err));
	return LEFT_OUT;
}

static void name_gpu(struct node *gpu, const char *chip_name)
{
	const char *name = gpu->drm.marketing_name;
	char *amd_name = (char *)gpu->props.AMDName;
	char made_up[HSA_PUBLIC_NAME_SIZE];

	if (chip_name)
		snprintf(amd_name, HSA_PUBLIC_NAME_SIZE, "%s", chip_name);
	else
		snprintf(amd_name, HSA_PUBLIC_NAME_SIZE, "GFX%06x", gpu->gfx);

	if (!name || !*name || !strcmp(name, GENERIC_NAME)) {
		snprintf(made_up, sizeof(made_up), GENERIC_NAME " (" GFX_FORMAT ")",
			 GFX_ARGS(gpu->gfx));
		name = made_up;
	}
	set_marketing_name(&gpu->props, name);
}

static int identify(const struct reader *reader, uint32_t sysfs_id, const struct node_props *props,
		    struct node *gpu)
{
	struct chip chip = gfx_identify(gpu->props.DeviceId, props->gfx_target_version);
	uint32_t override =
		overrides_choose(&reader->snapshot->sources.overrides, gpu->id, chip.gfx);
	char remedy[128];

	gpu->gfx = chip.gfx ? chip.gfx : override;
	if (!gpu->gfx) {
		snprintf(remedy, sizeof(remedy),
			 "update the kernel, or set HSA_OVERRIDE_GFX_VERSION_%u to its gfx version",
			 gpu->id);
		finding_report(
			FINDING_UNKNOWN_GPU, remedy,
			"topology node %u is left out: the driver gives no gfx version for device 0x%04x",
			sysfs_id, gpu->props.DeviceId);
		return LEFT_OUT;
	}

	gpu->traits = *traits_of(gpu->gfx);
	gpu->props.EngineId = gfx_engine_id(gpu->gfx);
	gpu->props.OverrideEngineId = gfx_engine_id(override);
	name_gpu(gpu, chip.name);
	return 0;
}

static void complete(struct node *gpu, const struct node_props *props)
{
	HsaNodeProperties *hsa = &gpu->props;

	hsa->KFDGpuID = gpu->gpu_id;
	hsa->EngineId.ui32.uCode = props->fw_version & VERSION_MASK;
	hsa->uCodeEngineVersions.uCodeSDMA = props->sdma_fw_version & VERSION_MASK;
	hsa->NumShaderBanks = props->array_count / hsa->NumArrays;
	hsa->NumXcc = MAX(hsa->NumXcc, 1);
	hsa->VGPRSizePerCU = gpu->traits.vgpr_size;
	hsa->SGPRSizePerCU = gpu->traits.sgpr_size;
	hsa->Integrated = gpu->drm.integrated;
	if (gpu->drm.family_id)
		hsa->FamilyID = gpu->drm.family_id;
	hsa->CwsrSize = props->cwsr_size;
	hsa->CtlStackSize = props->ctl_stack_size;
	hsa->WallClockKHz = gpu->drm.wall_clock_khz;
	hsa->FabricHandleSupported = gpu->drm.has_ualink;
}

int gpu_admit(struct reader *reader, uint32_t sysfs_id, const struct node_props *props,
	      struct node *gpu)
{
	const char *bad = find_bad_geometry(props);
	int err = check_identity(reader, sysfs_id, gpu);

	/* This comes early, so that nothing more is said of a GPU that a container hides. */
	if (!err)
		err = open_render_node(reader, sysfs_id, gpu);
	if (!err)
		err = find_apertures(reader, sysfs_id, gpu);
	/* Even for a GPU that is then left out, since the driver sends work to all that it lists.
	 */
	if (!err)
		err = bind_address_space(reader, sysfs_id, gpu);
	if (!err && bad)
		err = report_bad_property(reader, sysfs_id, "properties", bad, "node");
	if (!err)
		err = identify(reader, sysfs_id, props, gpu);
	if (!err)
		complete(gpu, props);
	return err;
}
