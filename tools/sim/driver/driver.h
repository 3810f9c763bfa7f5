// SPDX-License-Identifier: MIT
/*
 * What all parts of the simulated driver share: the lock, the process, its GPUs and the ioctl
 * tables. Functions return 0 or -errno, and need the lock unless they say otherwise.
 */
#pragma once

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "control.h"
#include "driver/id_table.h"
#include "driver/range_tree.h"
#include "hsakmt/linux/kfd_ioctl.h"

#define ARRAY_SIZE(array)		(sizeof(array) / sizeof((array)[0]))
#define container_of(ptr, type, member) ((type *)((char *)(ptr)-offsetof(type, member)))

static inline uint64_t round_up(uint64_t value, uint64_t step)
{
	return (value + step - 1) / step * step;
}

/* The lock */

/*
 * One lock guards the whole simulator. Handlers and hooks are called with it; an engine thread
 * takes it for each time slice. Its holder's libc calls go straight to the host, uncounted, and
 * ThreadSanitizer sees neither the lock nor what is done under it, as with a real kernel.
 */
void driver_lock(void);
void driver_unlock(void);

/* Lets threads that wait for the lock have it first. Costs nothing if there are none. */
void driver_yield(void);

struct waitqueue {
	atomic_uint wakeups;
	unsigned int sleepers;
};

#define NO_DEADLINE UINT64_MAX

/*
 * Sleeps without the lock until woken, perhaps spuriously. Gives -ETIMEDOUT at @deadline, on
 * driver_now()'s clock, and -EINTR if a signal handler ran. @queue must outlive the call.
 */
int driver_wait(struct waitqueue *queue, uint64_t deadline);
void driver_wake(struct waitqueue *queue);

/* Helpers that need no lock */

/* Monotonic nanoseconds. */
uint64_t driver_now(void);

/* The counter behind GET_CLOCK_COUNTERS and all GPU timestamps. */
#define GPU_CLOCK_HZ 100000000
uint64_t gpu_clock(void);

/* Prints "hsakmt-sim: ..." and a newline on stderr: for what is not modelled. */
__attribute__((format(printf, 1, 2))) void driver_report(const char *format, ...);

/* calloc and reallocarray that end the process rather than fail. */
__attribute__((returns_nonnull)) void *driver_alloc(size_t size);
__attribute__((returns_nonnull)) void *driver_resize(void *array, size_t count, size_t size);

/* Keeps a copy of a parent's state, so that a child can drop it unvisited and yet not leak it. */
void driver_abandon(const void *state, size_t size);

/* These give -EFAULT for memory that the caller could not access itself. */
int copy_from_user(void *to, uint64_t from, size_t size);
int copy_to_user(uint64_t to, const void *from, size_t size);

/* The machine */

enum driver_version {
	DRIVER_1_11,
	DRIVER_1_17,
	DRIVER_DKMS,
	DRIVER_1_23,
};

struct settings {
	const char *root; /* NULL if all calls pass through */
	enum driver_version version;
	size_t page_size;
	bool bookkeeping_only;
	bool print_calls;
	bool refuses_userptrs;
};

extern struct settings settings;

#define GFX1250 120500

struct drm_file;
struct storage;

/* A GPU of the machine, with this process's state on it. Addresses are stable. */
struct gpu {
	uint32_t id;
	uint32_t node;	/* in the topology */
	uint32_t index; /* in process.gpus */
	uint32_t render_minor;
	uint32_t gfx_version; /* decimal: gfx90a is 90010 */
	uint64_t hive_id;
	uint64_t vram_size;
	bool large_bar;
	bool is_apu;
	char *properties; /* the text of the node's properties file */
	char *identity;	  /* the text of its render node */
	char *links;	  /* one flag for each node that it has a link to; read on first use */

	/* From here on it belongs to the process, and is zero in a forked child. */
	struct drm_file *vm; /* NULL until ACQUIRE_VM */
	struct sim_gpu_state state;
	struct storage *doorbells;
	struct storage *mmio;
	struct id_table buffers;
	uint64_t vram_used;
	uint64_t vram_used_aligned;
	bool counters_locked;
};

struct process {
	struct gpu *gpus[SIM_MAX_GPUS]; /* the visible ones, in node order */
	unsigned int gpu_count;
	bool opened; /* has opened /dev/kfd */
	bool xnack;
	/* Kept by the queue and event groups, for the refusals that depend on them. */
	unsigned int queue_count;
	uint64_t event_page_handle;
	unsigned int harms[SIM_HARM_KINDS];
};

extern struct process process;

/* The visible GPU with this id, or NULL. */
struct gpu *gpu_find(uint32_t gpu_id);

/* A value from the node's properties file, such as "simd_count"; 0 if it is not there. */
uint64_t gpu_property(const struct gpu *gpu, const char *name);

/* The same layout as GET_PROCESS_APERTURES reports. */
struct kfd_process_device_apertures gpu_apertures(const struct gpu *gpu);

/* Ioctl groups */

struct ioctl_handler {
	unsigned long request;
	/*
	 * Gets a zero-extended copy of the argument, which is copied back even on failure. Returns
	 * the ioctl's result, or -errno.
	 */
	int (*run)(void *args);
	const char *name;
	enum driver_version since; /* older drivers give ENOTTY */
};

#define IOCTL(name, run, since)                      \
	{                                            \
		AMDKFD_IOC_##name, run, #name, since \
	}

/* The top bits of an offset into /dev/kfd. */
enum mmap_kind {
	MMAP_MMIO,
	MMAP_RESERVED,
	MMAP_EVENTS,
	MMAP_DOORBELLS,
};

static inline uint64_t mmap_offset(enum mmap_kind kind, uint32_t gpu_id)
{
	return (uint64_t)kind << 62 | (uint64_t)(gpu_id & 0xffff) << 46;
}

/* A file's ioctls and hooks. Every member is optional. */
struct driver_group {
	const struct ioctl_handler *ioctls;
	size_t ioctl_count;
	/* In a forked child, which has none of the parent's threads: drop the parent's state. */
	void (*forget_parent)(void);
	/* Adds this group's live objects. */
	void (*count)(struct sim_objects *objects);
	/* Before each /dev/kfd ioctl. */
	void (*on_ioctl)(void);
	/* After the program has unmapped or replaced these CPU addresses. */
	void (*on_cpu_unmap)(uint64_t address, uint64_t size);
	/* Picks the pages for an MMAP_EVENTS mapping of @size bytes; the core maps them. */
	int (*mmap_events)(uint64_t size, struct storage **storage);
};

/* Plugs a group in: DRIVER_GROUP(event, .ioctls = table, .ioctl_count = ARRAY_SIZE(table)); */
#define DRIVER_GROUP(name, ...)                                          \
	static const struct driver_group name##_group = { __VA_ARGS__ }; \
	static const struct driver_group *const name##_group_entry       \
		__attribute__((used, section("driver_groups"))) = &name##_group
