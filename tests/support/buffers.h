// SPDX-License-Identifier: MIT
/* Buffers for hsaKmtHandleImport(). GPUs are counted from 0. */
#pragma once

#include "support/memory.h"

#define BUFFER_SIZE (2 * MIB)

HsaAMDGPUDeviceHandle libdrm_device(unsigned int gpu);

/* Exports new VRAM of the first GPU that has no address, as ROCr does for virtual memory. */
int new_dmabuf(void);

HsaHandleImportDesc dmabuf_on(unsigned int gpu, int fd);
HsaMemoryObjectHandle import_buffer(unsigned int gpu, int fd);
