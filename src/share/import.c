// SPDX-License-Identifier: MIT
/* Asks another process, or this one, for the dma-buf behind a ticket. */
#include "share/import.h"

#include "kfd/kfd.h"
#include "os/clock.h"
#include "os/socket.h"
#include "os/thread.h"
#include "share/lock.h"
#include "share/protocol.h"
#include "util/cancel.h"
#include "util/util.h"

#define TIME_LIMIT     (10000 * NS_PER_MS)
#define RETRY_PAUSE_MS 1
#define MAX_ERRNO      4095

struct request {
	const struct share_ticket *ticket;
	share_use_fn *use;
	void *context;
	uint64_t deadline;
	int socket;
	struct request *next;
};

/* Those whose socket is open. share_lock protects the list. */
static struct request *requests;

static int open_request(struct request *request)
{
	request->socket = socket_connect(server_name(request->ticket->server).text);
	if (request->socket < 0)
		return request->socket == -ECONNREFUSED ? -ERR_NOT_OFFERED : request->socket;

	request->next = requests;
	requests = request;
	return 0;
}

static void close_request(struct request *request)
{
	struct request **link = &requests;

	while (*link != request)
		link = &(*link)->next;
	*link = request->next;
	sys_close(request->socket);
}

static int send_and_wait(const struct request *request)
{
	struct pollfd polled = { request->socket, POLLIN, 0 };
	int err;

	/* First, so that another user who has taken the name sees nothing of the ticket. */
	if (!socket_peer_is_same_user(request->socket))
		return -ERR_OTHER_USER;

	err = socket_send(request->socket, request->ticket, sizeof(*request->ticket), -1);
	if (!err)
		err = socket_wait(&polled, 1, request->deadline);
	return err == -ETIMEDOUT ? -ERR_NO_ANSWER : err;
}

static int use_reply(const struct request *request)
{
	struct share_reply reply;
	int fd, err = socket_receive(request->socket, &reply, sizeof(reply), &fd);

	if (err)
		return err;
	if (fd < 0)
		return reply.error < 0 && reply.error >= -MAX_ERRNO ? reply.error : -EPROTO;

	err = request->use(request->context, fd, &reply.details);
	sys_close(fd);
	return err;
}

static int ask_once(struct request *request)
{
	int err;

	pthread_mutex_lock(&share_lock);
	err = open_request(request);
	pthread_mutex_unlock(&share_lock);
	if (err)
		return err;

	err = send_and_wait(request);

	pthread_mutex_lock(&share_lock);
	if (!err)
		err = use_reply(request);
	close_request(request);
	pthread_mutex_unlock(&share_lock);
	return err;
}

int share_fetch(const struct share_ticket *ticket, share_use_fn *use, void *context)
{
	NO_CANCELLATION;
	struct request request = { ticket, use, context, .deadline = clock_now_ns() + TIME_LIMIT };
	int err;

	/* The driver would say the same, but after a raw clone() the lock may be held for good. */
	if (kfd_is_inherited())
		return -EBADF;

	/* An exporter that hangs up may be crowded. If it has gone, the next attempt finds out. */
	while ((err = ask_once(&request)) == -EAGAIN || err == -ECONNRESET) {
		if (clock_now_ns() >= request.deadline)
			return -ERR_NO_ANSWER;
		thread_sleep(RETRY_PAUSE_MS);
	}
	return err;
}

void share_requests_forget(bool intact)
{
	for (struct request *request = requests; intact && request; request = request->next)
		sys_close(request->socket);
	requests = NULL;
}
