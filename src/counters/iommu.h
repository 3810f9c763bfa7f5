// SPDX-License-Identifier: MIT
/* The IOMMU's counters, which the driver advertises on APUs until Linux 6.5. */
#pragma once

#include "counters/tables.h"

/* Leaves the block empty unless the driver and perf both know it. Fails only for a shortage. */
int iommu_read_counters(struct block_counters *counters);

/* The IOMMU's type for perf_open(), or -errno. */
int iommu_pmu_type(void);
