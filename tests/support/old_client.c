// SPDX-License-Identifier: MIT
#include "support/old_client.h"

#include <dlfcn.h>

#include "support/edit.h"

const struct old_client *load_old_client(const char *name)
{
	void *module = dlopen(PATH(OLD_CLIENTS "/%s.so", name), RTLD_NOW);
	const struct old_client *client;
	HSAKMT_STATUS status;

	ck_assert_msg(module, "%s", dlerror());
	client = dlsym(module, "old_client");
	status = client->open();
	if (status != HSAKMT_STATUS_KERNEL_ALREADY_OPENED)
		assert_ok(status);
	return client;
}
