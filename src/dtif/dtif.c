// SPDX-License-Identifier: MIT
/*
 * libdtif.so, which ROCr 7 loads in place of its built-in thunk. ROCr looks up each function with
 * dlsym(), and so finds those that are not here in libhsakmt.so.1 and libdrm, which this brings in.
 */
#pragma GCC visibility push(default)
#include "hsakmt/hsakmt.h"

void *DtifCreate(const char *client);
void DtifDestroy(void);
#pragma GCC visibility pop

#include <dlfcn.h>
#include <stdio.h>

#include "dtif/faults.h"

/* ROCr makes these four calls one at a time. */
static struct {
	HSAKMT_STATUS (*open)(void);
	HSAKMT_STATUS (*close)(void);
} thunk;

void *DtifCreate(const char *client)
{
	void *library = dlopen("libhsakmt.so.1", RTLD_LAZY | RTLD_NOLOAD);

	/* If AMD's was loaded first, it has answered for that name. */
	if (!library || !dlsym(library, "hsaKmtGetNodeProperties_396")) {
		fputs("hsakmt: libdtif.so cannot work with the libhsakmt.so.1 that this program has "
		      "loaded; start it with 'hsakmt run'\n",
		      stderr);
		return NULL;
	}
	thunk.open = dlsym(library, "hsaKmtOpenKFD");
	thunk.close = dlsym(library, "hsaKmtCloseKFD");
	return &thunk;
}

/* Closing has undone everything already. */
void DtifDestroy(void)
{
}

HSAKMT_STATUS HSAKMTAPI hsaKmtOpenKFD(void)
{
	HSAKMT_STATUS status;

	if (!thunk.open && !DtifCreate(NULL))
		return HSAKMT_STATUS_ERROR;

	/* ROCr expects a thunk of its own, and would give up if the program had opened this one. */
	status = thunk.open();
	if (status && status != HSAKMT_STATUS_KERNEL_ALREADY_OPENED)
		return status;

	status = faults_watch();
	if (status)
		thunk.close();
	return status;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtCloseKFD(void)
{
	if (!thunk.close)
		return HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED;
	faults_unwatch();
	return thunk.close();
}
