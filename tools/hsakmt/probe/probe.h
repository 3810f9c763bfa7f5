// SPDX-License-Identifier: MIT
/* What the doctor and its probe agree on. */
#pragma once

#define PROBE_PROGRAM "hsakmt/count-gpus" /* below the libraries' directory */

/* Its one argument. */
#define PROBE_HIP  "HIP"
#define PROBE_ROCR "ROCr"

/* Its output ends with this and a number, unless the runtime ended it first. */
#define PROBE_MARK "\ncount-gpus: "

/* That number is a count of GPUs, or one of these. */
enum {
	PROBE_ABSENT = -1,
	PROBE_FAILED = -2,
};

#define PROBE_SECONDS 60
