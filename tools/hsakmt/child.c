// SPDX-License-Identifier: MIT
#include "child.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/finding.h"

/* The parent has reported them all. */
static void ignore_finding(const struct finding *finding, void *data)
{
}

static void start_afresh(struct trial *trial)
{
	HsaSystemProperties properties;

	*trial = (struct trial){ .system = trial->system, .gpu = trial->gpu, .seed = trial->seed };
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	hsakmt_watch_findings(ignore_finding, NULL);
	(void)TRY(trial, hsaKmtOpenKFD(), "be opened after a fork");
	(void)TRY(trial, hsaKmtAcquireSystemProperties(&properties), "be found after a fork");
	/* The banks give the address of each MMIO page, which is this process's own. */
	for_each_node(node, trial->system)
		(void)TRY(trial,
			  hsaKmtGetNodeMemoryProperties(node->id, node->props.NumMemoryBanks,
							node->banks),
			  "be described after a fork");
}

bool child_start(struct child *child, struct trial *trial, int seconds)
{
	int ends[2] = { -1, -1 };

	*child = (struct child){ .pid = -1, .seconds = seconds };
	if (trial_goes_on(trial) && !socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		child->pid = fork();
	if (child->pid < 0)
		trial_stop(trial, FAILED, "cannot get a new process: %s", strerror(errno));
	child->channel = ends[!child->pid];
	if (child->channel >= 0)
		close(ends[!!child->pid]);
	if (!child->pid)
		start_afresh(trial);
	return !child->pid;
}

void child_send(const struct child *other, const void *message, size_t size)
{
	send(other->channel, message, size, MSG_NOSIGNAL);
}

static int reap(struct child *child)
{
	int status = 0;

	if (child->channel >= 0)
		close(child->channel);
	if (child->pid > 0)
		waitpid(child->pid, &status, 0);
	child->pid = child->channel = -1;
	return status;
}

void child_dismiss(struct child *child)
{
	reap(child);
}

bool child_receive(struct child *other, struct trial *trial, void *message, size_t size)
{
	struct pollfd channel = { .fd = other->channel, .events = POLLIN };
	int status;

	if (other->pid < 0)
		return false;
	if (other->pid && !poll(&channel, 1, other->seconds * 1000)) {
		kill(other->pid, SIGKILL);
		trial_stop(trial, STUCK, "hung a process for %d seconds", other->seconds);
	} else if (recv(other->channel, message, size, 0) == (ssize_t)size) {
		return true;
	}
	status = reap(other);
	trial_stop(trial, FAILED, "lost a process: %s",
		   WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it ended early");
	return false;
}

void child_exit(const struct child *parent, struct trial *trial)
{
	const struct verdict verdict = trial_end(trial);

	child_send(parent, &verdict, sizeof(verdict));
	_exit(0);
}

void child_join(struct child *child, struct trial *trial)
{
	struct verdict verdict;

	/* A child that still waits for a message then gives up. */
	if (child->pid > 0)
		shutdown(child->channel, SHUT_WR);
	if (child_receive(child, trial, &verdict, sizeof(verdict)))
		trial_adopt(trial, &verdict, "in a second process");
	reap(child);
}
