// SPDX-License-Identifier: MIT
/* The doctor's larger checks. Each writes to the report. */
#pragma once

#include "report.h"
#include "system.h"

#define KERNEL_LOG "sudo dmesg | grep -iE 'amdgpu|kfd'"

/* Returns how many things it had to say. */
unsigned int doctor_check_variables(void);

void doctor_check_runtime(void);

/* Returns how many GPUs a HIP program would find. */
unsigned int doctor_check_programs(const struct system *system, bool start_runtimes);

/* After a failure, names each resource limit that is low enough to be its cause. */
bool doctor_blame_limits(enum severity severity, bool memory_too);

void doctor_check_sharing(const struct system *system, const struct node *gpu);

/* Whether @gpu copied data and, where one is at hand, ran a kernel. */
bool doctor_try_gpu(const struct system *system, const struct node *gpu);
