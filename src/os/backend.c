// SPDX-License-Identifier: MIT
#include "os/backend.h"

const struct backend *backend;

int backend_open(struct backend_info *info)
{
	const struct backend *chosen = backend;
	int err;

	if (!chosen)
		chosen = model_is_requested() ? &model_backend : &native_backend;

	err = chosen->open(info);
	if (!err && !backend)
		backend = chosen;
	return err;
}

void backend_forget_parent(void)
{
	if (backend)
		backend->forget_parent();
	backend = NULL;
}
