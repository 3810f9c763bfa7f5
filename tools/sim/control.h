// SPDX-License-Identifier: MIT
/*
 * How a test steers the simulated driver. Everything here is thread-safe and concerns the calling
 * process alone. A forked child keeps the machine, the denials and the modes; it starts with no
 * failures, parks, delays, trace or counts.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The machine */

/*
 * Switches to the machine in @root and to @driver ("1.11", "1.17", "1.23" or "dkms"), and exports
 * both to programs started later. The driver reads the machine when a device is first opened, so
 * call this earlier. Until then a test may edit the files in @root.
 */
void sim_use(const char *root, const char *driver);

/* Pretends that pages have @size bytes, a multiple of the host's. Call it before the first open. */
void sim_set_page_size(size_t size);

/*
 * For benchmarks: the driver keeps its books and its refusals, but trusts pointers and never
 * releases pages, so that it adds no system calls to the caller's. Reads the machine at once.
 */
void sim_set_bookkeeping_only(void);

/* Whether kernels run on a GPU of this version, such as 90010 for gfx90a. */
bool sim_runs_kernels(uint32_t gfx_target_version);

/* True while the calling thread runs the simulator's own code, which a malloc hook should spare. */
bool sim_inside(void);

/* Calls */

enum sim_call {
	SIM_IOCTL,     /* on /dev/kfd */
	SIM_DRM_IOCTL, /* on a render node or /dev/udmabuf */
	SIM_MMAP,
	SIM_MUNMAP,
	SIM_MPROTECT,
	SIM_MADVISE,
	SIM_MBIND,
	SIM_OPEN,  /* also openat, fopen and opendir */
	SIM_READ,  /* read and pread, but not those inside stdio */
	SIM_CLOSE, /* counted and traced; never fails */
	SIM_DUP,   /* also F_DUPFD */
	SIM_MEMFD,
	SIM_CALL_KINDS
};

/* As a request, any ioctl; also the request of all other calls. Requests match by number alone. */
#define SIM_ANY 0UL
/* As @nth, every call. */
#define SIM_ALWAYS 0U

/* Fails the @nth matching call from now, counted from 1, with @error. The call has no effect. */
void sim_fail(enum sim_call call, unsigned long request, unsigned int nth, int error);

/*
 * Fails the next MAP_MEMORY_TO_GPU or UNMAP_MEMORY_FROM_GPU whose n_success reaches @devices,
 * leaving those done. With the length of its list, that is the final synchronisation failing.
 */
void sim_fail_after_devices(unsigned long request, unsigned int devices, int error);

/* Gives each matching /dev/kfd ioctl EINTR @times times in a row before it goes through. */
void sim_interrupt(unsigned long request, unsigned int times);

/* How many failures and interruptions were delivered since sim_clear_failures(). */
unsigned int sim_failures_fired(void);
void sim_clear_failures(void);

/*
 * Stops the next thread that makes a matching call, before or after the call takes effect. Other
 * threads, and fork, go on. One thread can be parked at a time.
 */
void sim_park(enum sim_call call, unsigned long request);
void sim_park_after(enum sim_call call, unsigned long request);
void sim_wait_parked(void);
void sim_resume(void);

/* Makes matching /dev/kfd ioctls sleep first; 0 ends that. Delays for several requests coexist. */
void sim_delay(unsigned long request, unsigned int microseconds);

/* Denials. @path is as a program sees it, and covers all below it. An @error of 0 lifts one. */

void sim_deny_open(const char *path, int error);
void sim_deny_read(const char *path, int error);

/*
 * Acts as a device cgroup that denies the GPU with this render minor: opening the render node and
 * reading the GPU's topology files, or a CPU's indirect link to it, give EPERM. It has no
 * apertures.
 */
void sim_hide_gpu(unsigned int render_minor);

/* Makes the driver refuse userptrs with EOPNOTSUPP, as some do whose GPUs recover from faults. */
void sim_refuse_userptrs(void);

/* Counts and traces */

/* What would harm a real kernel, though the call itself seems to go well or to fail harmlessly. */
enum sim_harm {
	SIM_LOGGED_ADDRESS_IN_USE, /* an error in its log for each allocation that gets EADDRINUSE
				    */
	SIM_OOPS_UNACQUIRED_GPU,   /* an SVM range under XNACK while a GPU lacks ACQUIRE_VM */
	SIM_HARM_KINDS
};

/* How often this process has done that. */
unsigned int sim_harm_count(enum sim_harm harm);

/* Calls made since the start or sim_reset_calls(), failed ones included. */
uint64_t sim_calls(enum sim_call call, unsigned long request);
void sim_reset_calls(void);

#define SIM_RECORD_BYTES 256
#define SIM_MAX_GPUS	 128

struct sim_record {
	enum sim_call call;
	unsigned long request;
	int64_t result; /* -errno on failure */
	int fd;
	uint64_t address;
	uint64_t size;
	uint64_t offset;
	int prot;
	int flags;	/* of mmap and open; the advice of madvise; the mode of mbind */
	uint64_t nodes; /* the first 64 bits of mbind's mask */
	char path[SIM_RECORD_BYTES];
	/* The start of an ioctl's argument, before and after: cast these to its structure. */
	uint64_t in[SIM_RECORD_BYTES / 8];
	uint64_t out[SIM_RECORD_BYTES / 8];
	uint32_t gpu_ids[SIM_MAX_GPUS]; /* the list of a map or unmap */
};

/* Drops any earlier trace, and records calls as they return. */
void sim_trace_start(void);

/* Stops recording. The records last until the next sim_trace_start(). */
const struct sim_record *sim_trace_stop(size_t *count);

/* The @nth matching record of a stopped trace, counted from 1, or NULL. */
const struct sim_record *sim_trace_find(enum sim_call call, unsigned long request,
					unsigned int nth);

/* The driver's state */

struct sim_objects {
	size_t buffers;
	size_t gpu_mappings; /* one for each buffer on each GPU */
	size_t cpu_mappings; /* of buffers, doorbells, event slots and MMIO pages */
	size_t svm_ranges;
	size_t events;
	size_t queues;
	size_t debug_objects; /* sessions, watch points, samplers and the like */
	size_t gem_handles;
	size_t descriptors; /* open on /dev/kfd, render nodes and /dev/udmabuf */
	uint64_t vram_bytes;
	uint64_t gtt_bytes;
	uint64_t userptr_bytes;
};

/* Has no padding, so two can be compared with memcmp. */
struct sim_objects sim_live_objects(void);

struct sim_buffer {
	uint64_t handle;
	uint64_t address; /* on the GPU */
	uint64_t size;	  /* as requested */
	uint64_t userptr;
	uint32_t gpu_id;
	uint32_t flags;
	bool imported;
	uint32_t mapped_count;
	uint32_t mapped_gpu_ids[SIM_MAX_GPUS]; /* in node order */
};

/* Lists up to @room buffers in order of GPU and handle. Returns how many there are. */
size_t sim_list_buffers(struct sim_buffer *buffers, size_t room);

/* Finds a buffer whose GPU range holds @address, mapped or not. Takes linear time. */
bool sim_find_buffer(uint64_t address, struct sim_buffer *buffer);

struct sim_gpu_state {
	uint32_t gpu_id;
	uint32_t render_minor;
	bool vm_acquired;
	bool policy_set;
	uint32_t default_policy;
	uint32_t alternate_policy;
	uint32_t process_flags;
	uint64_t alternate_base;
	uint64_t alternate_size;
	uint64_t scratch_base; /* as sent */
	uint64_t trap_handler;
	uint64_t trap_memory;
};

/* Describes the visible GPU number @index, in node order. False past the last. */
bool sim_gpu_state(unsigned int index, struct sim_gpu_state *state);

struct sim_svm_range {
	uint64_t address;
	uint64_t size;
	uint32_t flags;
	uint32_t preferred;
	uint32_t prefetch;
	uint32_t granularity;
	uint8_t access[SIM_MAX_GPUS]; /* KFD_IOCTL_SVM_ATTR_*ACCESS*, by index of visible GPU */
};

/* Lists up to @room ranges in order of address. Returns how many there are. */
size_t sim_list_svm_ranges(struct sim_svm_range *ranges, size_t room);

/* Access memory through a GPU's page table, as that GPU would. False where it would fault. */
bool sim_gpu_read(uint32_t gpu_id, uint64_t address, void *data, size_t size);
bool sim_gpu_write(uint32_t gpu_id, uint64_t address, const void *data, size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
