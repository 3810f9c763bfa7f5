// SPDX-License-Identifier: MIT
#pragma once

#include "api/api.h"
#include "api/arguments.h"

/* Looks up @count node ids, dropping repeats. No array and no count make an empty set. */
HSAKMT_STATUS api_gpu_list(struct process *process, HSAuint64 count, const HSAuint32 *node_ids,
			   gpu_set *gpus);
