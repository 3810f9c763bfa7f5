// SPDX-License-Identifier: MIT
/* What the rows on memory share. */
#pragma once

#include "bench/bench.h"

#define BUFFER_SIZE (16 * PAGE)
#define MANY	    50000
#define MOST	    500000

#define VRAM  ((HsaMemFlags){ .ui32 = { .NonPaged = 1, .CoarseGrain = 1 } })
#define PAGED ((HsaMemFlags){ .ui32 = { .HostAccess = 1 } })

#define RESERVED .variable = "HSA_RESERVE_SVM=1"
#define NO_SVM	 .variable = "HSA_USE_SVM=0"
#define ONE_GPU	 .machine = "gfx90a"

/* Where fill_vram() and register_pages() put what they make. */
extern char *addresses[MOST];

/* After list_gpus(), the nodes of all GPUs. */
extern uint32_t gpu_nodes[SIM_MAX_GPUS], gpu_count;
void list_gpus(void);

void *alloc_mapped(uint32_t node, uint64_t size, HsaMemFlags flags);
void unmap_and_free(void *address);
void cycle_vram(void);
void *map_pages(size_t size);

/* These make @count mapped pages of VRAM, or registered pages with others between them. */
void fill_vram(unsigned long count);
void register_pages(unsigned long count);

/* Reports the heap that @fill takes for each of @count objects. */
void weigh(void (*fill)(unsigned long count), unsigned long count);
