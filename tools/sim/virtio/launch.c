// SPDX-License-Identifier: MIT
#include "virtio/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "virtio/channel.h"

#define DEVICE "sys/dev/char/226:128/device"

/* The guest has the host's processors, and one virtio-gpu device that libdrm can list. */
static void describe(struct tree *guest)
{
	tree_link(guest, "sys/devices/system", "../../" GUEST_HOST_MACHINE "/sys/devices/system");
	tree_link(guest, "proc/cpuinfo", "../" GUEST_HOST_MACHINE "/proc/cpuinfo");
	tree_link(guest, "proc/meminfo", "../" GUEST_HOST_MACHINE "/proc/meminfo");
	tree_write(guest, "proc/modules", "virtio_gpu 98304 0 - Live 0x0000000000000000\n");

	tree_write(guest, GUEST_RENDER_NODE,
		   "virtio_gpu 1\nrocm 1\nhost_visible_mib 1048576\nuserptr 1\n");
	tree_mkdir(guest, DEVICE "/drm/renderD128");
	tree_link(guest, "sys/class/drm/renderD128", "../../dev/char/226:128");
	tree_link(guest, DEVICE "/subsystem", "../../../../bus/pci");
	tree_write(guest, DEVICE "/uevent", "DRIVER=virtio-pci\nPCI_SLOT_NAME=0000:00:02.0\n");
	tree_write(guest, DEVICE "/vendor", "0x1af4\n");
	tree_write(guest, DEVICE "/device", "0x1050\n");
	tree_write(guest, DEVICE "/revision", "0x01\n");
	tree_write(guest, DEVICE "/subsystem_vendor", "0x1af4\n");
	tree_write(guest, DEVICE "/subsystem_device", "0x1100\n");
}

static int listen_in(const char *directory)
{
	struct sockaddr_un address = { 0 };
	int place = open(directory, O_PATH | O_CLOEXEC), listener;

	if (place < 0)
		return -1;
	channel_address(&address, place);
	listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
	if (listener >= 0 && (bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
			      listen(listener, SOMAXCONN))) {
		close(listener);
		listener = -1;
	}
	close(place);
	return listener;
}

/* The host leaves a grandchild behind, so that the program has no child that it did not start. */
static bool start_host(const char *root, const char *program, int listener)
{
	pid_t child = fork();
	int status;

	if (!child) {
		dup2(listener, STDIN_FILENO);
		/* Among these is the lock that keeps the directory. */
		syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
		setenv("HSAKMT_SIM_ROOT", PATH("%s/" GUEST_HOST_MACHINE, root), 1);
		execl(program, program, PATH("%s/" CHANNEL_SOCKET, root), NULL);
		_exit(errno);
	}
	if (child < 0)
		return false;
	/* There is no status to be had if SIGCHLD is ignored. */
	if (waitpid(child, &status, 0) < 0 || !status)
		return true;
	errno = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
	return false;
}

void guest_start(struct tree *guest, const char *host_program)
{
	int listener;

	describe(guest);
	listener = listen_in(guest->root);
	if (listener < 0 || !start_host(guest->root, host_program, listener))
		tree_fail(guest, "cannot start %s: %s", host_program, strerror(errno));
	if (listener >= 0)
		close(listener);
}
