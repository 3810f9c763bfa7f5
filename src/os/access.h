// SPDX-License-Identifier: MIT
/* What to tell a person about a device that will not open. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "util/finding.h"

/* Lists what SELinux or AppArmor has refused. */
#define SECURITY_LOG "sudo journalctl -b -g 'avc:|apparmor='"

/* What decides how a process can get at a device that gave EACCES. */
struct access_facts {
	mode_t mode;
	gid_t group;
	char group_name[64]; /* empty if it has none here */
	bool nodev;	     /* its file system forbids devices */
	bool permitted;	     /* by its mode, for this process */
	bool group_unmapped; /* its group lies outside this user namespace */
	bool in_container;
	bool listed; /* the user is a member, but perhaps only since this session began */
};

void access_choose_remedy(const struct access_facts *facts, const char *path, char *remedy,
			  size_t size);

/* Reports that opening @path failed with @err, and what a person can do about it. */
void access_report_denial(enum finding_cause cause, const char *path, int err);
