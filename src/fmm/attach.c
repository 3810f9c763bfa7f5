// SPDX-License-Identifier: MIT
/* Creates the memory manager, and ties it to each GPU. */
#include <stdlib.h>
#include <string.h>

#include "fmm/state.h"
#include "util/finding.h"

struct fmm *fmm_create(uint32_t gpu_slots)
{
	size_t size = sizeof(struct fmm) + gpu_slots * sizeof(struct aperture);
	struct fmm *fmm = aligned_alloc(_Alignof(struct fmm), align_up(size, _Alignof(struct fmm)));

	if (!fmm)
		return NULL;
	memset(fmm, 0, size);
	if (index_init(&fmm->index)) {
		free(fmm);
		return NULL;
	}
	layout_init(&fmm->layout, fmm->private_vram);
	fmm->slot_count = gpu_slots;
	return fmm;
}

static int attach_gpu(struct fmm *fmm, const struct node *gpu)
{
	struct kfd_cache_policy policy = {
		.coherent = fmm->config->disable_cache,
		.alternate_coherent = true,
		.precise_mfma = fmm->config->high_precision && gpu->traits.has_precise_mfma,
		.alternate_base = fmm->layout.fine->start,
		.alternate_size = fmm->layout.fine->end - fmm->layout.fine->start,
	};
	int err =
		fmm->private_vram[gpu->slot].kind ? 0 : kfd_set_cache_policy(gpu->gpu_id, &policy);

	if (err)
		finding_report(FINDING_DRIVER_FAILED, "sudo dmesg | grep amdgpu  # shows the cause",
			       "the driver refuses the cache policy of node %u: %s", gpu->id,
			       strerror(-err));
	return err;
}

int fmm_attach(struct fmm *fmm, const struct node_table *nodes, const struct config *config)
{
	const struct roster *roster;
	int err;

	if (!fmm->config)
		fmm->config = config;

	err = layout_extend(&fmm->layout, nodes, fmm->config);
	for (uint32_t i = 0; !err && i < nodes->gpu_count; i++)
		err = attach_gpu(fmm, nodes->gpus[i]);
	if (err)
		return err;

	roster = roster_update(fmm->roster, nodes, fmm->slot_count);
	if (!roster)
		return -ENOMEM;

	/* Answers point to the roster's node ids. */
	spin_lock(&fmm->index.lock.spin);
	fmm->roster = roster;
	answers_forget_all(&fmm->index.answers);
	spin_unlock(&fmm->index.lock.spin);
	return 0;
}

void fmm_adopt_habits(struct fmm *fmm, struct fmm_habits habits)
{
	if (habits.always_executable)
		fmm->always_executable = true;
	if (habits.userptr_first)
		fmm->userptr_first = true;
	if (habits.registers_allocations)
		fmm->registers_allocations = true;
}

void fmm_forget_parent(struct fmm *fmm, bool just_forked)
{
	layout_drop_reservation(&fmm->layout, just_forked);
}

static bool span(uint64_t start, uint64_t end, uint64_t *base, uint64_t *size)
{
	if (!start || end <= start)
		return false;
	*base = start;
	*size = end - start;
	return true;
}

bool fmm_heap(struct fmm *fmm, const struct node *gpu, enum fmm_heap heap, uint64_t *base,
	      uint64_t *size)
{
	const struct aperture *private_vram = &fmm->private_vram[gpu->slot];
	uint64_t mmio = (uintptr_t)fmm->mmio_pages[gpu->slot];

	switch (heap) {
	case FMM_HEAP_LDS:
		return span(gpu->apertures.lds_base, gpu->apertures.lds_limit + 1, base, size);
	case FMM_HEAP_PRIVATE:
		return span(private_vram->start, private_vram->end, base, size);
	case FMM_HEAP_SCRATCH:
		return span(gpu->apertures.scratch_base, gpu->apertures.scratch_limit + 1, base,
			    size);
	case FMM_HEAP_SVM:
		return node_shares_addresses(fmm_nodes(fmm), gpu) &&
		       span(fmm->layout.fine->start, fmm->layout.coarse->end, base, size);
	default:
		return span(mmio, mmio + page_size, base, size);
	}
}
