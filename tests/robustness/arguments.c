// SPDX-License-Identifier: MIT
#include "robustness/arguments.h"

struct mistake mistake = { .wanted = NO_MISTAKE };

uint64_t choose(const char *argument, uint64_t good, bool tolerable, const uint64_t *bad,
		size_t count)
{
	unsigned int first = mistake.offered;

	mistake.offered += count;
	if (mistake.wanted < first || mistake.wanted >= mistake.offered)
		return good;

	mistake.argument = argument;
	mistake.tolerable = tolerable;
	mistake.value = bad[mistake.wanted - first];
	return mistake.value;
}

const HsaSharedMemoryHandle *shared_handle(void)
{
	static HsaSharedMemoryHandle copy;

	/* The last three words describe the buffer, and not every importer needs them. */
	for (size_t i = 0; i < ARRAY_SIZE(copy); i++)
		copy[i] = CHOOSE("word of the handle", world.shared[i], i >= 5, 0x7ffffff1);
	return POINTER(&copy);
}
