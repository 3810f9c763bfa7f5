// SPDX-License-Identifier: MIT
/* A guest's virtio-gpu render node, after Linux 7.2. Everything here needs the lock. */
#pragma once

#include "base/file.h"
#include "control_virtio.h"

/* Takes @file if its identity in the machine at @root says that it is such a node. */
bool virtio_open(struct file *file, struct mm *mm, const char *root);

/* Of the node that made a context last. */
bool virtio_describe_host(struct sim_virtio_host *state);
struct sim_virtio_guest virtio_describe_guest(void);
