// SPDX-License-Identifier: MIT
#include "fmm/layout.h"

#include "util/finding.h"
#include "util/log.h"

#define CANONICAL_END	  (1ULL << 47)
#define RESERVATION_END	  TIB /* as far as gfx8 reaches */
#define LEAST_RESERVATION (4 * GIB)

/* No CPU has these addresses, and the driver puts no aperture there. */
#define TOKEN_START (1ULL << 57)

/* The addresses that every GPU can share with the CPU. */
struct reach {
	uint64_t start, end, alignment;
};

void layout_init(struct layout *layout, struct aperture *private_vram)
{
	layout->coarse = &layout->reserved_coarse;
	layout->fine = &layout->reserved_fine;
	layout->private_vram = private_vram;
}

static uint64_t guard_size(const struct config *config)
{
	return config->guard_pages * page_size;
}

/* For the apertures that serve GPUs before gfx9. */
static void init_old_style(struct aperture *aperture, enum aperture_kind kind, struct reach reach,
			   const struct config *config)
{
	aperture_init(aperture, kind, reach.start, reach.end, guard_size(config));
	aperture->min_alignment = reach.alignment;
	aperture->aligns_ends = true;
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

static bool try_guessing_ground(struct aperture *shared, uint64_t top, uint64_t depth,
				uint64_t size)
{
	uint64_t start = align_down(top - depth, HUGE_PAGE);

	if (top <= 2 * depth || !is_free(start) || !is_free(start + size))
		return false;
	shared->heap.start = shared->first_guess = start;
	shared->heap.end = start + size;
	return true;
}

/*
 * The kernel hands out addresses downwards from @top, so it comes late to those far below. The
 * deeper try is for a host that has reserved terabytes there, as newer AddressSanitizers do.
 */
static void choose_guessing_ground(struct aperture *shared, uint64_t top)
{
	for (uint64_t size = 4 * TIB; size >= 4 * GIB; size /= 32)
		if (try_guessing_ground(shared, top, 2 * size, size) ||
		    try_guessing_ground(shared, top, 4 * size, size))
			return;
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

static int lay_out_shared(struct aperture *shared, const struct node_table *nodes,
			  const struct config *config)
{
	struct mapping probe = { .size = page_size };
	int err = sys_map(&probe, -1);

	if (err)
		return err;
	sys_unmap(probe.address, probe.size);

	/* Some CPUs have more address bits than any GPU. */
	aperture_init(shared, APERTURE_SHARED, page_size,
		      probe.address < CANONICAL_END ? CANONICAL_END : TOKEN_START,
		      guard_size(config));
	shared->max_alignment = max_shared_alignment(config, nodes);
	shared->heap.end = 0;
	choose_guessing_ground(shared, probe.address);
	return 0;
}

/* They get the top quarter of the guessing ground. */
static void lay_out_aliases(struct layout *layout)
{
	struct va_heap *ground = &layout->shared.heap;
	uint64_t end = ground->end;

	if (!end)
		return;
	ground->end -= (end - ground->start) / 4;
	aliases_init(&layout->aliases, ground->end, end, ground->margin);
	layout->aliases.aperture.max_alignment = layout->shared.max_alignment;
}

/* Tries all of @reach, then all but its low end, where a program that is no PIE has its heap. */
static int reserve_most(struct reach *reach)
{
	uint64_t size = reach->end - reach->start;
	int err = reserve_at(reach->start, size);

	for (uint64_t start = GIB; err == -EADDRINUSE && start < size / 2; start *= 2) {
		if (start <= reach->start || reach->end - start < LEAST_RESERVATION)
			continue;
		err = reserve_at(start, reach->end - start);
		if (!err)
			reach->start = start;
	}
	return err;
}

/* Tries the halves of @reach from the top down, then its quarters, and so on. */
static int reserve_part(struct reach *reach)
{
	uint64_t size = reach->end - reach->start;

	while ((size = align_up(size / 2, HUGE_PAGE)) >= LEAST_RESERVATION) {
		int err = -EADDRINUSE;

		for (uint64_t end = reach->end; err == -EADDRINUSE && end - reach->start >= size;
		     end -= size) {
			err = reserve_at(end - size, size);
			if (!err) {
				reach->start = end - size;
				reach->end = end;
				return 0;
			}
		}
	}
	return -ENOMEM;
}

static int lay_out_reserved(struct layout *layout, struct reach reach, const struct config *config)
{
	uint64_t split;

	reach.end = MIN(reach.end, RESERVATION_END);
	if (reach.end < reach.start + LEAST_RESERVATION ||
	    (reserve_most(&reach) && reserve_part(&reach))) {
		finding_report(FINDING_NO_ADDRESS_SPACE,
			       "ulimit -v unlimited; unset HSA_RESERVE_SVM",
			       "cannot reserve 4 GiB of addresses that every GPU reaches");
		return -ENOMEM;
	}

	/* Before gfx9 it is the address that makes memory coherent. */
	split = reach.start + align_up((reach.end - reach.start) / 4, 64 * KIB);
	init_old_style(&layout->reserved_fine, APERTURE_RESERVED,
		       (struct reach){ reach.start, split, reach.alignment }, config);
	init_old_style(&layout->reserved_coarse, APERTURE_RESERVED,
		       (struct reach){ split, reach.end, reach.alignment }, config);
	log_info("reserved %p to %p for GPU memory", (void *)reach.start, (void *)reach.end);
	return 0;
}

static int lay_out_gpu_memory(struct layout *layout, struct reach reach,
			      const struct config *config)
{
	if (config->reserve_svm || reach.end < layout->shared.end || reach.alignment > page_size)
		return lay_out_reserved(layout, reach, config);

	layout->shared.start = reach.start;
	layout->coarse = layout->fine = &layout->shared;
	lay_out_aliases(layout);
	return 0;
}

static void lay_out_private(struct layout *layout, const struct node *gpu,
			    const struct config *config)
{
	struct aperture *aperture = &layout->private_vram[gpu->slot];
	struct reach reach = { gpu->apertures.gpuvm_base, gpu->apertures.gpuvm_limit + 1,
			       gpu_alignment(gpu) };

	if (aperture->kind || !has_private_aperture(gpu))
		return;
	init_old_style(aperture, APERTURE_PRIVATE, reach, config);
	/* The driver gets offsets into this aperture, and takes 0 for no address. */
	aperture->heap.start += reach.alignment;
}

int layout_extend(struct layout *layout, const struct node_table *nodes,
		  const struct config *config)
{
	struct reach reach = common_reach(nodes);
	int err = layout->shared.kind ? 0 : lay_out_shared(&layout->shared, nodes, config);

	if (!err && reach.end && !layout->coarse->kind)
		err = lay_out_gpu_memory(layout, reach, config);
	if (err)
		return err;

	if (!layout->tokens.kind)
		aperture_init(&layout->tokens, APERTURE_TOKENS, TOKEN_START,
			      TOKEN_START + MAX_RANGE_SIZE, guard_size(config));
	for (uint32_t i = 0; i < nodes->gpu_count; i++)
		lay_out_private(layout, nodes->gpus[i], config);
	return 0;
}

void layout_drop_reservation(struct layout *layout, bool just_forked)
{
	struct aperture *fine = &layout->reserved_fine, *coarse = &layout->reserved_coarse;

	if (!fine->kind || layout->reservation_dropped)
		return;
	layout->reservation_dropped = true;

	if (just_forked) {
		sys_unmap(fine->start, coarse->end - fine->start);
	} else {
		aperture_unmap_unused(fine);
		aperture_unmap_unused(coarse);
	}
}
