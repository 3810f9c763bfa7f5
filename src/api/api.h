// SPDX-License-Identifier: MIT
/* What the entry points share. Include it first: it is what makes them visible. */
#pragma once

#pragma GCC visibility push(default)
#include "hsakmt/hsakmt.h"
#pragma GCC visibility pop

#include "api/status.h"
#include "process/process.h"
#include "util/util.h"

/* Finds the open process and a GPU node of it, or gives the status for lacking either. */
HSAKMT_STATUS api_gpu(HSAuint32 node_id, struct process **process, const struct node **gpu);
