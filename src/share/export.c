// SPDX-License-Identifier: MIT
/* Offers and withdraws buffers. The server runs exactly while there is an offer. */
#include <stdlib.h>

#include "kfd/memory.h"
#include "os/random.h"
#include "share/lock.h"
#include "share/server.h"
#include "share/table.h"
#include "util/cancel.h"
#include "util/util.h"

static void unlock_offers(void)
{
	if (share_table_is_empty())
		share_server_stop();
	pthread_mutex_unlock(&share_offers_lock);
}

/* The driver keeps the first dma-buf with the buffer, and gives the same one to each importer. */
static int try_export(const struct share *share, share_use_fn *check, void *context)
{
	int fd, err;

	pthread_mutex_lock(&share_lock);
	err = kfd_export_dmabuf(share->handle, &fd);
	if (!err) {
		err = check(context, fd, &share->details);
		sys_close(fd);
	}
	pthread_mutex_unlock(&share_lock);
	return err;
}

static int publish(struct share *share)
{
	int err = random_fill(share->ticket.secret, sizeof(share->ticket.secret));

	if (!err)
		err = share_server_start(&share->ticket.server);
	if (err)
		return err;

	pthread_mutex_lock(&share_lock);
	err = share_table_add(share);
	pthread_mutex_unlock(&share_lock);
	return err;
}

int share_offer(uint64_t handle, const struct share_details *details, share_use_fn *check,
		void *context, struct share **share)
{
	NO_CANCELLATION;
	struct share *made = malloc(sizeof(*made));
	int err;

	if (!made)
		return -ENOMEM;
	*made = (struct share){ .ticket.format = SHARE_FORMAT,
				.details = *details,
				.handle = handle };

	pthread_mutex_lock(&share_offers_lock);
	err = try_export(made, check, context);
	if (!err)
		err = publish(made);
	unlock_offers();

	if (err)
		free(made);
	else
		*share = made;
	return err;
}

static void mark_being_freed(struct share *share, bool value)
{
	pthread_mutex_lock(&share_lock);
	share->is_being_freed = value;
	pthread_mutex_unlock(&share_lock);
}

static void withdraw(struct share *share)
{
	NO_CANCELLATION;

	pthread_mutex_lock(&share_offers_lock);
	pthread_mutex_lock(&share_lock);
	share_table_remove(share);
	pthread_mutex_unlock(&share_lock);
	unlock_offers();
	free(share);
}

int share_free_buffer(struct share *share)
{
	int err;

	/* The driver would say the same, but after a raw clone() the lock may be held for good. */
	if (kfd_is_inherited())
		return -EBADF;

	mark_being_freed(share, true);
	err = kfd_free(share->handle);
	if (err)
		mark_being_freed(share, false);
	else
		withdraw(share);
	return err;
}
