// SPDX-License-Identifier: MIT
/*
 * All of a process's buffers lie in one sparse memfd, the arena, each after a header page. Places
 * are never reused, and a hole is punched when a buffer dies, so a buffer costs no descriptor.
 *
 * A dma-buf is the arena opened again, with the file position at the buffer's header. That travels
 * wherever a descriptor can. Each such open file has a read lock on the header, so the kernel
 * tells the owner when the last one in any process has gone. Imports hold on through holder.h.
 */
#include "mm/storage.h"

#include <sys/resource.h>

#include "base/file.h"
#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"

#define LARGEST_SIZE (1ULL << 48)
#define HEADER_SIZE  settings.page_size
#define HEADER_MAGIC 0x667562616d646d73

/* The position of a udmabuf holds its offset and size, in units of 4 KiB. */
#define FOREIGN	     (1ULL << 62)
#define FOREIGN_BITS 31
#define FOREIGN_MASK ((1ULL << FOREIGN_BITS) - 1)
#define FOREIGN_UNIT 4096

#define MAX_VIEWS 4096

struct header {
	uint64_t magic;
	struct storage_info info;
	struct storage_notes notes;
};

struct shared_entry {
	struct range key;
	struct storage *storage;
};

static bool make_arena(struct arena *arena)
{
	struct stat status;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < ARENA_END) {
		driver_report("buffers need a sparse file larger than 'ulimit -f' allows");
		return false;
	}
	arena->fd = descriptor_hide(KERNEL(memfd_create, ARENA_NAME, MFD_CLOEXEC));
	if (arena->fd < 0)
		return false;
	if (KERNEL(ftruncate, arena->fd, ARENA_END) || KERNEL(fstat, arena->fd, &status)) {
		descriptor_close_hidden(arena->fd);
		return false;
	}
	arena->inode = status.st_ino;
	arena->end = ARENA_START;
	return true;
}

static struct storage *wrap(struct arena *arena, int fd, uint64_t offset,
			    const struct storage_info *info)
{
	struct storage *storage = heap_alloc(sizeof(*storage));

	storage->arena = arena;
	storage->info = *info;
	storage->references = 1;
	storage->fd = fd;
	storage->offset = offset;
	return storage;
}

struct storage *storage_create(struct arena *arena, uint64_t size)
{
	if (size > LARGEST_SIZE || (!arena->end && !make_arena(arena)) ||
	    arena->end > ARENA_END - 2 * LARGEST_SIZE)
		return NULL;

	struct storage_info info = { .size = round_up(size, settings.page_size) };
	uint64_t offset = arena->end + HEADER_SIZE;

	arena->end = offset + info.size;
	return wrap(arena, arena->fd, offset, &info);
}

struct storage *storage_get(struct storage *storage)
{
	storage->references++;
	return storage;
}

static int lock_header(int fd, int command, short type, uint64_t position, struct flock *lock)
{
	*lock = (struct flock){ .l_type = type, .l_start = position, .l_len = 1 };
	return KERNEL(fcntl, fd, command, lock);
}

static uint64_t page_of(uint64_t position)
{
	return (position - ARENA_START) / (ARENA_START / HOLDER_SPAN);
}

/* The dma-bufs come first, because an import marks the buffer before it lets go of one. */
static bool is_held_elsewhere(const struct storage *storage)
{
	struct flock lock;

	if (!storage->position)
		return false;
	if (!lock_header(storage->fd, F_OFD_GETLK, F_WRLCK, storage->position, &lock) &&
	    lock.l_type != F_UNLCK)
		return true;
	return holders_have(storage->fd, page_of(storage->position));
}

static void discard(struct storage *storage)
{
	if (!settings.bookkeeping_only)
		KERNEL(fallocate, storage->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
		       storage->offset - HEADER_SIZE, HEADER_SIZE + storage->info.size);
	heap_free(storage);
}

/* Looks at two for each that can be added, so dead orphans never pile up. */
static void reap_orphans(struct arena *arena)
{
	for (int turn = 0; turn < 2 && arena->orphan_count; turn++) {
		struct storage **orphan =
			&arena->orphans[arena->orphan_cursor++ % arena->orphan_count];

		if (!is_held_elsewhere(*orphan)) {
			discard(*orphan);
			*orphan = arena->orphans[--arena->orphan_count];
		}
	}
}

static void drop_view(struct storage *storage)
{
	KERNEL(munmap, storage->host, storage->info.size);
	id_remove(&storage->arena->views, storage->view_id);
	storage->host = NULL;
}

void storage_put(struct storage *storage)
{
	struct arena *arena = storage->arena;

	if (--storage->references)
		return;
	if (storage->host)
		drop_view(storage);
	if (storage->position)
		range_remove(&arena->shared, &storage->shared->key);
	heap_free(storage->shared);

	if (storage->holder) {
		holder_mark(storage->holder, page_of(storage->position), false);
		holder_put(&arena->holders, storage->holder);
		heap_free(storage);
	} else if (is_held_elsewhere(storage)) {
		/* It doubles whenever the count reaches a power of two. */
		if (!(arena->orphan_count & (arena->orphan_count - 1)))
			arena->orphans = heap_resize(arena->orphans, 2 * arena->orphan_count + 1,
						     sizeof(void *));
		arena->orphans[arena->orphan_count++] = storage;
	} else {
		discard(storage);
	}
	reap_orphans(arena);
}

void *storage_view(struct storage *storage)
{
	if (storage->host)
		return storage->host;

	void *view = host_map_aside(storage->info.size, storage->fd, storage->offset);

	if (!view)
		return NULL;
	KERNEL(madvise, view, storage->info.size, MADV_DONTFORK);
	storage->view_id = id_add(&storage->arena->views, storage);
	return storage->host = view;
}

void *storage_host(struct storage *storage)
{
	storage->view_is_pinned = true;
	return storage_view(storage);
}

void arena_trim_views(struct arena *arena, struct tlb *tlbs)
{
	if (id_count(&arena->views) < MAX_VIEWS)
		return;
	tlb_flush(tlbs, TLB_GPU, 0, UINT64_MAX);
	for (uint32_t id = 0; id < arena->views.end; id++) {
		struct storage *storage = arena->views.items[id];

		if (storage && !storage->view_is_pinned)
			drop_view(storage);
	}
}

static off_t notes_offset(const struct storage *storage)
{
	return storage->offset - HEADER_SIZE + offsetof(struct header, notes);
}

void storage_read_notes(const struct storage *storage, struct storage_notes *notes)
{
	if (storage->position & FOREIGN ||
	    KERNEL(pread64, storage->fd, notes, sizeof(*notes), notes_offset(storage)) < 0)
		*notes = (struct storage_notes){ 0 };
}

int storage_write_notes(const struct storage *storage, const struct storage_notes *notes)
{
	if (storage->position & FOREIGN)
		return -EINVAL;
	return KERNEL(pwrite64, storage->fd, notes, sizeof(*notes), notes_offset(storage)) < 0
		       ? -ENOMEM
		       : 0;
}

/* All but certainly differs between any two buffers of any two files. */
static uint64_t shared_key(uint64_t inode, uint64_t position)
{
	return (position ^ inode * 0x9e3779b97f4a7c15) >> 1;
}

static void mark_shared(struct storage *storage, uint64_t inode, uint64_t position)
{
	uint64_t key = shared_key(inode, position);

	storage->position = position;
	storage->shared = heap_alloc(sizeof(*storage->shared));
	*storage->shared = (struct shared_entry){ { .start = key, .end = key + 1 }, storage };
	range_insert(&storage->arena->shared, &storage->shared->key);
}

static struct storage *find_shared(const struct arena *arena, uint64_t inode, uint64_t position)
{
	uint64_t key = shared_key(inode, position);
	struct range *range = range_first(&arena->shared, key, key + 1);

	return range ? container_of(range, struct shared_entry, key)->storage : NULL;
}

static int share(struct storage *storage)
{
	const struct header header = { .magic = HEADER_MAGIC, .info = storage->info };
	uint64_t position = storage->offset - HEADER_SIZE;

	if (storage->position)
		return 0;
	if (KERNEL(pwrite64, storage->fd, &header, offsetof(struct header, notes), position) < 0)
		return -ENOMEM;
	mark_shared(storage, storage->arena->inode, position);
	return 0;
}

/* Opens a descriptor of process @pid again, as a dma-buf at @position. */
static int reopen(pid_t pid, int fd, uint64_t position, int flags)
{
	struct flock lock;

	fd = descriptor_reopen(pid, fd, flags);
	if (fd < 0)
		return fd;
	if (KERNEL(lseek, fd, position, SEEK_SET) < 0 ||
	    lock_header(fd, F_OFD_SETLK, F_RDLCK, position, &lock)) {
		KERNEL(close, fd);
		return -ENOMEM;
	}
	return fd;
}

int storage_export(struct storage *storage, int flags)
{
	int err = share(storage);

	flags = (flags & O_CLOEXEC) | (storage->info.read_only ? O_RDONLY : O_RDWR);
	return err ? err : reopen(getpid(), storage->fd, storage->position, flags);
}

int storage_export_file(int memfd, uint64_t offset, uint64_t size, int flags)
{
	offset /= FOREIGN_UNIT;
	size /= FOREIGN_UNIT;
	if (offset > FOREIGN_MASK || size > FOREIGN_MASK)
		return -EINVAL;
	return reopen(getpid(), memfd, FOREIGN | offset << FOREIGN_BITS | size,
		      (flags & O_CLOEXEC) | O_RDWR);
}

/* Gives the position of a dma-buf and fills @info, or gives -errno. */
static int64_t identify(int fd, struct storage_info *info)
{
	int64_t position = KERNEL(lseek, fd, 0, SEEK_CUR);
	struct header header;

	if (position < 0)
		return position == -EBADF ? -EBADF : -EINVAL;
	/* A directory's position can be anything, but only a memfd has seals. */
	if ((uint64_t)position < ARENA_START || KERNEL(fcntl, fd, F_GET_SEALS) < 0)
		return -EINVAL;
	if (position & FOREIGN) {
		*info = (struct storage_info){ .size = (position & FOREIGN_MASK) * FOREIGN_UNIT };
		return position;
	}
	if (KERNEL(pread64, fd, &header, sizeof(header), position) != sizeof(header) ||
	    header.magic != HEADER_MAGIC)
		return -EINVAL;
	*info = header.info;
	return position;
}

uint64_t dmabuf_size(int fd)
{
	struct storage_info info;

	return identify(fd, &info) < 0 ? 0 : info.size;
}

int storage_import(struct arena *arena, int fd, struct storage **storage)
{
	struct storage_info info;
	struct stat status;
	int64_t position = identify(fd, &info);

	if (position < 0)
		return position;
	if (KERNEL(fstat, fd, &status))
		return -EBADF;

	*storage = find_shared(arena, status.st_ino, position);
	if (*storage) {
		storage_get(*storage);
		return 0;
	}

	struct holder *holder =
		holder_get(&arena->holders, fd, status.st_ino, !(position & FOREIGN));
	uint64_t offset = position & FOREIGN
				  ? (position >> FOREIGN_BITS & FOREIGN_MASK) * FOREIGN_UNIT
				  : position + HEADER_SIZE;

	if (!holder)
		return -ENOMEM;
	*storage = wrap(arena, holder->fd, offset, &info);
	(*storage)->holder = holder;
	mark_shared(*storage, status.st_ino, position);

	int err = holder_mark(holder, page_of(position), true);

	if (err)
		storage_put(*storage);
	return err;
}

int storage_publish(struct storage *storage, uint32_t name[4])
{
	int err = share(storage);

	name[0] = getpid();
	name[1] = storage->fd;
	name[2] = storage->position >> 32;
	name[3] = storage->position;
	return err;
}

int storage_look_up(struct arena *arena, const uint32_t name[4], struct storage **storage)
{
	uint64_t position = (uint64_t)name[2] << 32 | name[3];
	char path[64];
	struct stat status;

	/* A made-up name must not get some other file of some other process opened. */
	snprintf(path, sizeof(path), "/proc/%u/fd/%u", name[0], name[1]);
	if (position < ARENA_START || position >= ARENA_END ||
	    KERNEL(newfstatat, AT_FDCWD, path, &status, 0) || status.st_size != ARENA_END)
		return -EINVAL;

	int fd = reopen(name[0], name[1], position, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return -EINVAL;

	int err = storage_import(arena, fd, storage);

	KERNEL(close, fd);
	return err;
}
