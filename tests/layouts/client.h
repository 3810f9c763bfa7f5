// SPDX-License-Identifier: MIT
/* What client.c offers: calls that come from code linked to one of AMD's libraries. */
#pragma once

#include "hsakmt/hsakmt.h"

struct old_client {
	HSAKMT_STATUS (*open)(void);
	HSAKMT_STATUS (*get_node)(HSAuint32 node, void *props);
	HSAKMT_STATUS (*get_links)(HSAuint32 node, HSAuint32 count, void *links);
};
