// SPDX-License-Identifier: MIT
/* What the sample model understands, and what it lets its tests see. */
#pragma once

#include <hsakmt/hsakmtmodeliface.h>
#include <stdatomic.h>

enum {
	SDMA_NOP = 0,
	SDMA_FENCE = 5, /* address low, address high, value */
	SDMA_TRAP = 6,	/* event id */
};

/* Exported as "sample_model". Tests may change the knobs and the version before they open. */
struct sample_model {
	struct hsakmt_model_functions functions;
	atomic_int devices, queues, buffers;
	atomic_bool refuse_devices, refuse_queues;
	atomic_bool forks; /* as it creates a device, like one that runs a helper program */
};
