// SPDX-License-Identifier: MIT
#include "counters/counters.h"

#include <stdlib.h>

#include "counters/iommu.h"
#include "counters/tables.h"
#include "util/util.h"

/* The structures end in arrays that are declared with one element, but have any number. */

static HsaCounterBlockProperties *first_block(const HsaCounterProperties *properties)
{
	return (void *)((const char *)properties + offsetof(HsaCounterProperties, Blocks));
}

static HsaCounter *first_counter(const HsaCounterBlockProperties *block)
{
	return (void *)((const char *)block + offsetof(HsaCounterBlockProperties, Counters));
}

static HsaCounterBlockProperties *next_block(const HsaCounterBlockProperties *block)
{
	return (void *)(first_counter(block) + block->NumCounters);
}

static uint32_t count_ids(const struct block_counters *source)
{
	uint32_t count = 0;

	for (size_t word = 0; source->slots && word < ARRAY_SIZE(source->ids); word++)
		count += __builtin_popcountll(source->ids[word]);
	return count;
}

static void fill_block(HsaCounterBlockProperties *block, enum counter_block index,
		       const struct block_counters *source)
{
	HSA_PROFILE_TYPE type = index == BLOCK_IOMMU ? HSA_PROFILE_TYPE_PRIVILEGED_IMMEDIATE
						     : HSA_PROFILE_TYPE_NONPRIV_IMMEDIATE;
	HsaCounter *next = first_counter(block);

	block->BlockId = *counter_block_uuid(index);
	block->NumCounters = count_ids(source);
	block->NumConcurrent = source->slots;
	for (size_t word = 0; word < ARRAY_SIZE(source->ids); word++) {
		for (uint64_t bits = source->ids[word]; bits; bits &= bits - 1) {
			*next++ = (HsaCounter){
				.Type = type,
				.CounterId = 64 * word + __builtin_ctzll(bits),
				.CounterSizeInBits = 64,
				.CounterMask = UINT64_MAX,
				.Flags.ui32.Global = 1,
				.BlockIndex = index,
			};
		}
	}
}

static HsaCounterProperties *lay_out(const struct block_counters sources[BLOCK_COUNT])
{
	size_t size = sizeof(HsaCounterProperties);
	HsaCounterProperties *properties;
	HsaCounterBlockProperties *block;

	for (int i = 0; i < BLOCK_COUNT; i++)
		size += offsetof(HsaCounterBlockProperties, Counters) +
			count_ids(&sources[i]) * sizeof(HsaCounter);
	properties = malloc(size);
	if (!properties)
		return NULL;

	*properties = (HsaCounterProperties){ 0 };
	block = first_block(properties);
	for (int i = 0; i < BLOCK_COUNT; i++) {
		if (!count_ids(&sources[i]))
			continue;
		fill_block(block, i, &sources[i]);
		properties->NumBlocks++;
		properties->NumConcurrent += block->NumConcurrent;
		block = next_block(block);
	}
	return properties;
}

static int create_properties(const struct node *gpu, HsaCounterProperties **properties)
{
	struct block_counters *sources = calloc(BLOCK_COUNT, sizeof(*sources));
	int err;

	if (!sources)
		return -ENOMEM;
	counter_tables_read(gpu, sources);
	err = iommu_read_counters(&sources[BLOCK_IOMMU]);
	if (!err) {
		*properties = lay_out(sources);
		err = *properties ? 0 : -ENOMEM;
	}
	free(sources);
	return err;
}

int counters_describe(struct counters *counters, const struct node *gpu,
		      HsaCounterProperties **properties)
{
	int err;

	*properties = counters->properties[gpu->slot];
	if (*properties)
		return 0;
	if (!counter_tables_cover(gpu))
		return -EOPNOTSUPP;
	err = create_properties(gpu, properties);
	if (!err)
		counters->properties[gpu->slot] = *properties;
	return err;
}

uint32_t counters_block_slots(const HsaCounterProperties *properties, uint32_t block_index)
{
	const HsaCounterBlockProperties *block = first_block(properties);

	for (uint32_t i = 0; i < properties->NumBlocks; i++, block = next_block(block))
		if (first_counter(block)->BlockIndex == block_index)
			return block->NumConcurrent;
	return 0;
}
