// SPDX-License-Identifier: MIT
#include "os/socket.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "os/clock.h"
#include "util/util.h"

#define DESCRIPTOR_FLAGS (SOCK_CLOEXEC | SOCK_NONBLOCK)

struct address {
	struct sockaddr_un name;
	socklen_t size;
};

union one_descriptor {
	struct cmsghdr header;
	char space[CMSG_SPACE(sizeof(int))];
};

/* A leading zero puts the name in the abstract namespace, where it lasts as long as its socket. */
static struct address address_of(const char *name)
{
	struct address address = { .name.sun_family = AF_UNIX };
	size_t length = strnlen(name, sizeof(address.name.sun_path) - 1);

	memcpy(address.name.sun_path + 1, name, length);
	address.size = offsetof(struct sockaddr_un, sun_path) + 1 + length;
	return address;
}

static int open_socket(const char *name, bool listens)
{
	struct address address = address_of(name);
	const struct sockaddr *target = (const struct sockaddr *)&address.name;
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | DESCRIPTOR_FLAGS, 0), err;

	if (fd < 0)
		return -errno;
	if (listens ? !bind(fd, target, address.size) && !listen(fd, SOMAXCONN)
		    : !connect(fd, target, address.size))
		return fd;

	err = -errno;
	close(fd);
	return err;
}

int socket_listen(const char *name)
{
	return open_socket(name, true);
}

int socket_connect(const char *name)
{
	return open_socket(name, false);
}

int socket_accept(int listener)
{
	int fd = accept4(listener, NULL, NULL, DESCRIPTOR_FLAGS);

	return fd < 0 ? -errno : fd;
}

bool socket_has_name(int socket, const char *name)
{
	struct address wanted = address_of(name), found = { .size = sizeof(found.name) };

	return !getsockname(socket, (struct sockaddr *)&found.name, &found.size) &&
	       found.size == wanted.size && !memcmp(&found.name, &wanted.name, wanted.size);
}

bool socket_peer_is_same_user(int socket)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return !getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == geteuid();
}

void socket_shut_down(int socket)
{
	shutdown(socket, SHUT_RDWR);
}

int socket_send(int socket, const void *message, size_t size, int fd)
{
	union one_descriptor control = { .space = { 0 } };
	struct iovec data = { (void *)message, size };
	struct msghdr header = { .msg_iov = &data, .msg_iovlen = 1 };

	if (fd >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(fd));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
		header.msg_control = &control;
		header.msg_controllen = sizeof(control);
	}
	if (sendmsg(socket, &header, MSG_NOSIGNAL) >= 0)
		return 0;
	return errno == EPIPE ? -ECONNRESET : -errno;
}

int socket_receive(int socket, void *message, size_t size, int *fd)
{
	union one_descriptor control = { .space = { 0 } };
	struct iovec data = { message, size };
	/* The kernel discards the descriptors that there is no room for. */
	struct msghdr header = {
		.msg_iov = &data,
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = fd ? CMSG_LEN(sizeof(*fd)) : 0,
	};
	ssize_t length = recvmsg(socket, &header, MSG_CMSG_CLOEXEC | MSG_TRUNC);
	int passed = -1;

	if (length < 0)
		return -errno;
	if (control.header.cmsg_type == SCM_RIGHTS)
		memcpy(&passed, CMSG_DATA(&control.header), sizeof(passed));

	if ((size_t)length != size) {
		if (passed >= 0)
			close(passed);
		return length ? -EPROTO : -ECONNRESET;
	}
	if (!fd)
		return 0;
	*fd = passed;
	return passed < 0 && header.msg_flags & MSG_CTRUNC ? -EMFILE : 0;
}

int socket_wait(struct pollfd *sockets, unsigned int count, uint64_t deadline)
{
	int ready;

	do {
		uint64_t now = clock_now_ns();
		int left = now < deadline ? howmany(deadline - now, NS_PER_MS) : 0;

		ready = poll(sockets, count, deadline == SOCKET_FOREVER ? -1 : left);
	} while (ready < 0 && errno == EINTR);

	if (ready < 0)
		return -errno;
	return ready ? 0 : -ETIMEDOUT;
}
