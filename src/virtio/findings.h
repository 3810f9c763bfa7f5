// SPDX-License-Identifier: MIT
#pragma once

#include "util/finding.h"

/* hsakmt_watch_findings() of the guest library, which has findings of its own. */
__attribute__((visibility("default"))) void
vhsakmt_watch_findings(void (*watcher)(const struct finding *finding, void *data), void *data);
