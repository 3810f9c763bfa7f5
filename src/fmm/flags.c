// SPDX-License-Identifier: MIT
#include "fmm/flags.h"

#include "hsakmt/linux/kfd_ioctl.h"

#define FLAG_IF(condition, name) ((condition) ? KFD_IOC_ALLOC_MEM_FLAGS_##name : 0)

uint32_t flags_to_driver(HsaMemFlags flags, bool vram, bool disable_cache)
{
	return FLAG_IF(!flags.ui32.ReadOnly, WRITABLE) |
	       FLAG_IF(flags.ui32.ExecuteAccess, EXECUTABLE) |
	       FLAG_IF(flags.ui32.AQLQueueMemory, AQL_QUEUE_MEM) |
	       FLAG_IF(!flags.ui32.CoarseGrain || disable_cache, COHERENT) |
	       FLAG_IF(flags.ui32.Uncached || flags.ui32.AQLQueueMemory || disable_cache,
		       UNCACHED) |
	       FLAG_IF(flags.ui32.ExtendedCoherent, EXT_COHERENT) | FLAG_IF(vram, VRAM) |
	       FLAG_IF(vram && flags.ui32.HostAccess, PUBLIC) |
	       FLAG_IF(vram && flags.ui32.Contiguous, CONTIGUOUS_BEST_EFFORT);
}

uint32_t flags_for_registration(HsaMemFlags flags)
{
	return KFD_IOC_ALLOC_MEM_FLAGS_USERPTR | KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE |
	       KFD_IOC_ALLOC_MEM_FLAGS_EXECUTABLE | FLAG_IF(!flags.ui32.CoarseGrain, COHERENT) |
	       FLAG_IF(flags.ui32.ExtendedCoherent, EXT_COHERENT);
}

HsaMemFlags flags_from_driver(uint32_t flags)
{
	HsaMemFlags converted = { .Value = 0 };

	converted.ui32.ReadOnly = !(flags & KFD_IOC_ALLOC_MEM_FLAGS_WRITABLE);
	converted.ui32.CoarseGrain = !(flags & KFD_IOC_ALLOC_MEM_FLAGS_COHERENT);
	converted.ui32.ExtendedCoherent = !!(flags & KFD_IOC_ALLOC_MEM_FLAGS_EXT_COHERENT);
	converted.ui32.HostAccess = !!(flags & KFD_IOC_ALLOC_MEM_FLAGS_PUBLIC);
	return converted;
}
