// SPDX-License-Identifier: MIT
/* Each line of the input is what follows HSA_OVERRIDE_GFX_VERSION in an entry of the environment.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "topology/override.h"
#include "util/util.h"

static void read_environment(char *text, struct overrides *overrides)
{
	char *entries[3 * MAX_GPUS + 1] = { 0 }, **real = environ;
	size_t count = 0;

	while (text && count < ARRAY_SIZE(entries) - 1)
		assert(asprintf(&entries[count++], "HSA_OVERRIDE_GFX_VERSION%s",
				strsep(&text, "\n")) > 0);
	environ = entries;
	overrides_read(overrides);
	environ = real;
	while (count)
		free(entries[--count]);
}

/* Whatever was accepted fits the public field, and means the same when it is written back. */
static void check_version(uint32_t gfx)
{
	HSA_ENGINE_ID id = gfx_engine_id(gfx);
	uint32_t again;
	char text[32];

	snprintf(text, sizeof(text), "%u.%u.%u", id.ui32.Major, id.ui32.Minor, id.ui32.Stepping);
	assert(override_parse(text, &again) && again == gfx);
}

void fuzz(char *text)
{
	struct node nodes[] = {
		{ .id = 0 },
		{ .id = 1, .gpu_id = 11, .gfx = GFX(9, 0, 10) },
		{ .id = 2, .gpu_id = 12, .gfx = GFX(10, 3, 2) },
	};
	struct overrides overrides;

	read_environment(text, &overrides);
	for (struct node *gpu = nodes + 1; gpu < nodes + ARRAY_SIZE(nodes); gpu++) {
		uint32_t gfx = overrides_choose(&overrides, gpu->id, gpu->gfx);

		check_version(gfx);
		gpu->props.OverrideEngineId = gfx_engine_id(gfx);
	}
	overrides_report(&overrides, nodes, ARRAY_SIZE(nodes));
}
