// SPDX-License-Identifier: MIT
/* Explains why a device file would not open. */
#pragma once

#include "util/finding.h"

/* Reports that opening @path gave @err, with the group to join where that would mend it. */
void access_report_denial(enum finding_cause cause, const char *path, int err);
