// SPDX-License-Identifier: MIT
/* Passes a buffer to a second process, as hipIpcGetMemHandle() and RCCL do. */
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "doctor.h"
#include "share/share.h"
#include "util/finding.h"

#define LEGACY_MODE "HSA_ENABLE_IPC_MODE_LEGACY"
#define BUFFER_SIZE (64 << 10)

union handle {
	HsaSharedMemoryHandle words;
	struct share_ticket ticket;
};

/* The parent has reported them all. */
static void ignore_finding(const struct finding *finding, void *data)
{
}

static HSAKMT_STATUS import(int channel)
{
	HSAKMT_STATUS status;
	union handle handle;
	HSAuint64 size;
	void *address;

	if (recv(channel, &handle, sizeof(handle), 0) != sizeof(handle))
		return HSAKMT_STATUS_ERROR;
	hsakmt_watch_findings(ignore_finding, NULL);
	status = hsaKmtOpenKFD();
	if (!status)
		status = hsaKmtRegisterSharedHandle(&handle.words, &address, &size);
	if (!status)
		status = hsaKmtMapMemoryToGPU(address, size, NULL);
	return status;
}

static HSAKMT_STATUS export(int channel, const struct node *gpu, union handle *handle)
{
	const HsaMemFlags vram = { .ui32 = { .NonPaged = 1, .CoarseGrain = 1 } };
	void *buffer;
	HSAKMT_STATUS status = hsaKmtAllocMemory(gpu->id, BUFFER_SIZE, vram, &buffer);

	if (status)
		return status;
	status = hsaKmtShareMemory(buffer, BUFFER_SIZE, &handle->words);
	if (!status && (send(channel, handle, sizeof(*handle), MSG_NOSIGNAL) < 0 ||
			recv(channel, &status, sizeof(status), 0) != sizeof(status)))
		status = HSAKMT_STATUS_ERROR;
	hsaKmtFreeMemory(buffer, BUFFER_SIZE);
	return status;
}

/* The child starts first, so that it gets the buffer by its handle and in no other way. */
static HSAKMT_STATUS pass_to_child(const struct node *gpu, union handle *handle)
{
	HSAKMT_STATUS status = HSAKMT_STATUS_OUT_OF_RESOURCES;
	int ends[2];
	pid_t child;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		return status;
	child = fork();
	close(ends[!!child]);
	if (!child) {
		status = import(ends[1]);
		_exit(send(ends[1], &status, sizeof(status), MSG_NOSIGNAL) < 0);
	}

	if (child > 0)
		status = export(ends[0], gpu, handle);
	close(ends[0]);
	if (child > 0)
		waitpid(child, NULL, 0);
	return status;
}

/* ROCr compares the value with "0", and uses its own way only if the driver exports dma-bufs. */
static void report_rocrs_choice(const struct system *system)
{
	const char *value = getenv(LEGACY_MODE);

	if (!value || !*value || !strcmp(value, "1"))
		return;
	if (strcmp(value, "0") != 0)
		report_fact(NOTE, "ROCr takes any value of " LEGACY_MODE " but 0 for 1");
	else if (system->version.KernelInterfaceMinorVersion < 12)
		report_fact(NOTE,
			    LEGACY_MODE "=0 has no effect, as the driver lacks dma-buf export");
	else
		report_fact(NOTE,
			    LEGACY_MODE "=0 makes newer ROCr, such as 6.4, use its own socket "
					"instead, which serves any user; unset it in all "
					"processes to use this library's");
}

void doctor_check_sharing(const struct system *system, const struct node *gpu)
{
	union handle handle = { 0 };
	HSAKMT_STATUS status = pass_to_child(gpu, &handle);

	if (status == HSAKMT_STATUS_NOT_SUPPORTED)
		report_fact(NOTE, "processes cannot share GPU memory, which needs Linux 6.4 or "
				  "AMD's out-of-tree driver");
	else if (status)
		report_problem(
			WARNING, "sharing-failed", "HSAKMT_DEBUG_LEVEL=3 hsakmt doctor",
			"a buffer of node %u does not reach a second process: %s (status %d)",
			gpu->id, status_text(status), status);
	else
		report_fact(FINE, "a buffer of node %u reached a second process, %s", gpu->id,
			    handle.ticket.format == SHARE_FORMAT ? "as a dma-buf over a socket"
								 : "by the driver's IPC handle");
	report_rocrs_choice(system);
}
