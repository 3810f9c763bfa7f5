// SPDX-License-Identifier: MIT
/*
 * The thread takes no lock but share_lock and allocates nothing, so that it answers whatever the
 * process's other threads are doing. It never waits for one importer: those that have not spoken
 * yet are polled together.
 */
#include "share/server.h"

#include <stdatomic.h>
#include <string.h>

#include "kfd/memory.h"
#include "os/clock.h"
#include "os/random.h"
#include "os/socket.h"
#include "os/thread.h"
#include "share/lock.h"
#include "share/protocol.h"
#include "share/table.h"
#include "util/util.h"

/* A peer that is dropped for either limit connects again, if it is an importer. */
#define MAX_SILENT_PEERS 16
#define SILENCE_LIMIT	 (1000 * NS_PER_MS)

#define SHORTAGE_PAUSE_MS 10
#define NAME_TRIES	  8

struct peer {
	int socket;
	uint64_t deadline;
};

static struct server {
	bool is_listening;
	atomic_bool is_stopping;
	int listener;
	uint32_t number;
	pthread_t thread;
	unsigned int peer_count;
	struct peer peers[MAX_SILENT_PEERS]; /* the oldest first */
} server;

static int export_buffer(const struct share_ticket *ticket, struct share_details *details, int *fd)
{
	const struct share *share = share_table_find(ticket);

	if (!share)
		return -ERR_NOT_OFFERED;
	/* Its handle may be another buffer's by now, or the driver may yet refuse the free. */
	if (share->is_being_freed)
		return -EAGAIN;
	*details = share->details;
	return kfd_export_dmabuf(share->handle, fd);
}

/* False if the peer has not spoken yet. */
static bool answer(int socket)
{
	struct share_reply reply = { 0 };
	struct share_ticket ticket;
	int err = socket_receive(socket, &ticket, sizeof(ticket), NULL), fd = -1;

	if (err)
		return err != -EAGAIN;

	reply.error = export_buffer(&ticket, &reply.details, &fd);
	socket_send(socket, &reply, sizeof(reply), fd);
	if (fd >= 0)
		sys_close(fd);
	return true;
}

static void drop_peer(unsigned int index)
{
	struct peer *peer = &server.peers[index];

	sys_close(peer->socket);
	memmove(peer, peer + 1, (--server.peer_count - index) * sizeof(*peer));
}

static int admit_peer(void)
{
	int socket = socket_accept(server.listener);

	if (socket < 0)
		return socket == -EAGAIN ? 0 : socket;

	if (!socket_peer_is_same_user(socket) || answer(socket)) {
		sys_close(socket);
		return 0;
	}
	if (server.peer_count == MAX_SILENT_PEERS)
		drop_peer(0);
	server.peers[server.peer_count++] = (struct peer){ socket, clock_now_ns() + SILENCE_LIMIT };
	return 0;
}

/* Waits for something to do, and does it. -ESHUTDOWN when the thread is to end. */
static int serve_once(void)
{
	struct pollfd polled[1 + MAX_SILENT_PEERS] = { { server.listener, POLLIN, 0 } };
	unsigned int count = server.peer_count;
	int err;

	for (unsigned int i = 0; i < count; i++)
		polled[1 + i] = (struct pollfd){ server.peers[i].socket, POLLIN, 0 };
	err = socket_wait(polled, 1 + count, count ? server.peers[0].deadline : SOCKET_FOREVER);
	if (server.is_stopping || polled[0].revents & POLLNVAL)
		return -ESHUTDOWN;

	pthread_mutex_lock(&share_lock);
	while (count--)
		if (polled[1 + count].revents ? answer(server.peers[count].socket)
					      : server.peers[count].deadline <= clock_now_ns())
			drop_peer(count);
	if (polled[0].revents)
		err = admit_peer();
	pthread_mutex_unlock(&share_lock);
	return err == -ETIMEDOUT ? 0 : err;
}

static void *serve(void *unused)
{
	int err;

	pthread_setname_np(pthread_self(), "hsakmt-share");
	/* A connection that cannot be accepted stays ready, which would make this spin. */
	while ((err = serve_once()) != -ESHUTDOWN)
		if (err)
			thread_sleep(SHORTAGE_PAUSE_MS);
	return NULL;
}

/* Each start takes a new name, so whoever binds an old one meets only tickets that are void. */
static int open_listener(void)
{
	int result = -EADDRINUSE;

	for (int tries = 0; result == -EADDRINUSE && tries < NAME_TRIES; tries++) {
		result = random_fill(&server.number, sizeof(server.number));
		if (!result)
			result = socket_listen(server_name(server.number).text);
	}
	server.listener = result;
	server.is_listening = result >= 0;
	return MIN(result, 0);
}

/* A descriptor that has lost the name was closed by the host, and is now something else. */
static void close_if_ours(int socket)
{
	if (socket_has_name(socket, server_name(server.number).text))
		sys_close(socket);
}

void share_server_forget(void)
{
	for (unsigned int i = 0; i < server.peer_count; i++)
		close_if_ours(server.peers[i].socket);
	if (server.is_listening)
		close_if_ours(server.listener);
	server.peer_count = 0;
	server.is_listening = false;
	server.is_stopping = false;
}

int share_server_start(uint32_t *number)
{
	int err = 0;

	pthread_mutex_lock(&share_lock);
	if (!server.is_listening) {
		err = open_listener();
		if (!err)
			err = thread_start(&server.thread, serve);
		if (err)
			share_server_forget();
	}
	*number = server.number;
	pthread_mutex_unlock(&share_lock);
	return err;
}

void share_server_stop(void)
{
	if (!server.is_listening)
		return;
	server.is_stopping = true;
	socket_shut_down(server.listener);
	pthread_join(server.thread, NULL);

	pthread_mutex_lock(&share_lock);
	share_server_forget();
	pthread_mutex_unlock(&share_lock);
}
