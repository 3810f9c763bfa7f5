// SPDX-License-Identifier: MIT
/* Maps an object's buffers on GPUs, and keeps its list true to the driver's state. */
#pragma once

#include "fmm/index.h"

/* The caller has acquired @obj, or is still building it. */

/* A failure maps it on none of @gpus that it was not on before. */
int mappings_add(struct index *index, const struct roster *roster, struct object *obj,
		 gpu_set gpus);

/* Maps it on @gpus, and on no others. */
int mappings_replace(struct index *index, const struct roster *roster, struct object *obj,
		     gpu_set gpus);
int mappings_clear(struct index *index, const struct roster *roster, struct object *obj);

/* Unmaps it first, and is otherwise like index_destroy(). */
int mappings_clear_and_destroy(struct index *index, const struct roster *roster,
			       struct object *obj);

/* Where it is mapped unless the caller says. */
gpu_set mappings_default(const struct roster *roster, const struct object *obj);
