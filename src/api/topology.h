// SPDX-License-Identifier: MIT
/* The two queries whose structures have changed, for each layout's entry point to call. */
#pragma once

#include "api/api.h"

/* Stores @links in the caller's @array. */
typedef void link_writer(void *array, const HsaIoLinkProperties *links, uint32_t count);

link_writer api_write_links;

/* Fills the first @size bytes of @props. @array_count, unless NULL, gets that of shader arrays. */
HSAKMT_STATUS api_node_properties(HSAuint32 node_id, HsaNodeProperties *props, size_t size,
				  uint32_t *array_count);
HSAKMT_STATUS api_link_properties(HSAuint32 node_id, HSAuint32 count, void *array,
				  link_writer *write);
