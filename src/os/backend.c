// SPDX-License-Identifier: MIT
#include "os/backend.h"

READ_MOSTLY const struct backend *backend;

int backend_open(const struct backend *wanted, struct backend_info *info)
{
	const struct backend *chosen = backend ? backend : wanted;
	int err = chosen->open(info);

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
