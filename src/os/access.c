// SPDX-License-Identifier: MIT
#include "os/access.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* What a user namespace shows for an owner that it cannot name. */
#define OVERFLOW_ID 65534

#define MAX_GROUPS   65536
#define GROUP_ACCESS (S_IRGRP | S_IWGRP)
#define ENTRY_SIZE   ((size_t)64 << 10) /* a group's line lists every member */

static bool is_member(gid_t group)
{
	gid_t *groups = calloc(MAX_GROUPS, sizeof(*groups));
	bool found = getegid() == group;

	for (int i = groups ? getgroups(MAX_GROUPS, groups) : 0; i > 0; i--)
		found |= groups[i - 1] == group;
	free(groups);
	return found;
}

/* Unlike access(), this leaves out security modules, and so can tell when one is the cause. */
static bool mode_permits(const struct stat *status)
{
	const bool mapped = status->st_uid != OVERFLOW_ID && status->st_gid != OVERFLOW_ID;
	mode_t needed = S_IROTH | S_IWOTH;

	if (mapped && !geteuid())
		return true;
	if (status->st_uid == geteuid() && status->st_uid != OVERFLOW_ID)
		needed = S_IRUSR | S_IWUSR;
	else if (status->st_gid != OVERFLOW_ID && is_member(status->st_gid))
		needed = GROUP_ACCESS;
	return (status->st_mode & needed) == needed;
}

static void read_group(struct access_facts *facts)
{
	char *buffer = malloc(2 * ENTRY_SIZE);
	struct passwd user, *has_user = NULL;
	struct group group, *has_group = NULL;

	if (buffer) {
		getgrgid_r(facts->group, &group, buffer, ENTRY_SIZE, &has_group);
		getpwuid_r(geteuid(), &user, buffer + ENTRY_SIZE, ENTRY_SIZE, &has_user);
	}
	if (has_group)
		snprintf(facts->group_name, sizeof(facts->group_name), "%s", group.gr_name);
	for (size_t i = 0; has_group && has_user && group.gr_mem[i]; i++)
		facts->listed |= !strcmp(group.gr_mem[i], user.pw_name);
	free(buffer);
}

static struct access_facts gather_facts(const char *path)
{
	struct access_facts facts = {
		.in_container = !access("/.dockerenv", F_OK) || !access("/run/.containerenv", F_OK),
	};
	struct statvfs mount;
	struct stat status;

	if (stat(path, &status))
		return facts;
	facts.mode = status.st_mode;
	facts.group = status.st_gid;
	facts.nodev = !statvfs(path, &mount) && mount.f_flag & ST_NODEV;
	facts.permitted = mode_permits(&status);
	facts.group_unmapped = status.st_gid == OVERFLOW_ID;
	read_group(&facts);
	return facts;
}

void access_choose_remedy(const struct access_facts *facts, const char *path, char *remedy,
			  size_t size)
{
	const unsigned int group = facts->group;

	if (!facts->mode)
		snprintf(remedy, size, "namei -l %s  # shows the directory that denies access",
			 path);
	else if (facts->nodev)
		snprintf(remedy, size, "mount the file system of %s without nodev", path);
	else if (facts->permitted)
		snprintf(remedy, size, "%s  # the mode allows it, so a security module must refuse",
			 SECURITY_LOG);
	else if (facts->group_unmapped)
		snprintf(
			remedy, size,
			"join the device's group on the host, and start this rootless container with --group-add keep-groups");
	else if (!group)
		snprintf(remedy, size,
			 "sudo groupadd -rf render && sudo chgrp render %s && sudo chmod g+rw %s"
			 "  # a udev rule makes it last",
			 path, path);
	else if ((facts->mode & GROUP_ACCESS) != GROUP_ACCESS)
		snprintf(remedy, size, "sudo chmod g+rw %s  # a udev rule makes it last", path);
	else if (facts->in_container || !facts->group_name[0])
		snprintf(remedy, size, "start the container with --group-add %u", group);
	else if (facts->listed)
		snprintf(remedy, size,
			 "newgrp %s  # or log in again, as this session predates your membership",
			 facts->group_name);
	else
		snprintf(remedy, size, "sudo usermod -aG %s \"$USER\"  # then log in again",
			 facts->group_name);
}

void access_report_denial(enum finding_cause cause, const char *path, int err)
{
	struct access_facts facts;
	char remedy[192] = "";

	switch (err) {
	case -EACCES:
		facts = gather_facts(path);
		access_choose_remedy(&facts, path, remedy, sizeof(remedy));
		break;
	case -EPERM:
	case -ENOENT:
		snprintf(remedy, sizeof(remedy), "start the container with --device %s", path);
		break;
	case -EINVAL: /* the driver is locked, as after a failed reset or an unplugged GPU */
	case -ENODEV:
	case -ENXIO:
		snprintf(remedy, sizeof(remedy),
			 "sudo modprobe -r amdgpu && sudo modprobe amdgpu  # or reboot");
		break;
	case -EMFILE:
		snprintf(remedy, sizeof(remedy), "raise the limit on open files (ulimit -n)");
		break;
	default:
		break;
	}
	finding_report(cause, remedy[0] ? remedy : NULL, "cannot open %s: %s", path,
		       strerror(-err));
}
