// SPDX-License-Identifier: MIT
/* Which thunk the system's ROCr would use, and what would make it use this one. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "doctor.h"
#include "rocr.h"

#define USE_RUN "start programs with 'hsakmt run -- PROGRAM'"

static struct path our_library(void)
{
	struct path path;
	Dl_info info;

	if (!dladdr(dlsym(RTLD_NEXT, "hsaKmtGetNodeProperties_396"), &info) ||
	    !realpath(info.dli_fname, path.text))
		path.text[0] = '\0';
	return path;
}

static void check_loaded(const struct rocr *rocr, const char *ours)
{
	const char *library = rocr->library.text;

	if (!library[0])
		report_problem(WARNING, "no-library",
			       "sudo ldconfig  # or add its directory to LD_LIBRARY_PATH",
			       "%s needs libhsakmt.so.1, and the loader does not find %s",
			       rocr->path.text, ours);
	else if (!strcmp(library, ours))
		report_fact(FINE, "%s loads this library, %s", rocr->path.text, ours);
	else
		report_fact(NOTE,
			    "%s loads %s, and not this library, %s; to change that, install this "
			    "one in its place, or " USE_RUN,
			    rocr->path.text, library, ours);
}

static void check_dtif(const struct rocr *rocr, const char *ours)
{
	const struct path dtif = library_path("libdtif.so");

	if (!dtif.text[0])
		report_problem(
			WARNING, "no-dtif", "unset HSA_ENABLE_DTIF  # and " USE_RUN,
			"HSA_ENABLE_DTIF makes %s load libdtif.so, which the loader does not find",
			rocr->path.text);
	else if (thunk_of(dtif.text).kind == THUNK_LOADED)
		report_fact(FINE, "%s uses this library, %s, through %s", rocr->path.text, ours,
			    dtif.text);
	else
		report_fact(NOTE, "%s uses %s, and not this library; to change that, " USE_RUN,
			    rocr->path.text, dtif.text);
}

void doctor_check_runtime(void)
{
	const struct path ours = our_library();
	struct rocr rocr;

	if (!rocr_of_system(&rocr))
		report_fact(NOTE, "the loader finds no ROCr (" ROCR ")");
	else if (rocr.thunk.yields_to_dtif && dtif_is_enabled())
		check_dtif(&rocr, ours.text);
	else if (rocr.thunk.kind == THUNK_LOADED)
		check_loaded(&rocr, ours.text);
	else if (rocr.thunk.kind == THUNK_OURS)
		report_fact(FINE, "%s has a copy of this library built in", rocr.path.text);
	else
		report_fact(NOTE,
			    "%s has AMD's thunk built in, and does not use this library; to "
			    "change that, %s",
			    rocr.path.text, rocr.thunk.yields_to_dtif ? USE_RUN : REBUILD_REMEDY);
}
