// SPDX-License-Identifier: MIT
/*
 * Unix sockets that carry whole messages, and have names outside the file system. Only
 * socket_wait() blocks, and exec closes every descriptor. Failures are -errno.
 */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These return a descriptor. */
int socket_listen(const char *name);
int socket_accept(int listener);

/* -ECONNREFUSED if nobody listens, -EAGAIN if too many are waiting to be accepted. */
int socket_connect(const char *name);

bool socket_has_name(int socket, const char *name);
bool socket_peer_is_same_user(int socket);

/* Refuses all that follows, in every process that has the socket, and wakes whoever waits on it. */
void socket_shut_down(int socket);

/* Passes @fd along, unless it is negative. */
int socket_send(int socket, const void *message, size_t size, int fd);

/*
 * -EAGAIN if no message has come, -ECONNRESET if none will, -EPROTO for one of another size.
 * @fd, unless NULL, gets the descriptor that came along, or -1.
 */
int socket_receive(int socket, void *message, size_t size, int *fd);

#define SOCKET_FOREVER UINT64_MAX

/* Polls until @deadline, in the time of clock_now_ns(). -ETIMEDOUT if nothing happened by then. */
int socket_wait(struct pollfd *sockets, unsigned int count, uint64_t deadline);
