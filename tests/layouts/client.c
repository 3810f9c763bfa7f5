// SPDX-License-Identifier: MIT
/* A module with the symbols of a client of AMD's library. IMPORTS and DEFINES add one each. */
#include "client.h"

#define VISIBLE __attribute__((visibility("default")))

__asm__(".symver old_node, hsaKmtGetNodeProperties@HSAKMT_1");
__asm__(".symver old_links, hsaKmtGetNodeIoLinkProperties@HSAKMT_1");
VISIBLE HSAKMT_STATUS old_node(HSAuint32 node, void *props);
VISIBLE HSAKMT_STATUS old_links(HSAuint32 node, HSAuint32 count, void *links);

#ifdef IMPORTS
VISIBLE __typeof__(&IMPORTS) imported = IMPORTS;
#endif
#ifdef IS_ROCR
VISIBLE int hsa_init;
#endif
#ifdef DEFINES
VISIBLE int DEFINES;
#endif

static HSAKMT_STATUS open_kfd(void)
{
	return hsaKmtOpenKFD();
}

static HSAKMT_STATUS get_node(HSAuint32 node, void *props)
{
	return old_node(node, props);
}

static HSAKMT_STATUS get_links(HSAuint32 node, HSAuint32 count, void *links)
{
	return old_links(node, count, links);
}

VISIBLE const struct old_client old_client = { open_kfd, get_node, get_links };
