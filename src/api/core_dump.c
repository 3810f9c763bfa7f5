// SPDX-License-Identifier: MIT
/* What a runtime puts in a GPU core dump. The library knows all of it without a debugger. */
#include "api/api.h"

#include "os/drm_device.h"

HSAKMT_STATUS HSAKMTAPI hsaKmtGetCoreRuntimeInfo(struct kfd_runtime_info *runtime_info)
{
	struct process *process = process_get();

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!runtime_info)
		return reply(HSAKMT_STATUS_ERROR);

	*runtime_info = runtime_describe(&process->runtime);
	return reply(HSAKMT_STATUS_SUCCESS);
}

static struct kfd_dbg_device_info_entry describe_gpu(const struct node *gpu)
{
	/* A model has no render node, whatever its topology says. */
	const struct drm_pci_identity pci =
		backend == &native_backend ? drm_device_pci_identity(gpu->props.DrmRenderMinor)
					   : (struct drm_pci_identity){ 0 };
	const HsaNodeProperties *props = &gpu->props;
	const HSA_ENGINE_ID engine = props->EngineId;

	return (struct kfd_dbg_device_info_entry){
		.lds_base = gpu->apertures.lds_base,
		.lds_limit = gpu->apertures.lds_limit,
		.scratch_base = gpu->apertures.scratch_base,
		.scratch_limit = gpu->apertures.scratch_limit,
		.gpuvm_base = gpu->apertures.gpuvm_base,
		.gpuvm_limit = gpu->apertures.gpuvm_limit,
		.gpu_id = gpu->gpu_id,
		.location_id = props->LocationId,
		.vendor_id = props->VendorId,
		.device_id = props->DeviceId,
		.revision_id = pci.revision,
		.subsystem_vendor_id = pci.subsystem_vendor,
		.subsystem_device_id = pci.subsystem_device,
		.fw_version = engine.ui32.uCode,
		.gfx_target_version =
			engine.ui32.Major * 10000 + engine.ui32.Minor * 100 + engine.ui32.Stepping,
		.simd_count = props->NumFComputeCores,
		.max_waves_per_simd = props->MaxWavesPerSIMD,
		.array_count = props->NumArrays * props->NumShaderBanks,
		.simd_arrays_per_engine = props->NumArrays,
		.num_xcc = props->NumXcc,
		.capability = props->Capability.Value,
		.debug_prop = props->DebugProperties.Value,
	};
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetCoreDeviceInfo(HSAuint32 gpu_id,
						struct kfd_dbg_device_info_entry *device_info)
{
	const struct process *process = process_get();
	const struct node *gpu;

	if (!process)
		return reply(STATUS_NOT_OPEN);
	if (!device_info)
		return reply(HSAKMT_STATUS_ERROR);
	gpu = node_find_gpu(process->nodes, gpu_id);
	if (!gpu)
		return reply(HSAKMT_STATUS_INVALID_NODE_UNIT);

	*device_info = describe_gpu(gpu);
	return reply(HSAKMT_STATUS_SUCCESS);
}
