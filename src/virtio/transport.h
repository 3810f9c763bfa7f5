// SPDX-License-Identifier: MIT
/*
 * Carries requests to the host and its replies back. The caller holds the guest's lock, so one
 * thread at a time owns the reply area. Replies are copied out before anything in them is read.
 */
#pragma once

#include <stdatomic.h>

#include "util/util.h"
#include "virtio/virtgpu.h"

/* The most that one call may send, and may be sent. A list of caches is the largest reply. */
#define MAX_REQUEST_BYTES (8 * KIB)
#define MAX_CACHES	  2048
#define MAX_REPLY_BYTES	  (sizeof(struct wire_query_reply) + MAX_CACHES * sizeof(HsaCacheProperties))

struct transport {
	int fd;
	uint64_t blob_alignment;
	unsigned int timeout_ms;
	atomic_bool host_is_lost;
	uint32_t last_serial;
	struct mapping area;
	char *replies;
	char requests[MAX_REQUEST_BYTES];
};

struct message {
	struct wire_request *request;
	struct wire_reply *reply; /* NULL if there is none; else its size says how much came */
	uint32_t least, room;	  /* the bounds of a successful reply's size */
	HSAKMT_STATUS status;	  /* out */
};

/* A message whose reply fills the structure @reply. */
#define MESSAGE(request, reply) \
	((struct message){ &(request).header, &(reply).header, sizeof(reply), sizeof(reply), 0 })

HSAKMT_STATUS transport_open(struct transport *transport, unsigned int timeout_ms);
void transport_close(struct transport *transport);

/* Makes one round trip for all @messages, and sets the status of each. Returns the first failure.
 */
HSAKMT_STATUS transport_exchange(struct transport *transport, struct message *messages,
				 unsigned int count);

#define transport_call(transport, request, reply) \
	transport_exchange(transport, &MESSAGE(request, reply), 1)

/*
 * Sends a request that undoes something, without waiting. The host carries it out before all that
 * is sent later. If the host is lost there is nothing to undo, and this succeeds.
 */
HSAKMT_STATUS transport_post(struct transport *transport, struct wire_request *request);

/* Logs that the host has replied with a bad @what, and returns the status for that. */
__attribute__((cold)) HSAKMT_STATUS bad_reply(const char *what);

/* The status for 0 or a -errno, from the guest's kernel or from the host. */
HSAKMT_STATUS status_of(int err);
