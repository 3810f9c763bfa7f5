// SPDX-License-Identifier: MIT
#include "topology/traits.h"

#include "topology/gfx.h"
#include "util/util.h"

#define REGISTERS(vgpr_kib, sgpr_kib, other_kib)                      \
	.vgpr_size = (vgpr_kib) * KIB, .sgpr_size = (sgpr_kib) * KIB, \
	.other_registers_size = (other_kib) * KIB

#define GCN_WAVES     .waves_per_cu = 40, .max_waves_per_engine = 512, .stack_size_per_wave = 8
#define WAVES(per_cu) .waves_per_cu = (per_cu), .stack_size_per_wave = 12
#define EOP	      .eop_size = (4 * KIB)

#define BEFORE_GFX9 \
	REGISTERS(256, 16, 4), .has_narrow_doorbells = true, .shares_only_beside_dgpu = true
#define GFX9(vgpr_kib) REGISTERS(vgpr_kib, 16, 4), GCN_WAVES, EOP, .counter_family = COUNTERS_GFX9
#define RDNA(vgpr_kib) REGISTERS(vgpr_kib, 16, 4), WAVES(32), EOP

/* A row holds from its version up to the next row's. The sizes are those of kfd_queue.c. */
static const struct {
	uint32_t first;
	struct gpu_traits traits;
} rows[] = {
	{ GFX(7, 0, 0), /* Kaveri */
	  { BEFORE_GFX9, .has_unlisted_vram = true, .has_settable_cache_policy = true,
	    .counter_family = COUNTERS_KAVERI } },
	{ GFX(7, 0, 1), { BEFORE_GFX9, .counter_family = COUNTERS_HAWAII } },
	{ GFX(8, 0, 1),
	  { BEFORE_GFX9, GCN_WAVES, EOP, .min_alignment = 32 * KIB,
	    .counter_family = COUNTERS_CARRIZO } },
	{ GFX(8, 0, 2), /* Tonga */
	  { BEFORE_GFX9, GCN_WAVES, .eop_size = 32 * KIB, .min_alignment = 32 * KIB,
	    .cannot_reach_doorbells = true } },
	{ GFX(8, 0, 3), { BEFORE_GFX9, GCN_WAVES, EOP, .counter_family = COUNTERS_POLARIS } },
	{ GFX(9, 0, 0), { GFX9(256) } },
	{ GFX(9, 0, 8), { GFX9(512) } },
	{ GFX(9, 0, 9), { GFX9(256) } },
	{ GFX(9, 0, 10), { GFX9(512) } },
	{ GFX(9, 0, 12), { GFX9(256) } },
	{ GFX(9, 4, 0), { GFX9(512), .aql_needs_no_eop = true } },
	{ GFX(9, 5, 0),
	  { GFX9(512), .saves_actual_lds = true, .prefers_1gib_alignment = true,
	    .has_precise_mfma = true } },
	{ GFX(10, 1, 0),
	  { RDNA(256), .max_stack_size = 28 * KIB, .counter_family = COUNTERS_GFX10 } },
	{ GFX(11, 0, 0), { RDNA(384) } },
	{ GFX(11, 0, 2), { RDNA(256) } },
	{ GFX(11, 5, 1), { RDNA(384), .underrated_vgpr_size = 256 * KIB } },
	{ GFX(11, 5, 2), { RDNA(256) } },
	{ GFX(12, 0, 0), { RDNA(384) } },
	{ GFX(12, 5, 0), { REGISTERS(512, 32, 32), WAVES(64), EOP, .saves_actual_lds = true } },
	/* Linux 7.2 knows neither of these. The first has 128 KiB of matrix registers. */
	{ GFX(12, 6, 0),
	  { REGISTERS(384, 16, 4 + 128), WAVES(32), EOP, .saves_actual_lds = true } },
	{ GFX(13, 0, 0), { REGISTERS(256, 16, 16), WAVES(32), EOP, .saves_actual_lds = true } },
};

const struct gpu_traits *traits_of(uint32_t gfx)
{
	size_t i = ARRAY_SIZE(rows) - 1;

	while (i && rows[i].first > gfx)
		i--;
	return &rows[i].traits;
}
