// SPDX-License-Identifier: MIT
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "util/finding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_finding(const struct finding *finding, void *data)
{
	assert(finding->message[0] && !strpbrk(finding->message, "\n\r\033"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup(size ? (const char *)data : "", size);

	assert(text);
	hsakmt_watch_findings(check_finding, NULL);
	fuzz(text);
	free(text);
	return 0;
}
