// SPDX-License-Identifier: MIT
/* Which performance counters each family of GPUs has. */
#pragma once

#include "topology/node_table.h"
#include "util/util.h"

/* A counter's BlockIndex, so part of the ABI. */
enum counter_block {
	BLOCK_CB,
	BLOCK_CPC,
	BLOCK_CPF,
	BLOCK_CPG,
	BLOCK_DB,
	BLOCK_GDS,
	BLOCK_GRBM,
	BLOCK_GRBMSE,
	BLOCK_IA,
	BLOCK_MC,
	BLOCK_PASC,
	BLOCK_PASU,
	BLOCK_SPI,
	BLOCK_SRBM,
	BLOCK_SQ,
	BLOCK_SX,
	BLOCK_TA,
	BLOCK_TCA,
	BLOCK_TCC,
	BLOCK_TCP,
	BLOCK_TCS,
	BLOCK_TD,
	BLOCK_VGT,
	BLOCK_WD,
	BLOCK_IOMMU, /* the only one that the kernel can read */
	BLOCK_COUNT
};

#define MAX_COUNTER_ID 1023

struct block_counters {
	uint32_t slots; /* how many can count at once; 0 if there is no such block */
	uint64_t ids[(MAX_COUNTER_ID + 1) / 64]; /* a bit for each */
};

static inline void block_counters_add(struct block_counters *counters, unsigned int first,
				      unsigned int last)
{
	for (; first <= last; first = (first | 63) + 1) {
		unsigned int span = MIN(last, first | 63) - first;

		counters->ids[first / 64] |= UINT64_MAX >> (63 - span) << first % 64;
	}
}

bool counter_tables_cover(const struct node *gpu);

/* Adds to @blocks the GPU's own, which are those before BLOCK_IOMMU. */
void counter_tables_read(const struct node *gpu, struct block_counters blocks[BLOCK_COUNT]);

const HSA_UUID *counter_block_uuid(enum counter_block block);
