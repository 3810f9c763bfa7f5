// SPDX-License-Identifier: MIT
/*
 * A process as the compute driver sees it, and what all groups of ioctls share. Functions in this
 * layer need the lock, and return 0 or -errno.
 */
#pragma once

#include "mm/vm.h"

/* What tests can change about the driver, and what it shares between processes. A child keeps it.
 */
struct kfd {
	bool refuses_userptrs;
	uint32_t runtime_capabilities;
	uint32_t old_debugger_version[2];
	struct debuggee_table *debuggees;
};

/* The process's state on one GPU. */
struct device {
	uint32_t id;
	const struct gpu *gpu;
	struct kfd_process *process;
	struct vm *vm; /* NULL until ACQUIRE_VM */
	struct sim_gpu_state state;
	struct storage *doorbells;
	struct storage *mmio;
	struct id_table buffers;
	bool counters_locked;

	unsigned int queue_count;
	bool *doorbell_used;
	bool evicted; /* its queues have stopped for good, later ones too */
	bool has_gws;

	struct monitor *monitor;
};

struct kfd_process {
	struct kfd *kfd;
	struct mm *mm;
	const struct hardware *hardware;
	const struct kernel_driver *driver;
	bool opened;
	struct device *devices; /* the visible GPUs, in node order */
	unsigned int device_count;
	const struct kfd_ioctl *ioctls[1 << _IOC_NRBITS];
	size_t argument_size; /* as the caller of the running ioctl gave it */

	size_t gpu_mappings;
	unsigned int collisions_with_svm;
	uint64_t event_page_handle;
	/* Gives the -errno that a map or unmap is to fail with now that it has done @devices, or 0.
	 */
	int (*mapping_failure)(unsigned long request, unsigned int devices);

	struct id_table queues;
	struct engine *engine;
	struct events *events;
	struct debuggee *debuggee;
	bool awaits_debugger; /* a signal broke RUNTIME_ENABLE's wait, and the next one goes on */
	struct legacy_content *legacy_content;
	struct listener *listeners;
	unsigned int throttlings;
	struct sampler *samplers;
	uint32_t last_sampler_id;
};

#define for_each_device(process, device)                                                   \
	for (struct device *device = (process)->devices; /* NOLINT(*-macro-parentheses) */ \
	     (size_t)((device) - (process)->devices) < (process)->device_count; (device)++)

/* The visible GPU with this id, or NULL. */
struct device *device_find(const struct kfd_process *process, uint32_t gpu_id);

/* Finds it only once it has had ACQUIRE_VM: gives -EINVAL without it, and @unbound before that. */
int device_find_bound(const struct kfd_process *process, uint32_t gpu_id, int unbound,
		      struct device **device);

/* The process's doorbells, first filled with ones, and the register page. NULL if there is none. */
struct storage *device_doorbells(struct device *device);
struct storage *device_mmio(struct device *device);
uint64_t doorbell_slice_size(const struct gpu *gpu);

/* The first open. @is_hidden says what a device cgroup denies. */
int process_start(struct kfd_process *process, bool (*is_hidden)(const struct gpu *gpu));

/* A table of these ends with an empty entry. */
struct kfd_ioctl {
	unsigned long request;
	/* Gets a copy of the argument. Returns the ioctl's result, or -errno. */
	int (*run)(struct kfd_process *process, void *args);
	const char *name;
};

#define IOCTL(name, run) { AMDKFD_IOC_##name, run, #name }

extern const struct kfd_ioctl process_ioctls[];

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
