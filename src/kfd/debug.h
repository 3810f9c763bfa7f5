// SPDX-License-Identifier: MIT
/* The debugger's ioctls. Functions return 0 or -errno. */
#pragma once

#include <stddef.h>

#include "kfd/kfd.h"

/* These two block until an attached debugger has answered. */
int kfd_runtime_enable(uint64_t r_debug, bool setup_ttmp, uint32_t *capabilities);
int kfd_runtime_disable(void);

/* Suspending and resuming return a count. An event query gives -EAGAIN if nothing is pending. */
int kfd_debug_trap(struct kfd_ioctl_dbg_trap_args *args);

/* Make this process its own debugger, which hears of no exceptions, and end that. */
int kfd_debug_attach_self(struct kfd_runtime_info *info);
int kfd_debug_detach_self(void);

/* These fill up to *@count entries, and replace it by the number that exist. */
int kfd_debug_list_devices(void *entries, uint32_t *count);
int kfd_debug_list_queues(void *entries, uint32_t *count);

/* These flag the ids of queues that they pass over. */
int kfd_debug_suspend(uint32_t *queue_ids, uint32_t count);
int kfd_debug_resume(uint32_t *queue_ids, uint32_t count);

/* The debugger that AMD's out-of-tree driver had until ROCm 5.6. */
int kfd_old_debugger_version(uint32_t *major, uint32_t *minor);

/* The debugger of gfx7 and gfx8. Since Linux 5.18 these give -EPERM. */
int kfd_legacy_register(uint32_t gpu_id, bool registered);
int kfd_legacy_wave_control(uint32_t gpu_id, const void *content, size_t size);
int kfd_legacy_address_watch(uint32_t gpu_id, const void *content, size_t size);
