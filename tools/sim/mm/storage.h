// SPDX-License-Identifier: MIT
/* The pages behind buffers, doorbells and event slots. They start zeroed and cost nothing idle. */
#pragma once

#include "base/id_table.h"
#include "mm/holder.h"
#include "mm/tlb.h"

/* The file that holds all of a process's buffers, and the part of it in use. */
#define ARENA_NAME  "hsakmt-sim"
#define ARENA_START HOLDERS_END
#define ARENA_END   (1ULL << 61)

struct arena {
	int fd;
	uint64_t inode;
	uint64_t end; /* 0 until it is made */
	struct id_table views;
	struct range_tree shared;  /* by position */
	struct range_tree holders; /* of other files */
	/* Storages that this process has dropped while a dma-buf or an import still held them. */
	struct storage **orphans;
	size_t orphan_count;
	size_t orphan_cursor;
};

/* What a buffer is, whoever holds it. */
struct storage_info {
	uint64_t size;
	uint64_t alignment;
	uint64_t create_flags; /* AMDGPU_GEM_CREATE_* */
	uint32_t domains;      /* AMDGPU_GEM_DOMAIN_* */
	uint32_t gpu_id;       /* 0 for pages of another driver, such as udmabuf */
	uint64_t read_only;    /* its dma-bufs are opened so */
};

/* The notes that holders leave for each other, even across processes. */
struct storage_notes {
	uint64_t metadata_flags;
	uint64_t tiling;
	uint32_t metadata_size;
	uint32_t metadata[64];
	uint32_t ipc_flags;
	uint32_t ipc_handle[4];
};

struct storage {
	struct arena *arena;
	struct storage_info info;
	unsigned int references;
	int fd;
	uint64_t offset; /* of the first byte in @fd */
	void *host;
	uint32_t view_id;
	bool view_is_pinned;
	struct gem_handle *handles;
	struct mmap_slot *slots;
	struct holder *holder; /* if it is imported */
	/* Set once it is exported or imported. */
	uint64_t position;
	struct shared_entry *shared;
};

/* Returns one reference, or NULL if @size is absurd. */
struct storage *storage_create(struct arena *arena, uint64_t size);
struct storage *storage_get(struct storage *storage);
void storage_put(struct storage *storage);

/* The simulator's own view, valid while a reference is held. NULL if address space ran out. */
void *storage_host(struct storage *storage);

/* The same, but valid only until the lock is dropped. */
void *storage_view(struct storage *storage);

/* Drops views if there are many: they count against vm.max_map_count, which is the program's. */
void arena_trim_views(struct arena *arena, struct tlb *tlbs);

void storage_read_notes(const struct storage *storage, struct storage_notes *notes);
int storage_write_notes(const struct storage *storage, const struct storage_notes *notes);

/* Returns a new dma-buf descriptor, or -errno. Of @flags, only O_CLOEXEC matters. */
int storage_export(struct storage *storage, int flags);

/* The same for part of a memfd. */
int storage_export_file(int memfd, uint64_t offset, uint64_t size, int flags);

/* Gives a reference to the pages behind a dma-buf descriptor. */
int storage_import(struct arena *arena, int fd, struct storage **storage);

/* The size of a dma-buf, or 0 if @fd is something else. Needs no lock. */
uint64_t dmabuf_size(int fd);

/* Names the storage to other processes, for as long as this one holds it. */
int storage_publish(struct storage *storage, uint32_t name[4]);
int storage_look_up(struct arena *arena, const uint32_t name[4], struct storage **storage);
