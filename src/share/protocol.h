// SPDX-License-Identifier: MIT
/* One connection carries one ticket to the exporter, and one reply back. */
#pragma once

#include <stdio.h>

#include "share/share.h"

/* The dma-buf comes with it, unless there is an error. */
struct share_reply {
	int32_t error; /* -EAGAIN asks the importer to come again */
	struct share_details details;
};

struct server_name {
	char text[sizeof("hsakmt-12345678")];
};

static inline struct server_name server_name(uint32_t server)
{
	struct server_name name;

	snprintf(name.text, sizeof(name.text), "hsakmt-%08x", server);
	return name;
}
