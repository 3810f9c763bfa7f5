// SPDX-License-Identifier: MIT
/* Queries whose answers cannot change until the properties are released. Each is asked once. */
#pragma once

#include "virtio/guest.h"

struct question {
	struct wire_query request;
	uint32_t node;
	size_t list_bytes; /* of what follows the reply's fixed part */

	/* Refuses a reply that a caller could not safely use, or mends it. May be NULL. */
	HSAKMT_STATUS (*check)(struct guest *guest, const struct question *question,
			       struct wire_query_reply *answer);

	/* Copies from a checked reply to the caller's @out. It runs under the table's lock. */
	void (*deliver)(const struct question *question, const struct wire_query_reply *answer,
			void *out);
};

#define QUESTION(kind) .request = { WIRE_HEADER(WIRE_QUERY, struct wire_query), .type = (kind) }

/* Needs no lock. @out may be NULL, which gives INVALID_PARAMETER. */
HSAKMT_STATUS answer_get(const struct question *question, void *out);

/* The caller has the guest's lock. */
void answers_forget(struct guest *guest);
