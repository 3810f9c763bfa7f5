// SPDX-License-Identifier: MIT
/* Why there is no GPU, or fewer than there should be: for stderr and for `hsakmt doctor`. */
#pragma once

enum finding_cause {
	/* Normal on many machines, so logged only from HSAKMT_DEBUG_LEVEL=6. */
	FINDING_NO_DRIVER,	/* there is no /dev/kfd */
	FINDING_NO_GPU,		/* and for that reason the driver does not open */
	FINDING_HIDDEN_GPU,	/* a device cgroup denies it */
	FINDING_NO_RENDER_NODE, /* as in a container that was not given it */

	/* A person must mend these, so each is printed once unless HSAKMT_DEBUG_LEVEL=0. */
	FINDING_KFD_DENIED,
	FINDING_RENDER_NODE_DENIED,
	FINDING_DRIVER_MISMATCH,
	FINDING_DRIVER_FAILED,
	FINDING_UNKNOWN_GPU,
	FINDING_DAMAGED_TOPOLOGY,
	FINDING_BAD_OVERRIDE,
	FINDING_IGNORED_OVERRIDE,
	FINDING_BAD_VARIABLE,
	FINDING_NO_ADDRESS_SPACE,
	FINDING_BAD_MODEL,
	FINDING_NO_CAPSET,  /* a guest's virtio-gpu device cannot reach the host's GPUs */
	FINDING_NO_USERPTR, /* a guest's kernel cannot register memory */
};

struct finding {
	enum finding_cause cause;
	const char *message; /* one line, without a full stop */
	const char *remedy;  /* a command where there is one, else advice; may be NULL */
};

/* The caller holds the lifecycle mutex. */
__attribute__((cold, format(printf, 3, 4))) void
finding_report(enum finding_cause cause, const char *remedy, const char *format, ...);

/* Sends findings to @watcher instead of stderr. Call it before hsaKmtOpenKFD(). */
__attribute__((visibility("default"))) void
hsakmt_watch_findings(void (*watcher)(const struct finding *finding, void *data), void *data);
