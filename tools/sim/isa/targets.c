// SPDX-License-Identifier: MIT
/* The GPUs whose shaders run, and the vector instructions that run them. */
#include "isa/targets.h"

#include "isa/core/host.h"
#include "isa/gfx11/gfx11.h"
#include "isa/gfx9/gfx9.h"

const struct target isa_targets[ISA_TARGETS] = {
	{ ISA_GFX900, 90000, &gfx9, .waves_per_unit = 40 },
	{ ISA_GFX90A, 90010, &gfx9, .waves_per_unit = 32, .packs_work_item_ids = true,
	  .flushes_float_atomics = true, .flushes_half_matrices = true,
	  .preloads_arguments = true },
	{ ISA_GFX942, 90402, &gfx9, .waves_per_unit = 32, .packs_work_item_ids = true,
	  .preloads_arguments = true, .sets_flat_scratch = true },
	{ ISA_GFX1100, 110000, &gfx11, .waves_per_unit = 32, .packs_work_item_ids = true },
	{ ISA_GFX1151, 110501, &gfx11, .waves_per_unit = 32, .packs_work_item_ids = true },
};

bool isa_target_find(uint32_t gfx_target_version, enum isa_target *target)
{
	for (*target = 0; *target < ISA_TARGETS; ++*target) {
		if (isa_targets[*target].gfx_version == gfx_target_version)
			return true;
	}
	return false;
}

enum isa_vectors isa_host_vectors;

static enum isa_vectors best_vectors(void)
{
#ifdef WITH_AVX2
	__builtin_cpu_init();
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
	    !__builtin_cpu_supports("bmi2"))
		return ISA_BASELINE;
	return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
			       __builtin_cpu_supports("avx512dq")
		       ? ISA_AVX512
		       : ISA_AVX2;
#else
	return ISA_BASELINE;
#endif
}

enum isa_vectors isa_use_vectors(enum isa_vectors widest)
{
	return isa_host_vectors = smaller(widest, best_vectors());
}
