// SPDX-License-Identifier: MIT
/* Divides the address space into apertures, once for each process. */
#include "fmm/manager.h"
#include "util/finding.h"
#include "util/log.h"

#define CANONICAL_END	  (1ULL << 47)
#define RESERVATION_END	  TIB /* as far as gfx8 reaches */
#define LEAST_RESERVATION (4 * GIB)
#define ALIAS_SPACE	  (64 * GIB)
#define WRONG_GUESSES	  16 /* before the kernel is left to choose */

/* No CPU has these addresses, and the driver puts no aperture there. */
#define TOKEN_START (1ULL << 57)

/* The addresses that every GPU can share with the CPU. */
struct reach {
	uint64_t start, end, alignment;
};

static void init_aperture(struct fmm *fmm, struct aperture *aperture, enum aperture_kind kind,
			  struct reach reach)
{
	*aperture = (struct aperture){
		.kind = kind,
		.start = reach.start,
		.end = reach.end,
		.min_alignment = MAX(reach.alignment, page_size),
		.max_alignment = HUGE_PAGE,
		.guard_size = fmm->config->guard_pages * page_size,
		.heap = { .start = reach.start, .end = reach.end },
	};
	pthread_mutex_init(&aperture->lock, NULL);
}

static uint64_t gpu_alignment(const struct node *gpu)
{
	return MAX(gpu->traits.min_alignment, page_size);
}

static bool has_private_aperture(const struct node *gpu)
{
	return gpu->apertures.gpuvm_base >= CANONICAL_END;
}

/* Its end is 0 if no GPU shares any. */
static struct reach common_reach(const struct node_table *nodes)
{
	struct reach reach = { 0, UINT64_MAX, 0 };

	for (uint32_t i = 0; i < nodes->gpu_count; i++) {
		const struct node *gpu = nodes->gpus[i];

		if (has_private_aperture(gpu))
			continue;
		reach.start = MAX(reach.start, align_up(gpu->apertures.gpuvm_base, HUGE_PAGE));
		reach.end = MIN(reach.end, align_down(gpu->apertures.gpuvm_limit + 1, HUGE_PAGE));
		reach.alignment = MAX(reach.alignment, gpu_alignment(gpu));
	}
	if (!reach.alignment)
		reach.end = 0;
	return reach;
}

/* By hint, not by flag: sanitizers turn down a hint gracefully. */
static int reserve_at(uint64_t address, uint64_t size)
{
	struct mapping mapping = { .address = address, .size = size };
	int err = sys_map(&mapping, -1);

	if (err || mapping.address == address)
		return err;
	sys_unmap(mapping.address, size);
	return -EADDRINUSE;
}

static bool is_free(uint64_t address)
{
	return !reserve_at(address, page_size) && !sys_unmap(address, page_size);
}

/* The kernel hands out addresses downwards from @top, so it comes late to those far below. */
static void choose_guessing_ground(struct aperture *shared, uint64_t top)
{
	for (uint64_t size = 4 * TIB; size >= 4 * GIB; size /= 32) {
		uint64_t start = align_down(top - 2 * size, HUGE_PAGE);

		if (top > 4 * size && is_free(start) && is_free(start + size)) {
			shared->heap.start = start;
			shared->heap.end = start + size;
			shared->retreat = size / WRONG_GUESSES;
			return;
		}
	}
}

static uint64_t max_shared_alignment(const struct config *config, const struct node_table *nodes)
{
	bool all_prefer_1gib = nodes->gpu_count;

	if (config->max_align_order != CONFIG_UNSET)
		return page_size << config->max_align_order;

	for (uint32_t i = 0; i < nodes->gpu_count; i++)
		all_prefer_1gib &= nodes->gpus[i]->traits.prefers_1gib_alignment;
	return all_prefer_1gib ? GIB : HUGE_PAGE;
}

static int lay_out_shared(struct fmm *fmm, const struct node_table *nodes)
{
	struct mapping probe = { .size = page_size };
	int err = sys_map(&probe, -1);

	if (err)
		return err;
	sys_unmap(probe.address, probe.size);

	/* Some CPUs have more address bits than any GPU. */
	init_aperture(fmm, &fmm->shared, APERTURE_SHARED,
		      (struct reach){ page_size,
				      probe.address < CANONICAL_END ? CANONICAL_END : TOKEN_START,
				      0 });
	fmm->shared.max_alignment = max_shared_alignment(fmm->config, nodes);
	fmm->shared.heap.end = 0;
	choose_guessing_ground(&fmm->shared, probe.address);
	return 0;
}

/* Only a saving, so a process whose address space is rationed goes without. */
static void reserve_aliases(struct fmm *fmm)
{
	struct mapping space = { .size = ALIAS_SPACE };

	if (sys_address_space_is_limited() || sys_map(&space, -1))
		return;
	sys_advise(space.address, space.size, MADV_DONTFORK);
	init_aperture(fmm, &fmm->aliases, APERTURE_RESERVED,
		      (struct reach){ space.address, space.address + space.size, 0 });
	fmm->aliases.max_alignment = fmm->shared.max_alignment;
}

/* Tries the whole of @reach, then its halves from the top down, then its quarters, and so on. */
static int reserve_within(struct reach reach, struct mapping *reservation)
{
	for (uint64_t size = reach.end - reach.start; size >= LEAST_RESERVATION;
	     size = align_up(size / 2, HUGE_PAGE)) {
		int err = -EADDRINUSE;

		for (uint64_t end = reach.end; err == -EADDRINUSE && end - reach.start >= size;
		     end -= size) {
			err = reserve_at(end - size, size);
			if (!err) {
				*reservation =
					(struct mapping){ .address = end - size, .size = size };
				return 0;
			}
		}
	}
	return -ENOMEM;
}

static int lay_out_reserved(struct fmm *fmm, struct reach reach)
{
	struct reach low = { reach.start, MIN(reach.end, RESERVATION_END), 0 };
	uint64_t start, size, split;

	if (low.start >= low.end || reserve_within(low, &fmm->reservation)) {
		finding_report(FINDING_NO_ADDRESS_SPACE,
			       "ulimit -v unlimited; unset HSA_RESERVE_SVM",
			       "cannot reserve 4 GiB of addresses that every GPU reaches");
		return -ENOMEM;
	}

	/* Before gfx9 it is the address that makes memory coherent. */
	start = fmm->reservation.address;
	size = fmm->reservation.size;
	split = start + align_up(size / 4, 64 * KIB);
	init_aperture(fmm, &fmm->reserved_fine, APERTURE_RESERVED,
		      (struct reach){ start, split, reach.alignment });
	init_aperture(fmm, &fmm->reserved_coarse, APERTURE_RESERVED,
		      (struct reach){ split, start + size, reach.alignment });
	log_info("reserved %p to %p for GPU memory", (void *)start, (void *)(start + size));
	return 0;
}

static int lay_out_gpu_memory(struct fmm *fmm, struct reach reach)
{
	if (fmm->config->reserve_svm || reach.end < fmm->shared.end || reach.alignment > page_size)
		return lay_out_reserved(fmm, reach);

	fmm->shared.start = reach.start;
	fmm->coarse = fmm->fine = &fmm->shared;
	reserve_aliases(fmm);
	return 0;
}

static void lay_out_private(struct fmm *fmm, const struct node *gpu)
{
	struct aperture *aperture = &fmm->gpus[gpu->slot].private_vram;
	struct reach reach = { gpu->apertures.gpuvm_base, gpu->apertures.gpuvm_limit + 1,
			       gpu_alignment(gpu) };

	if (aperture->kind || !has_private_aperture(gpu))
		return;
	init_aperture(fmm, aperture, APERTURE_NO_CPU, reach);
	/* The driver gets offsets into this aperture, and takes 0 for no address. */
	aperture->heap.start += reach.alignment;
}

int layout_apertures(struct fmm *fmm, const struct node_table *nodes)
{
	struct reach reach = common_reach(nodes);
	int err = fmm->shared.kind ? 0 : lay_out_shared(fmm, nodes);

	if (!err && reach.end && !fmm->coarse->kind)
		err = lay_out_gpu_memory(fmm, reach);
	if (err)
		return err;

	if (!fmm->tokens.kind)
		init_aperture(fmm, &fmm->tokens, APERTURE_NO_CPU,
			      (struct reach){ TOKEN_START, TOKEN_START + MAX_RANGE_SIZE, 0 });
	for (uint32_t i = 0; i < nodes->gpu_count; i++)
		lay_out_private(fmm, nodes->gpus[i]);
	return 0;
}

struct aperture *vram_aperture(struct fmm *fmm, const struct node *gpu)
{
	struct aperture *private_vram = &fmm->gpus[gpu->slot].private_vram;

	return private_vram->kind ? private_vram : fmm->coarse;
}
