// SPDX-License-Identifier: MIT
#include "counters/tables.h"

#include "util/util.h"

/* Short names, for the table. */
enum {
	KAVERI = COUNTERS_KAVERI,
	HAWAII = COUNTERS_HAWAII,
	CARRIZO = COUNTERS_CARRIZO,
	FIJI = COUNTERS_FIJI,
	POLARIS = COUNTERS_POLARIS,
	GFX9 = COUNTERS_GFX9,
	GFX10 = COUNTERS_GFX10,
	GFX8 = CARRIZO | FIJI | POLARIS,
};

/* In these families the block has the counters from @first to @last, and perhaps other runs. */
static const struct run {
	uint8_t block;
	uint8_t families;
	uint8_t slots;
	uint16_t first;
	uint16_t last;
} runs[] = {
	{ BLOCK_CB, HAWAII, 7, 0, 225 },
	{ BLOCK_CB, GFX8, 7, 0, 395 },
	{ BLOCK_CB, GFX9, 7, 0, 437 },
	{ BLOCK_CB, GFX10, 7, 0, 460 },
	{ BLOCK_CPF, HAWAII, 5, 0, 16 },
	{ BLOCK_CPF, GFX8, 5, 0, 19 },
	{ BLOCK_CPF, GFX9, 5, 0, 31 },
	{ BLOCK_CPF, GFX10, 6, 0, 39 },
	{ BLOCK_CPG, HAWAII, 5, 0, 45 },
	{ BLOCK_CPG, GFX8, 5, 0, 48 },
	{ BLOCK_CPG, GFX9, 5, 0, 58 },
	{ BLOCK_CPG, GFX10, 6, 0, 81 },
	{ BLOCK_DB, HAWAII | GFX8, 12, 0, 256 },
	{ BLOCK_DB, GFX9, 12, 0, 327 },
	{ BLOCK_DB, GFX10, 12, 0, 369 },
	{ BLOCK_GDS, HAWAII | GFX8 | GFX9, 4, 0, 120 },
	{ BLOCK_GDS, GFX10, 10, 0, 122 },
	{ BLOCK_GRBM, HAWAII | GFX8, 2, 0, 33 },
	{ BLOCK_GRBM, GFX9, 2, 0, 37 },
	{ BLOCK_GRBM, GFX10, 2, 0, 46 },
	{ BLOCK_GRBMSE, HAWAII | GFX8, 1, 0, 14 },
	{ BLOCK_GRBMSE, GFX9, 1, 0, 15 },
	{ BLOCK_GRBMSE, GFX10, 1, 0, 18 },
	{ BLOCK_IA, HAWAII, 7, 0, 17 },
	{ BLOCK_IA, GFX8, 7, 0, 23 },
	{ BLOCK_IA, GFX9, 7, 0, 31 },
	{ BLOCK_PASC, HAWAII, 11, 0, 394 },
	{ BLOCK_PASC, GFX8, 11, 0, 396 },
	{ BLOCK_PASC, GFX9, 11, 0, 490 },
	{ BLOCK_PASC, GFX10, 11, 0, 551 },
	{ BLOCK_PASU, HAWAII | GFX8, 10, 0, 152 },
	{ BLOCK_PASU, GFX9, 10, 0, 291 },
	{ BLOCK_PASU, GFX10, 16, 0, 265 },
	{ BLOCK_SPI, HAWAII, 4, 0, 185 },
	{ BLOCK_SPI, GFX8, 4, 0, 196 },
	{ BLOCK_SPI, GFX9, 18, 0, 195 },
	{ BLOCK_SPI, GFX10, 18, 0, 328 },
	{ BLOCK_SRBM, HAWAII, 2, 0, 18 },
	{ BLOCK_SRBM, GFX8, 2, 0, 27 },
	{ BLOCK_SQ, KAVERI | HAWAII, 8, 0, 162 },
	{ BLOCK_SQ, KAVERI | HAWAII, 8, 168, 250 },
	{ BLOCK_SQ, GFX8, 8, 1, 165 },
	{ BLOCK_SQ, CARRIZO | FIJI, 8, 167, 291 },
	{ BLOCK_SQ, CARRIZO | FIJI, 8, 298, 298 },
	{ BLOCK_SQ, POLARIS, 8, 168, 274 },
	{ BLOCK_SQ, POLARIS, 8, 276, 295 },
	{ BLOCK_SQ, GFX9, 16, 1, 183 },
	{ BLOCK_SQ, GFX9, 16, 255, 372 },
	{ BLOCK_SQ, GFX10, 16, 0, 511 },
	{ BLOCK_SX, HAWAII | GFX8, 4, 0, 33 },
	{ BLOCK_SX, GFX9, 4, 0, 207 },
	{ BLOCK_SX, GFX10, 4, 0, 224 },
	{ BLOCK_TA, HAWAII, 6, 0, 110 },
	{ BLOCK_TA, GFX8 | GFX9, 6, 0, 118 },
	{ BLOCK_TA, GFX10, 5, 0, 225 },
	{ BLOCK_TCA, HAWAII, 10, 0, 38 },
	{ BLOCK_TCA, GFX8 | GFX9, 10, 1, 34 },
	{ BLOCK_TCC, HAWAII, 10, 0, 44 },
	{ BLOCK_TCC, HAWAII, 10, 64, 159 },
	{ BLOCK_TCC, GFX8 | GFX9, 10, 0, 107 },
	{ BLOCK_TCC, CARRIZO, 10, 128, 191 },
	{ BLOCK_TCC, FIJI | POLARIS | GFX9, 10, 128, 255 },
	{ BLOCK_TCP, HAWAII, 10, 0, 153 },
	{ BLOCK_TCP, GFX8, 10, 0, 182 },
	{ BLOCK_TCP, GFX9, 10, 0, 84 },
	{ BLOCK_TCP, GFX10, 10, 0, 76 },
	{ BLOCK_TCS, HAWAII, 7, 0, 20 },
	{ BLOCK_TCS, HAWAII, 7, 64, 127 },
	{ BLOCK_TD, HAWAII | GFX8, 6, 0, 54 },
	{ BLOCK_TD, GFX9, 6, 0, 56 },
	{ BLOCK_TD, GFX10, 5, 0, 60 },
	{ BLOCK_VGT, HAWAII, 10, 0, 139 },
	{ BLOCK_VGT, CARRIZO | FIJI, 10, 0, 145 },
	{ BLOCK_VGT, POLARIS, 10, 0, 146 },
	{ BLOCK_VGT, GFX9, 10, 0, 147 },
	{ BLOCK_WD, HAWAII, 4, 0, 9 },
	{ BLOCK_WD, GFX8, 4, 0, 36 },
	{ BLOCK_WD, GFX9, 4, 0, 57 },
};

/* Fiji shares its gfx version with Polaris and Vega M. */
static bool is_fiji(const struct node *gpu)
{
	return gpu->props.DeviceId == 0x7300 || gpu->props.DeviceId == 0x730f;
}

/* 0 for a GPU whose counters are not known. */
static unsigned int family_of(const struct node *gpu)
{
	return is_fiji(gpu) ? FIJI : gpu->traits.counter_family;
}

bool counter_tables_cover(const struct node *gpu)
{
	return family_of(gpu);
}

void counter_tables_read(const struct node *gpu, struct block_counters blocks[BLOCK_COUNT])
{
	unsigned int family = family_of(gpu);

	for (const struct run *run = runs; run < runs + ARRAY_SIZE(runs); run++) {
		if (!(run->families & family))
			continue;
		blocks[run->block].slots = run->slots;
		block_counters_add(&blocks[run->block], run->first, run->last);
	}
}

/* Only the headers of ROCm 5 name it. */
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_IOMMU, 0x80969879, 0xb0f6, 0x4be6, 0x97, 0xf6, 0x6a, 0x63,
		0x00, 0xf5, 0x10, 0x1d);

#define UUID(name) [BLOCK_##name] = &HSA_PROFILEBLOCK_AMD_##name /* NOLINT(*-macro-parentheses) */

const HSA_UUID *counter_block_uuid(enum counter_block block)
{
	static const HSA_UUID *const uuids[BLOCK_COUNT] = {
		UUID(CB),     UUID(CPF), UUID(CPG), UUID(DB),	UUID(GDS),  UUID(GRBM),
		UUID(GRBMSE), UUID(IA),	 UUID(MC),  UUID(PASC), UUID(PASU), UUID(SPI),
		UUID(SRBM),   UUID(SQ),	 UUID(SX),  UUID(TA),	UUID(TCA),  UUID(TCC),
		UUID(TCP),    UUID(TCS), UUID(TD),  UUID(VGT),	UUID(WD),   UUID(IOMMU),
	};

	return uuids[block];
}
