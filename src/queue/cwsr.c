// SPDX-License-Identifier: MIT
#include "queue/cwsr.h"

#include "kfd/svm.h"
#include "util/util.h"

#define USUAL_LDS_SIZE	     (64 * KIB)
#define DEBUG_BYTES_PER_WAVE 32
#define DEBUG_ALIGNMENT	     64

/* The headers' offsets have 32 bits. */
#define MAX_AREA_SIZE UINT32_MAX

static uint32_t xcc_count(const struct node *gpu)
{
	return MAX(gpu->props.NumXcc, 1);
}

static uint64_t cus_per_xcc(const struct node *gpu)
{
	const HsaNodeProperties *props = &gpu->props;

	return props->NumSIMDPerCU ? props->NumFComputeCores / props->NumSIMDPerCU / xcc_count(gpu)
				   : 0;
}

static uint64_t waves_per_xcc(const struct node *gpu)
{
	uint64_t engines = gpu->props.NumShaderBanks / xcc_count(gpu);
	uint64_t waves = gpu->traits.waves_per_cu * cus_per_xcc(gpu);
	uint64_t per_engine = gpu->traits.max_waves_per_engine;

	return per_engine ? MIN(waves, per_engine * engines) : waves;
}

static uint64_t stack_size(const struct node *gpu)
{
	uint64_t entries = waves_per_xcc(gpu) * gpu->traits.stack_size_per_wave + 8;
	uint64_t size = align_up(sizeof(HsaUserContextSaveAreaHeader) + entries, page_size);

	return gpu->traits.max_stack_size ? MIN(size, gpu->traits.max_stack_size) : size;
}

static uint64_t context_size(const struct node *gpu, uint64_t vgpr_size)
{
	const struct gpu_traits *traits = &gpu->traits;
	uint64_t lds_size =
		traits->saves_actual_lds ? gpu->props.LDSSizeInKB * KIB : USUAL_LDS_SIZE;
	uint64_t per_cu =
		vgpr_size + traits->sgpr_size + traits->other_registers_size + MIN(lds_size, GIB);

	return stack_size(gpu) + align_up(cus_per_xcc(gpu) * per_cu, page_size);
}

static bool lay_out(const struct node *gpu, uint64_t context, uint64_t stack,
		    struct cwsr_layout *layout)
{
	uint64_t debug = align_up(waves_per_xcc(gpu) * DEBUG_BYTES_PER_WAVE, DEBUG_ALIGNMENT);

	*layout = (struct cwsr_layout){ xcc_count(gpu), context, stack, debug };
	return context + debug <= MAX_AREA_SIZE / layout->xccs && stack <= context &&
	       stack >= sizeof(HsaUserContextSaveAreaHeader) &&
	       is_aligned(context, sizeof(uint64_t));
}

int cwsr_layouts(const struct node *gpu, struct cwsr_layout layouts[CWSR_MAX_LAYOUTS])
{
	if (gpu->props.CwsrSize && gpu->props.CtlStackSize)
		return lay_out(gpu, gpu->props.CwsrSize, gpu->props.CtlStackSize, layouts)
			       ? 1
			       : -ERANGE;
	if (!gpu->traits.waves_per_cu)
		return 0;
	if (!lay_out(gpu, context_size(gpu, gpu->traits.vgpr_size), stack_size(gpu), layouts))
		return -ERANGE;
	if (!gpu->traits.underrated_vgpr_size)
		return 1;

	lay_out(gpu, context_size(gpu, gpu->traits.underrated_vgpr_size), stack_size(gpu),
		&layouts[1]);
	return 2;
}

static void write_headers(char *area, const struct cwsr_layout *layout, struct cwsr_alarm alarm)
{
	for (uint32_t xcc = 0; xcc < layout->xccs; xcc++) {
		HsaUserContextSaveAreaHeader *header = (void *)(area + xcc * layout->context_size);

		header->DebugOffset = (layout->xccs - xcc) * layout->context_size;
		header->DebugSize = layout->xccs * layout->debug_size;
		header->ErrorReason = alarm.reason;
		header->ErrorEventId = alarm.event_id;
	}
}

/* Saving waves must never fault. The pages start in VRAM, and move to the host under pressure. */
static int keep_mapped(const struct node *gpu, void *area, uint64_t size)
{
	const uint32_t flags = KFD_IOCTL_SVM_FLAG_HOST_ACCESS | KFD_IOCTL_SVM_FLAG_GPU_EXEC |
			       KFD_IOCTL_SVM_FLAG_GPU_ALWAYS_MAPPED;
	const struct kfd_ioctl_svm_attribute attributes[] = {
		{ KFD_IOCTL_SVM_ATTR_PREFETCH_LOC, gpu->gpu_id },
		{ KFD_IOCTL_SVM_ATTR_PREFERRED_LOC, KFD_IOCTL_SVM_LOCATION_SYSMEM },
		{ KFD_IOCTL_SVM_ATTR_CLR_FLAGS, ~flags },
		{ KFD_IOCTL_SVM_ATTR_SET_FLAGS, flags },
		{ KFD_IOCTL_SVM_ATTR_ACCESS, gpu->gpu_id },
		{ KFD_IOCTL_SVM_ATTR_GRANULARITY, UINT8_MAX }, /* all of it moves at once */
	};

	return kfd_svm_set((uintptr_t)area, size, attributes, ARRAY_SIZE(attributes));
}

int cwsr_alloc(struct fmm *fmm, const struct node *gpu, const struct cwsr_layout *layout,
	       struct cwsr_alarm alarm, void **area)
{
	uint64_t size =
		align_up((layout->context_size + layout->debug_size) * layout->xccs, page_size);
	int err;

	if (fmm_uses_svm(fmm) && kfd_has(KFD_SVM_SAVE_AREA) &&
	    !fmm_alloc_internal(fmm, gpu, FMM_POOL_SVM, size, area)) {
		/* First, since writing later would bring the pages back from VRAM. */
		write_headers(*area, layout, alarm);
		if (!keep_mapped(gpu, *area, size))
			return 0;
		fmm_free_internal(fmm, *area);
	}

	err = fmm_alloc_internal(fmm, gpu, FMM_POOL_PAGED, size, area);
	if (!err)
		write_headers(*area, layout, alarm);
	return err;
}
