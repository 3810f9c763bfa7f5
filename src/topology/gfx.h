// SPDX-License-Identifier: MIT
/* Which instruction set a GPU has. Versions are GFX() values; 0 means unknown. */
#pragma once

#include "hsakmt/hsakmttypes.h"

/* gfx90a is GFX(9, 0, 10). These order as numbers. */
#define GFX(major, minor, stepping) ((uint32_t)((major) << 16 | (minor) << 8 | (stepping)))
#define GFX_MAJOR(gfx)		    ((gfx) >> 16)
#define GFX_MINOR(gfx)		    ((gfx) >> 8 & 0xff)
#define GFX_STEPPING(gfx)	    ((gfx) & 0xff)

#define GFX_OLDEST GFX(7, 0, 0)

/* The most that HSA_ENGINE_ID can hold. */
#define GFX_MAX_MAJOR 63

/* For printf(): the name that compilers use, such as gfx90a. */
#define GFX_FORMAT    "gfx%u%x%x"
#define GFX_ARGS(gfx) GFX_MAJOR(gfx), GFX_MINOR(gfx), GFX_STEPPING(gfx)

struct chip {
	uint32_t gfx;
	const char *name; /* NULL for chips that go by their version */
};

/* @target_version is the driver's decimal gfx_target_version, or 0 if it gives none. */
struct chip gfx_identify(uint16_t device_id, uint32_t target_version);

HSA_ENGINE_ID gfx_engine_id(uint32_t gfx);
