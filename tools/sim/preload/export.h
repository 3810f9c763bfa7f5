// SPDX-License-Identifier: MIT
/* How libc's entry points are taken over. */
#pragma once

#include "base/host.h"
#include "control/calls.h"
#include "control/setup.h"

/* Exports @function as libc's @name, whatever the headers have declared or renamed that to. */
#define EXPORT(function, name)                                   \
	extern __typeof__(function) export_##name __asm__(#name) \
		__attribute__((alias(#function), visibility("default")))

/* The same for a function with a large-file twin, which on 64-bit systems is identical. */
#define EXPORT_WITH_64(function, name) \
	EXPORT(function, name);        \
	EXPORT(function, name##64)
