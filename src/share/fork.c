// SPDX-License-Identifier: MIT
/* Leaves a child with nothing of what its parent shares or imports. */
#include "kfd/kfd.h"
#include "share/import.h"
#include "share/lock.h"
#include "share/server.h"
#include "share/table.h"
#include "util/cancel.h"

/* The state is @intact if the fork held share_lock. */
static void start_afresh(bool intact)
{
	NO_CANCELLATION;

	share_server_forget();
	share_requests_forget(intact);
	share_table_clear(intact);
	pthread_mutex_init(&share_offers_lock, NULL);
}

void share_forget_parent(void)
{
	start_afresh(false);
	pthread_mutex_init(&share_lock, NULL);
}

void share_before_fork(void)
{
	if (kfd_is_inherited())
		share_forget_parent();
	pthread_mutex_lock(&share_lock);
}

void share_after_fork_in_parent(void)
{
	pthread_mutex_unlock(&share_lock);
}

void share_after_fork_in_child(void)
{
	start_afresh(true);
	pthread_mutex_unlock(&share_lock);
}
