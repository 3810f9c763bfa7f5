// SPDX-License-Identifier: MIT
#include "support/peer.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct peer peer_start(void (*body)(struct peer parent))
{
	int ends[2];
	pid_t child;

	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
	child = fork();
	ck_assert_int_ge(child, 0);
	close(ends[!!child]);
	if (!child) {
		body((struct peer){ getppid(), ends[1] });
		_exit(0);
	}
	return (struct peer){ child, ends[0] };
}

static int reap(struct peer peer)
{
	int status;

	ck_assert_int_eq(waitpid(peer.pid, &status, 0), peer.pid);
	close(peer.channel);
	return status;
}

void peer_finish(struct peer peer)
{
	int status = reap(peer);

	/* A failed assertion in the child has left its own message, which this would replace. */
	if (WIFEXITED(status) && WEXITSTATUS(status) == 1)
		_exit(1);
	ck_assert_int_eq(status, 0);
}

void peer_kill(struct peer peer)
{
	kill(peer.pid, SIGKILL);
	ck_assert_int_eq(WTERMSIG(reap(peer)), SIGKILL);
}

/* A peer that hangs up has failed, and said why. */

void peer_tell(struct peer peer, const void *message, size_t size)
{
	if (send(peer.channel, message, size, MSG_NOSIGNAL) != (ssize_t)size)
		_exit(1);
}

void peer_hear(struct peer peer, void *message, size_t size)
{
	if (recv(peer.channel, message, size, MSG_WAITALL) != (ssize_t)size)
		_exit(1);
}

void peer_meet(struct peer peer)
{
	char token = 0;

	peer_tell(peer, &token, 1);
	peer_hear(peer, &token, 1);
}

struct handle share(void *address)
{
	struct handle handle;

	assert_ok(hsaKmtShareMemory(address, PAGE, &handle.words));
	return handle;
}

void *import(struct handle handle)
{
	uint64_t size;
	void *address;

	assert_ok(hsaKmtRegisterSharedHandle(&handle.words, &address, &size));
	return address;
}

HSAKMT_STATUS try_import(struct handle handle)
{
	uint64_t size;
	void *address;
	HSAKMT_STATUS status = hsaKmtRegisterSharedHandle(&handle.words, &address, &size);

	return status ? status : hsaKmtDeregisterMemory(address);
}

void send_handle(struct peer peer, struct handle handle)
{
	peer_tell(peer, &handle, sizeof(handle));
}

struct handle receive_handle(struct peer peer)
{
	struct handle handle;

	peer_hear(peer, &handle, sizeof(handle));
	return handle;
}

uint32_t *page_with(uint32_t value)
{
	uint32_t *page = allocate(1, PAGE, PUBLIC_VRAM);

	*page = value;
	return page;
}

void export_a_page(struct peer parent)
{
	open_and_acquire();
	send_handle(parent, share(page_with(EXPORTED)));
	peer_meet(parent);
}

unsigned int count_descriptors(const char *prefix)
{
	DIR *directory = opendir("/proc/self/fd");
	const struct dirent *entry;
	unsigned int count = 0;

	ck_assert_ptr_nonnull(directory);
	while ((entry = readdir(directory))) {
		char path[300], target[64] = "";

		snprintf(path, sizeof(path), "/proc/self/fd/%s", entry->d_name);
		if (readlink(path, target, sizeof(target) - 1) > 0)
			count += !strncmp(target, prefix, strlen(prefix));
	}
	closedir(directory);
	return count;
}

double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}
