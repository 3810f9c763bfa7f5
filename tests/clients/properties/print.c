// SPDX-License-Identifier: MIT
/* Prints all that a libhsakmt says of the topology, by offset so that no field is forgotten. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hsakmt/hsakmt.h"

/* The library that this is compared with knows no later fields. */
#define ROCM_7_0_NODE_SIZE 368

#define MUST(call) must(call, #call)

static void must(HSAKMT_STATUS status, const char *call)
{
	if (status) {
		fprintf(stderr, "%s gave status %d\n", call, status);
		exit(EXIT_FAILURE);
	}
}

/* Leaves out the words that are 0. */
static void print_words(const void *object, size_t size)
{
	for (size_t offset = 0; offset < size; offset += sizeof(HSAuint32)) {
		HSAuint32 word;

		memcpy(&word, (const char *)object + offset, sizeof(word));
		if (word)
			printf(" %zu:%x", offset, word);
	}
	putchar('\n');
}

static void print_node(HSAuint32 id, HsaNodeProperties node)
{
	printf("node %u named ", id);
	for (const HSAuint16 *unit = node.MarketingName; *unit; unit++)
		putchar(*unit);
	printf("\nnode %u chip %s has %u bytes of VGPRs\n", id, node.AMDName, node.VGPRSizePerCU);

	memset(node.MarketingName, 0, sizeof(node.MarketingName));
	node.VGPRSizePerCU = 0;
	printf("node %u", id);
	print_words(&node, ROCM_7_0_NODE_SIZE);
}

static void print_banks(HSAuint32 id, HSAuint32 count)
{
	HsaMemoryProperties *banks = calloc(count + 1, sizeof(*banks));

	MUST(hsaKmtGetNodeMemoryProperties(id, count, banks));
	for (HSAuint32 i = 0; banks && i < count; i++) {
		/* mmap() chooses this one. */
		if (banks[i].HeapType == HSA_HEAPTYPE_MMIO_REMAP)
			banks[i].VirtualBaseAddress = !!banks[i].VirtualBaseAddress;
		printf("node %u bank %u", id, i);
		print_words(&banks[i], sizeof(*banks));
	}
	free(banks);
}

/* CPU caches may come in the order of a directory, so only GPUs' are numbered. */
static void print_caches(HSAuint32 id, const HsaNodeProperties *node)
{
	HsaCacheProperties *caches = calloc(node->NumCaches + 1, sizeof(*caches));

	MUST(hsaKmtGetNodeCacheProperties(id, 0, node->NumCaches, caches));
	for (HSAuint32 i = 0; caches && i < node->NumCaches; i++) {
		printf("node %u cache %u", id, node->KFDGpuID ? i : 0);
		print_words(&caches[i], sizeof(*caches));
	}
	free(caches);
}

static void print_links(HSAuint32 id, HSAuint32 count)
{
	HsaIoLinkProperties *links = calloc(count + 1, sizeof(*links));

	MUST(hsaKmtGetNodeIoLinkProperties(id, count, links));
	for (HSAuint32 i = 0; links && i < count; i++) {
		printf("node %u link %u", id, i);
		print_words(&links[i], sizeof(*links));
	}
	free(links);
}

int main(void)
{
	HsaSystemProperties system;

	MUST(hsaKmtOpenKFD());
	MUST(hsaKmtAcquireSystemProperties(&system));
	printf("system");
	print_words(&system, sizeof(system));

	for (HSAuint32 id = 0; id < system.NumNodes; id++) {
		HsaNodeProperties node;

		MUST(hsaKmtGetNodeProperties(id, &node));
		print_node(id, node);
		print_banks(id, node.NumMemoryBanks);
		print_caches(id, &node);
		print_links(id, node.NumIOLinks);
	}
	return EXIT_SUCCESS;
}
