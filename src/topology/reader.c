// SPDX-License-Identifier: MIT
#include "topology/reader.h"

#include <stdio.h>

#include "os/file.h"
#include "topology/scan.h"

int read_number(int dir, const char *path, uint32_t *number)
{
	char text[32];
	const char *at = text;
	int err = file_read(dir, path, text, sizeof(text));

	if (err)
		return err;
	scan_blanks(&at);
	return scan_u32(&at, number) && scan_line_end(&at) ? 0 : -ERR_NOT_A_NUMBER;
}

int report_damage(struct reader *reader, uint32_t sysfs_id, const char *file, const char *fault,
		  const char *loser)
{
	const struct snapshot *snapshot = reader->snapshot;
	uint32_t generation;

	/* The driver rebuilds the whole tree when a GPU comes or goes, which is no damage. */
	if (!read_number(reader->root, "generation_id", &generation) &&
	    generation != snapshot->sources.generation)
		return -ERR_TOPOLOGY_CHANGED;

	reader->saw_damage = true;
	finding_report(FINDING_DAMAGED_TOPOLOGY, NULL, "%s/nodes/%u/%s: %s; the %s is left out",
		       snapshot->root, sysfs_id, file, fault, loser);
	return LEFT_OUT;
}

int report_bad_property(struct reader *reader, uint32_t sysfs_id, const char *file,
			const char *property, const char *loser)
{
	char fault[64];

	snprintf(fault, sizeof(fault), "%s is missing or wrong", property);
	return report_damage(reader, sysfs_id, file, fault, loser);
}

/* Byte for byte, since ROCr narrows it again that way. */
void set_marketing_name(HsaNodeProperties *props, const char *name)
{
	for (size_t i = 0; i < HSA_PUBLIC_NAME_SIZE - 1; i++) {
		props->MarketingName[i] = (unsigned char)*name;
		if (*name)
			name++;
	}
}
