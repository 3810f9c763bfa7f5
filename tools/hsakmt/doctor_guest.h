// SPDX-License-Identifier: MIT
#pragma once

#include <stdbool.h>

/*
 * For a machine without /dev/kfd: reports on its virtio-gpu device, if it has one. Returns whether
 * that leads to a host, and then counts the host's GPUs, and those that ROCr could use.
 */
bool doctor_examine_guest(unsigned int *working, unsigned int *gpus);
