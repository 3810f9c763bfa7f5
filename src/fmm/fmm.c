// SPDX-License-Identifier: MIT
/* Creates the memory manager, and ties it to each GPU. */
#include <stdlib.h>
#include <string.h>

#include "fmm/manager.h"
#include "util/finding.h"

struct fmm *fmm_create(uint32_t gpu_slots)
{
	size_t size = sizeof(struct fmm) + gpu_slots * sizeof(struct fmm_gpu);
	struct fmm *fmm = aligned_alloc(_Alignof(struct fmm), align_up(size, _Alignof(struct fmm)));

	if (!fmm)
		return NULL;
	memset(fmm, 0, size);
	brlock_init(&fmm->index.lock);
	fmm->gpu_slots = gpu_slots;
	fmm->coarse = &fmm->reserved_coarse;
	fmm->fine = &fmm->reserved_fine;
	return fmm;
}

static int attach_gpu(struct fmm *fmm, const struct node *gpu)
{
	struct fmm_gpu *state = &fmm->gpus[gpu->slot];
	struct kfd_cache_policy policy = {
		.coherent = fmm->config->disable_cache,
		.alternate_coherent = true,
		.precise_mfma = fmm->config->high_precision && gpu->traits.has_precise_mfma,
		.alternate_base = fmm->fine->start,
		.alternate_size = fmm->fine->end - fmm->fine->start,
	};
	int err = state->vm_acquired ? 0 : kfd_acquire_vm(gpu->gpu_id, gpu->drm.fd);

	state->vm_acquired = !err;
	if (!err && !state->private_vram.kind)
		err = kfd_set_cache_policy(gpu->gpu_id, &policy);
	if (err)
		finding_report(FINDING_DRIVER_FAILED, "sudo dmesg | grep amdgpu  # shows the cause",
			       "the driver gives node %u no address space: %s", gpu->id,
			       strerror(-err));
	return err;
}

int fmm_attach(struct fmm *fmm, const struct node_table *nodes, const struct config *config)
{
	int err;

	if (!fmm->config)
		fmm->config = config;

	err = layout_apertures(fmm, nodes);
	for (uint32_t i = 0; !err && i < nodes->gpu_count; i++)
		err = attach_gpu(fmm, nodes->gpus[i]);
	if (!err)
		fmm->nodes = nodes;
	return err;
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

void fmm_forget_parent(struct fmm *fmm)
{
	if (fmm->reservation.size)
		sys_unmap(fmm->reservation.address, fmm->reservation.size);
	fmm->reservation.size = 0;
}

bool fmm_uses_svm(struct fmm *fmm)
{
	const struct node_table *nodes = fmm->nodes;

	return fmm->config->use_svm && nodes->gpu_count && nodes->has_svm && kfd_has(KFD_SVM);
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
	const struct fmm_gpu *state = &fmm->gpus[gpu->slot];

	switch (heap) {
	case FMM_HEAP_LDS:
		return span(gpu->apertures.lds_base, gpu->apertures.lds_limit + 1, base, size);
	case FMM_HEAP_PRIVATE:
		return span(state->private_vram.start, state->private_vram.end, base, size);
	case FMM_HEAP_SCRATCH:
		return span(gpu->apertures.scratch_base, gpu->apertures.scratch_limit + 1, base,
			    size);
	case FMM_HEAP_SVM:
		return node_shares_addresses(fmm->nodes, gpu) &&
		       span(fmm->fine->start, fmm->coarse->end, base, size);
	default:
		return span((uintptr_t)state->mmio, (uintptr_t)state->mmio + page_size, base, size);
	}
}
