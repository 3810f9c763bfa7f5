// SPDX-License-Identifier: MIT
/* What the memory suites ask of the library and of the simulated driver. */
#pragma once

#include "support/harness.h"

#define VRAM	    FLAGS(.NonPaged = 1)
#define PUBLIC_VRAM FLAGS(.NonPaged = 1, .HostAccess = 1)
#define PINNED	    FLAGS(.NonPaged = 1, .HostAccess = 1) /* on a CPU node */
#define PAGED	    FLAGS(.HostAccess = 1)

#define DRIVER_FLAG(name) KFD_IOC_ALLOC_MEM_FLAGS_##name

/* These fail the test if there is none. */
HsaPointerInfo pointer_info(const void *address);
struct sim_buffer driver_buffer(const void *gpu_address);

bool is_known(const void *address);

/* Bit N stands for GPU number N. Checks that the library and the driver agree. */
unsigned int mapped_gpus(const void *address);
HSAKMT_STATUS map_to_gpus(void *address, uint64_t size, unsigned int gpus);

/* Registers it, maps it on all GPUs, and returns its address there. */
char *map_registered(void *address, uint64_t size);

/* Whether the first GPU can read there. */
bool gpu_reaches(const void *gpu_address);

/* The permissions that /proc/self/maps shows at @address, such as "rw-p", or "" for a hole. */
const char *cpu_access(const void *address);

/* Whether a forked child has a mapping at @address. */
bool is_inherited(const void *address);

/* How many system calls it takes to allocate and free a buffer of VRAM. */
size_t calls_for_a_buffer(void);

/* The first GPU's heap of this type. Its size is 0 if there is none. */
HsaMemoryProperties gpu_heap(HSA_HEAPTYPE type);
