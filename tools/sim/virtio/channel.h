// SPDX-License-Identifier: MIT
/*
 * What stands for a virtio-gpu device's queue: a socket from the guest's render node to the host
 * process. The host serves messages in order. Only the two that say so get an answer, so as on
 * Linux, a guest hears nothing of a blob that the host refuses until it tries to map it.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "control_virtio.h"

/* In the guest's directory. */
#define CHANNEL_SOCKET "host-socket"

#define CHANNEL_MAX_PAYLOAD 65536

/* Names the socket through a descriptor of its directory, whose path may be too long. */
static inline void channel_address(struct sockaddr_un *address, int directory)
{
	address->sun_family = AF_UNIX;
	snprintf(address->sun_path, sizeof(address->sun_path), "/proc/self/fd/%d/" CHANNEL_SOCKET,
		 directory);
}

enum channel_kind {
	CHANNEL_HELLO,	/* with the guest's stderr */
	CHANNEL_SUBMIT, /* requests follow; perhaps with an eventfd, the fence */
	CHANNEL_ADOPT,	/* the resource is the object that has the blob id */
	CHANNEL_PIN,	/* the resource is the guest's pages, in the file that comes with it */
	CHANNEL_ATTACH, /* the resource is the dma-buf that comes with it */
	CHANNEL_DETACH,
	CHANNEL_MAP,   /* answered with the offset, and the file unless that failed */
	CHANNEL_COUNT, /* answered with a struct sim_virtio_host */
};

struct channel_message {
	uint32_t kind;
	uint32_t resource;
	uint64_t blob_id;
	uint64_t offset, size;
};

/* The arguments of sendmsg() or recvmsg() for a message, its payload and one descriptor. */
struct envelope {
	struct msghdr header;
	struct iovec parts[2];
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static inline struct msghdr *envelope_to_receive(struct envelope *envelope,
						 struct channel_message *message, void *payload,
						 size_t size)
{
	memset(envelope, 0, sizeof(*envelope));
	envelope->parts[0] = (struct iovec){ message, sizeof(*message) };
	envelope->parts[1] = (struct iovec){ payload, size };
	envelope->header.msg_iov = envelope->parts;
	envelope->header.msg_iovlen = 2;
	envelope->header.msg_control = envelope->control;
	envelope->header.msg_controllen = sizeof(envelope->control);
	return &envelope->header;
}

/* @fd may be -1. */
static inline struct msghdr *envelope_to_send(struct envelope *envelope,
					      struct channel_message *message, void *payload,
					      size_t size, int fd)
{
	struct msghdr *header = envelope_to_receive(envelope, message, payload, size);
	struct cmsghdr *rights = CMSG_FIRSTHDR(header);

	rights->cmsg_level = SOL_SOCKET;
	rights->cmsg_type = SCM_RIGHTS;
	rights->cmsg_len = CMSG_LEN(sizeof(fd));
	memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
	if (fd < 0)
		header->msg_controllen = 0;
	return header;
}

/* The descriptor that has been received, or -1. */
static inline int envelope_descriptor(struct envelope *envelope)
{
	struct cmsghdr *rights = CMSG_FIRSTHDR(&envelope->header);
	int fd = -1;

	if (rights && rights->cmsg_type == SCM_RIGHTS)
		memcpy(&fd, CMSG_DATA(rights), sizeof(fd));
	return fd;
}
