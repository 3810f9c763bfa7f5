// SPDX-License-Identifier: MIT
/* The driver without the library, for testing the simulator itself. Results are 0 or -errno. */
#pragma once

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/harness.h"

#define MEMORY(name) ((uint32_t)KFD_IOC_ALLOC_MEM_FLAGS_##name)

/* Where tests put buffers that the CPU need not see at the same address. */
#define GPU_ADDRESS (4 * GIB)

extern struct raw_driver {
	int kfd;
	unsigned int gpu_count;
	uint32_t gpu_ids[SIM_MAX_GPUS];
	int render_nodes[SIM_MAX_GPUS];
} raw;

/* Opens /dev/kfd and each GPU's render node. Unless @machine is NULL, switches to it first. */
void raw_open(const char *machine, const char *driver);

/* The same, and acquires every GPU's address space. */
void raw_start(const char *machine, const char *driver);

/* Also passes on a positive result. */
int raw_ioctl(int fd, unsigned long request, void *args);

#define KFD(name, args) raw_ioctl(raw.kfd, AMDKFD_IOC_##name, args)

/* KFD_WITH(ACQUIRE_VM, acquire_vm, .gpu_id = 1) */
#define KFD_WITH(name, type, ...) KFD(name, (&(struct kfd_ioctl_##type##_args){ __VA_ARGS__ }))

#define assert_error(call, error) ck_assert_int_eq(call, -(error))
#define assert_done(call)	  ck_assert_int_eq(call, 0)

/* A call in libc's manner, as 0 or -errno. */
#define OR_ERRNO(call) ((intptr_t)(call) == -1 ? -errno : 0)

typedef struct kfd_ioctl_alloc_memory_of_gpu_args raw_buffer;

/* GPUs are numbered from 0. A userptr's CPU address is @address. */
int raw_try_alloc(unsigned int gpu, uint64_t address, uint64_t size, uint32_t flags);
raw_buffer raw_alloc(unsigned int gpu, uint64_t address, uint64_t size, uint32_t flags);
int raw_free(uint64_t handle);
int raw_map(uint64_t handle, unsigned int gpu);
int raw_unmap(uint64_t handle, unsigned int gpu);

/* Maps a buffer for the CPU, anywhere. */
void *raw_view(const raw_buffer *buffer);

/* One word as a GPU sees it, or -1 where it would fault. */
int64_t raw_peek(unsigned int gpu, uint64_t address);
bool raw_poke(unsigned int gpu, uint64_t address, uint32_t value);
