// SPDX-License-Identifier: MIT
/*
 * Which of the process's descriptors mean something to the simulator. All are real ones too. The
 * table passes to a forked child. Functions need the lock unless they say otherwise.
 */
#pragma once

#include <sys/types.h>

#include "base/util.h"

struct file;
struct mm;
struct vm;

struct mmap_request {
	uint64_t address;
	uint64_t size;
	int prot;
	int flags;
	uint64_t offset;
};

/* A kind of device. Only @ioctl is required. Failures are -errno. */
struct file_ops {
	int (*ioctl)(struct file *file, unsigned long request, uint64_t argument);
	const char *(*ioctl_name)(const struct file *file, unsigned long request);
	int64_t (*mmap)(struct file *file, const struct mmap_request *request);
	/* The GPU address space that ACQUIRE_VM may take. */
	struct vm *(*vm)(struct file *file);
	/* In a forked child, whose memory is @mm: drop the parent's state without visiting it. */
	void (*inherit)(struct file *file, struct mm *mm);
	void (*release)(struct file *file);
};

enum file_owner {
	FILE_OF_PROGRAM,
	FILE_HIDDEN,  /* the simulator's own: the program cannot close it, and a child loses it */
	FILE_LASTING, /* the same, but a child keeps it */
};

/* An open device, directory of the machine, or file that cannot be read. */
struct file {
	const struct file_ops *ops; /* NULL unless it is a device */
	void *state;
	unsigned int references;
	enum file_owner owner;
	bool inherited;
	bool writable;
	int read_error;
	int mmap_error;
	dev_t device;
	char path[];
};

#define MAX_DESCRIPTORS 65536

extern struct file *_Atomic descriptors[MAX_DESCRIPTORS];

/* Needs no lock to see what the file is, since that lasts until the descriptor is closed. */
static inline struct file *descriptor_find(int fd)
{
	return (unsigned int)fd < MAX_DESCRIPTORS ? descriptors[fd] : NULL;
}

static inline bool file_is_device(const struct file *file)
{
	return file && file->ops;
}

/* Returns a file without references. */
struct file *file_create(const char *path, enum file_owner owner);
void file_put(struct file *file);

/* Makes @fd refer to @file, which may be NULL, in place of whatever it referred to. */
void descriptor_set(int fd, struct file *file);

/* Takes @fd for the simulator's use, out of the program's way. Returns its new number, or @fd. */
int descriptor_hide(int fd);
void descriptor_close_hidden(int fd);

/* Opens the file behind a descriptor of process @pid again. Returns a new one, or -errno. */
int descriptor_reopen(pid_t pid, int fd, int flags);

size_t descriptors_count_devices(void);

/* The first step in a forked child, whose memory is @mm. */
void descriptors_inherit(struct mm *mm);

/* The text of one of the host's files, for heap_free(); or NULL. */
PRINTF(1, 2) char *file_read(const char *format, ...);
