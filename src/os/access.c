// SPDX-License-Identifier: MIT
#include "os/access.h"

#include <errno.h>
#include <grp.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* Names the group that may use @path. Joining root's is no advice, and udev's choice is render. */
static void name_group(const char *path, char *name, size_t size)
{
	struct group entry, *found = NULL;
	char members[8192];
	struct stat status;

	if (stat(path, &status) || !status.st_gid)
		snprintf(name, size, "render");
	else if (!getgrgid_r(status.st_gid, &entry, members, sizeof(members), &found) && found)
		snprintf(name, size, "%s", found->gr_name);
	else
		snprintf(name, size, "%u", (unsigned int)status.st_gid);
}

void access_report_denial(enum finding_cause cause, const char *path, int err)
{
	char remedy[160] = "", group[64];

	if (err == -EACCES) {
		name_group(path, group, sizeof(group));
		snprintf(remedy, sizeof(remedy),
			 "sudo usermod -aG %s \"$USER\"  # then log in again", group);
	} else if (err == -EPERM || err == -ENOENT) {
		snprintf(remedy, sizeof(remedy), "start the container with --device %s", path);
	}
	finding_report(cause, remedy[0] ? remedy : NULL, "cannot open %s: %s", path,
		       strerror(-err));
}
