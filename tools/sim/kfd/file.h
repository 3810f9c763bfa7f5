// SPDX-License-Identifier: MIT
/* /dev/kfd as a file: it routes ioctls and mappings to the groups that serve them. */
#pragma once

#include "kfd/process.h"

/* The state of a process that has not yet opened the driver. It is never freed. */
struct kfd_process *kfd_process_create(struct kfd *kfd, struct mm *mm);

/* A file that is already marked as inherited serves no process. */
int kfd_open(struct file *file, struct kfd_process *process, const struct hardware *hardware,
	     bool (*is_hidden)(const struct gpu *gpu));

bool file_is_kfd(const struct file *file);
