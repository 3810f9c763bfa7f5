// SPDX-License-Identifier: MIT
/* What the entry points share. Include it first: it is what makes them visible. */
#pragma once

#pragma GCC visibility push(default)
#include "hsakmt/hsakmt.h"
#pragma GCC visibility pop

#include "process/process.h"
#include "util/log.h"
#include "util/util.h"

__attribute__((cold)) void api_trace(const char *function, HSAKMT_STATUS status);

static inline HSAKMT_STATUS api_reply(const char *function, HSAKMT_STATUS status)
{
	if (log_enabled(LOG_DEBUG))
		api_trace(function, status);
	return status;
}

/* Every entry point returns through this, so that HSAKMT_DEBUG_LEVEL=7 traces it. */
#define reply(status) api_reply(__func__, status)

/*
 * Exports a function under a name that the header redirects. dlsym() and older headers reach that
 * name, so it keeps the structure that it had before the redirection.
 */
#define PLAIN_NAME(name) __asm__(#name) __attribute__((visibility("default")))

#define STATUS_NOT_OPEN HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED

/* Finds the open process and a GPU node of it, or gives the status for lacking either. */
HSAKMT_STATUS api_gpu(HSAuint32 node_id, struct process **process, const struct node **gpu);

/* For calls whose failures need no telling apart. */
static inline HSAKMT_STATUS status_or_error(int err)
{
	return err ? HSAKMT_STATUS_ERROR : HSAKMT_STATUS_SUCCESS;
}

/* The same for a feature that the driver or the GPU may lack. */
static inline HSAKMT_STATUS status_of_optional(int err)
{
	return err == -ENOTTY || err == -EOPNOTSUPP ? HSAKMT_STATUS_NOT_SUPPORTED
						    : status_or_error(err);
}
