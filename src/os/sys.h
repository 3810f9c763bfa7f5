// SPDX-License-Identifier: MIT
/* The system calls that no backend varies. Each returns 0 or -errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/types.h>

/* Set by sys_init(), which each first open calls. */
extern uint64_t page_size __attribute__((visibility("hidden")));

void sys_init(void);
pid_t sys_pid(void);
void sys_close(int fd);
void sys_close_on_exec(int fd);

enum placement {
	PLACE_ANYWHERE, /* the address, unless 0, is a hint */
	PLACE_IF_FREE,	/* -EADDRINUSE if something is there */
	PLACE_OVER,	/* replaces what is there */
};

struct mapping {
	uint64_t address; /* in, out */
	uint64_t size;
	int prot;
	enum placement placement;
	uint64_t offset; /* in the file */
};

/* Maps @fd shared, or private zeroed pages if it is -1. With PROT_NONE, those cost no memory. */
int sys_map(struct mapping *mapping, int fd);
int sys_unmap(uint64_t address, uint64_t size);
int sys_move(uint64_t address, uint64_t size, uint64_t new_address);
int sys_advise(uint64_t address, uint64_t size, int advice);

/* Faults pages in as reading them would, but gives -EFAULT where that would crash. */
int sys_touch(uint64_t address, uint64_t size);

bool sys_thread_has_numa_policy(void);
int sys_numa_bind(uint64_t address, uint64_t size, unsigned int numa_node, bool strict);
uint64_t sys_numa_free_bytes(unsigned int numa_node);

/* Returns a descriptor of @size bytes of shared memory whose size cannot change. */
int sys_sealed_memfd(uint64_t size);

int sys_dmabuf_size(int fd, uint64_t *size);

/* Returns a dmabuf descriptor for the pages of @memfd. */
int sys_udmabuf(int memfd, uint64_t size);
