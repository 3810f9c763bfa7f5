// SPDX-License-Identifier: MIT
/*
 * The kinds of client. AMD changed structures and behaviour between releases but kept one symbol
 * version, HSAKMT_1. So we tell a caller's release from the other symbols of its object.
 */
#pragma once

#include "fmm/fmm.h"

struct client {
	const char *releases; /* of ROCm */
	const char *marks[4]; /* symbols that no earlier client has */
	unsigned int layout;  /* its value of HSAKMT_1_LAYOUT */

	/* HsaNodeProperties: */
	bool has_neural_cores;
	bool has_capability2;
	bool has_override;     /* without that field, an override replaces EngineId */
	bool has_xcc_count;    /* without it, the last two fields come one word earlier */
	bool banks_are_arrays; /* NumShaderBanks counts shader arrays and not engines */
	/* HsaIoLinkProperties: */
	bool has_sdma_mask;

	struct fmm_habits habits;
};

/* For an entry point: an address in the code that called it. */
#define CALLER __builtin_return_address(0)

/* The kind of the code at @caller, or NULL if that was not linked to one of AMD's libraries. */
const struct client *client_at(const void *caller);

/* The kind that HSAKMT_1_LAYOUT names. */
const struct client *client_by_default(void);

/* Forgets what client_at() has found, since other code may come to be loaded in its place. */
void client_forget_callers(void);
