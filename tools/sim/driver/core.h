// SPDX-License-Identifier: MIT
/* What the preload and the driver's core share, and the ioctl groups need not know. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "driver/driver.h"

/* lock.c */

extern _Thread_local unsigned int lock_depth;

/* Nonzero once this process has dropped its parent's state. Any kind of fork clears it. */
extern atomic_uint *fork_marker;

void lock_init(void);

/* dispatch.c */

extern const struct driver_group *const __start_driver_groups[];
extern const struct driver_group *const __stop_driver_groups[];

/* Calls a hook of every group that has it. */
#define RUN_HOOKS(hook, ...)                                                  \
	for (const struct driver_group *const *group = __start_driver_groups; \
	     group < __stop_driver_groups; group++)                           \
		if ((*group)->hook)                                           \
	(*group)->hook(__VA_ARGS__)

/* Runs @handler on a copy of the caller's argument, as the kernel's ioctl dispatchers do. */
int ioctl_run(const struct ioctl_handler *handler, unsigned long request, uint64_t argument);

/* How many bytes the caller of the running ioctl says that its argument has. */
size_t ioctl_argument_size(void);

/* user.c */

/* Whether the program itself could read, or write, the page that holds @address. */
bool user_can_read(uint64_t address);
bool user_can_write(uint64_t address);

/* Whether the range has no holes and no device mappings. */
bool user_is_ordinary_memory(uint64_t address, uint64_t size);

/* machine.c */

#define TOPOLOGY_PATH "/sys/devices/virtual/kfd/kfd/topology"

struct machine {
	struct gpu *gpus[SIM_MAX_GPUS]; /* hidden ones too */
	unsigned int gpu_count;
	unsigned int node_count;
	uint64_t system_memory;
	uint64_t numa_nodes; /* a mask; 0 until it is first needed */
	bool has_svm;
	bool loaded;
};

extern struct machine machine;

/* Reads the environment, once. Needs no lock. */
void machine_start(void);
extern bool machine_started;

void machine_load(void);

/* The contents of a file of the machine, to be freed, or NULL. */
__attribute__((format(printf, 1, 2))) char *machine_read(const char *format, ...);

/* The number after @name in "name value" lines, or 0. @text may be NULL. */
uint64_t text_value(const char *text, const char *name);

/* Reads a file such as "0,2-5". Returns how many numbers it lists; @mask takes those below 64. */
unsigned int machine_list(const char *path, unsigned int *highest, uint64_t *mask);

/* The GPU of a render node, which need not be in the topology. */
struct gpu *machine_gpu(unsigned int render_minor);

bool gpu_has_svm(const struct gpu *gpu);

/* Whether the GPU also sees all of the program's memory through the IOMMU, as old APUs do. */
bool gpu_shares_cpu_tables(const struct gpu *gpu);

/* Whether @gpu can reach the VRAM, or else the doorbells and registers, of @owner. */
bool gpu_reaches(struct gpu *gpu, struct gpu *owner, bool vram);

/* The size of the GPU's address space, of which compute uses at most the lower half. */
uint64_t gpu_vm_size(const struct gpu *gpu);

/* denials.c */

struct denial {
	int open_error;
	int read_error;
};

/* Replaces all denials with those in the machine's "denials" file. */
void denials_load(void);

/* @path must be normalised. Needs no lock. */
struct denial denial_for(const char *path);

bool gpu_is_hidden(const struct gpu *gpu);

/* Whether @path is @top or lies below it. */
bool path_covers(const char *top, const char *path);

/* Joins a path to a normal directory, resolving dots and the KFD class link. False if too long. */
bool path_normalise(char normal[PATH_MAX], const char *directory, const char *path);

/* calls.c: none of these needs the lock */

struct call {
	enum sim_call kind;
	unsigned long request;
	struct sim_record *record; /* for the caller to describe the call in; NULL unless tracing */
};

/* Counts, delays and parks the call. Returns the -errno that it is to fail with, or 0. */
int call_begin(struct call *call, enum sim_call kind, unsigned long request);

/* Traces and parks the call. Takes its result, or -errno, and returns it in libc's manner. */
int64_t call_end(struct call *call, int64_t result);

/* The -errno that a map or unmap is to fail with now that it has done @devices, or 0. */
int call_failure_after_devices(unsigned long request, unsigned int devices);

/* descriptor.c */

enum file_kind {
	FILE_PLAIN,  /* a directory of the machine, or a file that cannot be read */
	FILE_HIDDEN, /* the simulator's own */
	FILE_KFD,
	FILE_RENDER,
	FILE_UDMABUF,
};

/* An open file description that the simulator has an interest in. */
struct open_file {
	enum file_kind kind;
	unsigned int references;
	bool inherited;
	bool writable;
	int read_error;
	dev_t device;
	struct drm_file *drm;
	char path[];
};

#define MAX_DESCRIPTORS 65536

extern struct open_file *_Atomic descriptors[MAX_DESCRIPTORS];
extern pid_t descriptors_owner; /* the process that the table describes */

/* Without the lock, the result can only be compared with NULL. */
static inline struct open_file *descriptor_find(int fd)
{
	return (unsigned int)fd < MAX_DESCRIPTORS ? descriptors[fd] : NULL;
}

static inline bool file_is_device(const struct open_file *file)
{
	return file && file->kind >= FILE_KFD;
}

/* Returns a file without references. */
struct open_file *file_create(enum file_kind kind, const char *path);
void file_put(struct open_file *file);

/* Makes @fd refer to @file, which may be NULL, in place of whatever it referred to. */
void descriptor_set(int fd, struct open_file *file);

/* Takes @fd for the simulator's use, out of the program's way. Returns its new number. */
int descriptor_hide(int fd);
void descriptor_close_hidden(int fd);

/* The devices */

struct mmap_request {
	uint64_t address;
	uint64_t size;
	int prot;
	int flags;
	uint64_t offset;
};

/* NULL if the GPU has no such page, or memory ran out. */
struct storage *gpu_doorbell_storage(struct gpu *gpu);
struct storage *gpu_mmio_storage(struct gpu *gpu);

int kfd_open(void);
int kfd_ioctl(struct open_file *file, unsigned long request, uint64_t argument);
const char *kfd_ioctl_name(unsigned long request);

/* These return an address, or -errno. */
int64_t kfd_mmap(const struct mmap_request *request);
int64_t render_mmap(struct drm_file *file, const struct mmap_request *request);
int64_t dmabuf_mmap(int fd, const struct mmap_request *request);

struct drm_file *render_open(unsigned int minor);
void render_close(struct drm_file *file);
void render_forget_parent(struct drm_file *file);
int render_ioctl(struct drm_file *file, unsigned long request, uint64_t argument);

int udmabuf_ioctl(unsigned long request, uint64_t argument);

/* The size of a dma-buf, or 0 if @fd is something else. Needs no lock. */
uint64_t dmabuf_size(int fd);

/* cpu_map.c */

/* Maps @storage for the program, from the byte @start. Returns the address, or -errno. */
int64_t cpu_map(struct storage *storage, uint64_t start, const struct mmap_request *request);

bool cpu_maps_device(uint64_t address, uint64_t size);
int cpu_map_move(uint64_t address, uint64_t size, uint64_t new_size, uint64_t target);

/* mmap that honours the pretended page size. Returns the address, or -errno. */
int64_t cpu_mmap(const struct mmap_request *request, int fd);
