// SPDX-License-Identifier: MIT
/*
 * usage: virtio-host SOCKET
 *
 * Standard input listens at the path SOCKET. This leaves a process behind that starts a host for
 * each context that connects, until the path is removed. A failure's status is an errno.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host.h"

#define LOOK_AGAIN_MS 500

void complain(const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	fprintf(stderr, "hsakmt-sim: host: %s\n", text);
}

void *allocate(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory) {
		complain("out of memory");
		_exit(EXIT_FAILURE);
	}
	return memory;
}

/* Whoever waits for the end of the guest's output must not wait for this process. */
static void detach(void)
{
	int null = open("/dev/null", O_WRONLY);

	for (int fd = STDOUT_FILENO; null >= 0 && fd <= STDERR_FILENO; fd++)
		dup2(null, fd);
	setsid();
	signal(SIGCHLD, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

int main(int argc, char **argv)
{
	struct pollfd listener = { .fd = STDIN_FILENO, .events = POLLIN };
	pid_t child = argc == 2 ? fork() : -1;

	if (child)
		_exit(child > 0 ? 0 : argc == 2 ? errno : EINVAL);
	detach();

	while (!access(argv[1], F_OK)) {
		int channel = poll(&listener, 1, LOOK_AGAIN_MS) > 0
				      ? accept(listener.fd, NULL, NULL)
				      : -1;

		if (channel < 0)
			continue;
		if (!fork()) {
			close(listener.fd);
			context_run(channel);
			break;
		}
		close(channel);
	}
	_exit(EXIT_SUCCESS);
}
