// SPDX-License-Identifier: MIT
/* How an entry point returns, in the main library and in the guest's. */
#pragma once

#include <errno.h>

#include "hsakmt/hsakmttypes.h"
#include "util/log.h"

#define STATUS_NOT_OPEN HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED

/* NULL if @status is none. */
const char *status_name(unsigned int status);

/* Returns @status, so that its callers need keep nothing across the call. */
__attribute__((cold)) HSAKMT_STATUS api_trace(const char *function, HSAKMT_STATUS status);

/* Failures take the cold call too, which has the compiler lay out each function for success. */
static inline HSAKMT_STATUS api_reply(const char *function, HSAKMT_STATUS status)
{
	return unlikely(status) || log_enabled(LOG_DEBUG) ? api_trace(function, status) : status;
}

/* Every entry point returns through this, so that HSAKMT_DEBUG_LEVEL=7 traces it. */
#define reply(status) api_reply(__func__, status)

/*
 * Exports a function under a name that the header redirects. dlsym() and older headers reach that
 * name, so it keeps the structure that it had before the redirection.
 */
#define PLAIN_NAME(name) __asm__(#name) __attribute__((visibility("default")))

/* For calls whose failures need no telling apart. */
static inline HSAKMT_STATUS status_or_error(int err)
{
	return unlikely(err) ? HSAKMT_STATUS_ERROR : HSAKMT_STATUS_SUCCESS;
}

/* The same for a feature that the driver or the GPU may lack. */
static inline HSAKMT_STATUS status_of_optional(int err)
{
	return err == -ENOTTY || err == -EOPNOTSUPP ? HSAKMT_STATUS_NOT_SUPPORTED
						    : status_or_error(err);
}
