// SPDX-License-Identifier: MIT
/* The doctor's larger checks. Each writes to the report. */
#pragma once

#include "report.h"
#include "system.h"

#define KERNEL_LOG "sudo dmesg | grep -iE 'amdgpu|kfd'"

/* Returns how many things it had to say. */
unsigned int doctor_check_variables(void);

void doctor_check_runtime(void);

/* Whether @gpu carried data through a queue and signalled. */
bool doctor_try_gpu(const struct node *gpu);
