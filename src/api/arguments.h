// SPDX-License-Identifier: MIT
/* The checks of arguments that need no state, and so hold in a guest as well. */
#pragma once

#include "hsakmt/hsakmttypes.h"
#include "util/util.h"

/* Lists may repeat nodes, but no machine has this many. */
#define MAX_LISTED_NODES 1024

/* Room beyond a node's heaps is zeroed, so a count above this is taken for a mistake. */
#define MAX_HEAP_ROOM 1024

/* More than the driver can allocate waiters for. */
#define MAX_WAITED_EVENTS (1U << 17)

/* No array and no count make an empty list. */
static inline bool is_node_list(uint64_t count, const uint32_t *node_ids)
{
	return !count == !node_ids && count <= MAX_LISTED_NODES;
}

static inline bool is_valid_allocation(uint64_t address, uint64_t size, uint64_t alignment,
				       HsaMemFlags flags)
{
	static const uint64_t page_sizes[] = { 4 * KIB, 64 * KIB, 2 * MIB, GIB };
	uint64_t page = page_sizes[flags.ui32.PageSize];

	if (alignment && (alignment < page || !is_power_of_two(alignment)))
		return false;
	if (flags.ui32.ExtendedCoherent && (flags.ui32.CoarseGrain || flags.ui32.Uncached))
		return false;
	if (flags.ui32.OnlyAddress && flags.ui32.NoAddress)
		return false;
	return size && is_aligned(size, page) && (address || !flags.ui32.FixedAddress);
}

static inline bool range_wraps(const void *address, uint64_t size)
{
	return size > UINT64_MAX - (uintptr_t)address;
}

static inline bool is_user_range(const void *address, uint64_t size)
{
	return address && size && !range_wraps(address, size);
}

static inline HSAKMT_STATUS check_registration_flags(HsaMemFlags flags)
{
	if (flags.ui32.ExtendedCoherent && flags.ui32.CoarseGrain)
		return HSAKMT_STATUS_INVALID_PARAMETER;
	return flags.ui32.HostAccess && !flags.ui32.NonPaged ? HSAKMT_STATUS_SUCCESS
							     : HSAKMT_STATUS_NOT_SUPPORTED;
}

static inline bool is_valid_event(const HsaEventDescriptor *descriptor)
{
	return descriptor && (uint32_t)descriptor->EventType < HSA_EVENTTYPE_MAXID;
}

static inline HSAKMT_STATUS check_wait(HsaEvent *const handles[], uint32_t count)
{
	if (!handles)
		return HSAKMT_STATUS_INVALID_HANDLE;
	return count > MAX_WAITED_EVENTS ? HSAKMT_STATUS_INVALID_PARAMETER : HSAKMT_STATUS_SUCCESS;
}

/* Callers may pass the priority in 32 bits, though its type has 64. */
static inline bool is_valid_ring(HSA_QUEUE_PRIORITY priority, uint64_t size)
{
	return (int32_t)priority >= HSA_QUEUE_PRIORITY_MINIMUM &&
	       (int32_t)priority <= HSA_QUEUE_PRIORITY_MAXIMUM && size <= UINT32_MAX;
}

static inline bool is_valid_tile_config(const HsaGpuTileConfig *config)
{
	return config && (!config->NumTileConfigs || config->TileConfig) &&
	       (!config->NumMacroTileConfigs || config->MacroTileConfig);
}
