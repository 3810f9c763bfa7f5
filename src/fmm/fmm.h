// SPDX-License-Identifier: MIT
/* The memory manager: every address that a GPU can see. Functions return 0 or -errno. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

#include "fmm/gpu_set.h"
#include "hsakmt/hsakmttypes.h"
#include "topology/node_table.h"
#include "util/config.h"

#define ERR_UNKNOWN_ADDRESS ENOENT   /* nothing of the right kind is there */
#define ERR_NOT_MAPPABLE    ENXIO    /* an address without memory, or memory without an address */
#define ERR_OWN_MEMORY	    EEXIST   /* the library allocated it, so it needs no registering */
#define ERR_OTHER_GPUS	    EALREADY /* it is registered to other GPUs than those asked for */

struct fmm;

/* Lifetime. The caller holds the lifecycle mutex. */

struct fmm *fmm_create(uint32_t gpu_slots);

/* Lays out the apertures that are missing, and gives each GPU its cache policy. */
int fmm_attach(struct fmm *fmm, const struct node_table *nodes, const struct config *config);

/* Gives each GPU its page, which then lasts. A GPU whose page cannot be mapped goes without. */
void fmm_map_mmio(struct fmm *fmm);

/* What clients of older thunks rely on. */
struct fmm_habits {
	bool always_executable;	    /* whatever an allocation's flags say */
	bool userptr_first;	    /* registrations become SVM ranges only if that fails */
	bool registers_allocations; /* the library's own memory may be registered too */
};

/* A process may hold several clients, so a habit once adopted stays. This needs no mutex. */
void fmm_adopt_habits(struct fmm *fmm, struct fmm_habits habits);

/*
 * In a forked child: gives up the parent's reserved addresses. A fork handler may call it, and says
 * that the child has only @just_forked, and so has mapped nothing among them.
 */
void fmm_forget_parent(struct fmm *fmm, bool just_forked);

enum fmm_heap {
	FMM_HEAP_LDS,
	FMM_HEAP_PRIVATE, /* VRAM that has no CPU addresses */
	FMM_HEAP_SCRATCH,
	FMM_HEAP_SVM,
	FMM_HEAP_MMIO,
};

/* False if @gpu has no such heap. */
bool fmm_heap(struct fmm *fmm, const struct node *gpu, enum fmm_heap heap, uint64_t *base,
	      uint64_t *size);

/* Allocation */

struct fmm_request {
	const struct node *node;
	uint64_t address; /* 0 for any */
	uint64_t size;
	uint64_t alignment; /* 0 for the default */
	HsaMemFlags flags;
};

/* Whether @request gets VRAM rather than host memory. */
bool fmm_is_vram(struct fmm *fmm, const struct fmm_request *request);
int fmm_alloc(struct fmm *fmm, const struct fmm_request *request, void **address);
int fmm_alloc_scratch(struct fmm *fmm, const struct fmm_request *request, void **address);

/* A buffer that the driver will not free stays as it was. */
int fmm_free(struct fmm *fmm, const void *address);

/* Registration and mapping. An empty set of GPUs stands for the default ones. */

/* Whether unknown addresses are left to the driver's SVM ranges. */
bool fmm_uses_svm(struct fmm *fmm);

/* Call it before making an SVM range of the caller's memory. */
void fmm_note_svm_range(struct fmm *fmm);

int fmm_register(struct fmm *fmm, const void *address, uint64_t size, HsaMemFlags flags,
		 gpu_set gpus);

int fmm_deregister(struct fmm *fmm, const void *address);

/* Sets @gpu_address only if it may differ from @address. */
int fmm_map(struct fmm *fmm, const void *address, uint64_t size, gpu_set gpus,
	    uint64_t *gpu_address);
int fmm_unmap(struct fmm *fmm, const void *address);

/* Queries. These never wait for a system call. */

int fmm_query(struct fmm *fmm, const void *address, HsaPointerInfo *info);

/* The buffers at or below, and above, a GPU address. Type is HSA_POINTER_UNKNOWN for none. */
void fmm_neighbours(struct fmm *fmm, uint64_t gpu_address, HsaPointerInfo *below,
		    HsaPointerInfo *above);

/* Buffers */

int fmm_set_user_data(struct fmm *fmm, const void *address, void *data);

/* Gives the handle of the one buffer that holds all of the range, and the range's offset in it. */
int fmm_locate(struct fmm *fmm, const void *address, uint64_t size, uint64_t *handle,
	       uint64_t *offset);

/* Swaps the page at @address between the buffer's own and a private one, for AddressSanitizer. */
int fmm_swap_page(struct fmm *fmm, const void *address, bool to_private);

/* Sharing. The range must lie within one buffer. */

int fmm_export_dmabuf(struct fmm *fmm, const void *address, uint64_t size, int *fd,
		      uint64_t *offset);
int fmm_import_dmabuf(struct fmm *fmm, int fd, gpu_set gpus, bool needs_address,
		      HsaGraphicsResourceInfo *info);

/*
 * -ENOTTY if the driver or the memory allows no sharing, -EBADMSG for a handle that no export
 * made, and the errors of share_fetch().
 */
int fmm_export_ipc(struct fmm *fmm, const void *address, uint64_t size,
		   HsaSharedMemoryHandle handle);
int fmm_import_ipc(struct fmm *fmm, const HsaSharedMemoryHandle handle, gpu_set gpus,
		   void **address, uint64_t *size);

/* The library's own memory, which the caller of the API can neither free nor unmap. */

enum fmm_pool {
	/* Mapped on the GPU: */
	FMM_POOL_PINNED, /* uncached host memory; a NULL GPU means all of them */
	FMM_POOL_VRAM,
	FMM_POOL_PAGED, /* near the GPU */
	/* Unknown to the driver and to queries: */
	FMM_POOL_SVM, /* aligned to 2 MiB, not inherited by children */
};

/* The memory is zeroed and its size rounded up to pages. */
int fmm_alloc_internal(struct fmm *fmm, const struct node *gpu, enum fmm_pool pool, uint64_t size,
		       void **address);

/* Maps doorbells for the CPU and, if @for_gpus and the driver allows it, for GPUs. */
int fmm_map_doorbells(struct fmm *fmm, const struct node *gpu, uint64_t size, uint64_t offset,
		      bool for_gpus, void **address);

/* Unmaps and frees either of the above. If the driver refuses, a later call tries again. */
void fmm_free_internal(struct fmm *fmm, void *address);

/* The driver's handle of the buffer at @address, or 0. */
uint64_t fmm_handle(struct fmm *fmm, const void *address);
