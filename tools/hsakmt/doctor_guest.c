// SPDX-License-Identifier: MIT
/* The doctor in a virtual machine, whose GPUs are the host's and are reached through virtio-gpu. */
#include "doctor_guest.h"

#include <sys/mman.h>
#include <unistd.h>

#include "command.h"
#include "doctor.h"
#include "hsakmt/hsakmt_virtio.h"
#include "virtio/findings.h"

#define HOST_LOG "VHSAKMT_DEBUG_LEVEL=7 hsakmt doctor  # and see the host's log"

static const char *cause_name(enum finding_cause cause)
{
	switch (cause) {
	case FINDING_NO_CAPSET:
		return "no-capset";
	case FINDING_NO_USERPTR:
		return "no-userptr";
	case FINDING_RENDER_NODE_DENIED:
		return "no-permission";
	case FINDING_NO_ADDRESS_SPACE:
		return "no-address-space";
	default:
		return "host-failed";
	}
}

static void report_finding(const struct finding *finding, void *data)
{
	unsigned int *problems = data;

	/* Most machines are no guests, and the environment has a check of its own. */
	if (finding->cause == FINDING_NO_DRIVER || finding->cause == FINDING_BAD_VARIABLE)
		return;
	++*problems;
	report_problem(ERROR, cause_name(finding->cause),
		       finding->remedy ? finding->remedy : HOST_LOG, "%s", finding->message);
}

static void report_failure(unsigned int *problems, const char *what, HSAKMT_STATUS status)
{
	if (!(*problems)++)
		report_problem(ERROR, "host-failed", HOST_LOG, "%s: %s", what, status_text(status));
}

/* HIP cannot copy from or to a program's own memory without this. */
static bool can_register(unsigned int *problems)
{
	const size_t size = getpagesize();
	void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	HSAKMT_STATUS status =
		vhsaKmtRegisterMemoryWithFlags(page, size, (HsaMemFlags){ .ui32.HostAccess = 1 });

	if (status) {
		report_failure(problems, "memory cannot be registered", status);
	} else {
		report_fact(FINE, "the kernel can register memory with the host");
		vhsaKmtDeregisterMemory(page);
	}
	munmap(page, size);
	return !status;
}

static unsigned int list_gpus(unsigned int *problems)
{
	HsaSystemProperties system = { 0 };
	HSAKMT_STATUS status = vhsaKmtAcquireSystemProperties(&system);
	HsaNodeProperties node;
	unsigned int gpus = 0;

	for (uint32_t id = 0; !status && id < system.NumNodes; id++) {
		status = vhsaKmtGetNodeProperties(id, &node);
		if (status || !node.KFDGpuID)
			continue;
		report_fact(FINE, "node %u of the host is %s (%s)", id, label_name(&node).text,
			    label_target(node.EngineId).text);
		gpus++;
	}
	if (status)
		report_failure(problems, "the host's nodes cannot be read", status);
	else if (!gpus)
		report_problem(ERROR, "no-gpu", "run hsakmt doctor on the host",
			       "the host has no GPU");
	vhsaKmtReleaseSystemProperties();
	return gpus;
}

bool doctor_examine_guest(unsigned int *working, unsigned int *gpus)
{
	unsigned int problems = 0;
	HSAKMT_STATUS status;

	report_check("virtio");
	vhsakmt_watch_findings(report_finding, &problems);
	status = vhsaKmtOpenKFD();
	if (!status) {
		report_fact(FINE, "a virtio-gpu device offers ROCm's capset, and its host replies");
		*gpus = list_gpus(&problems);
		*working = *gpus && can_register(&problems) ? *gpus : 0;
		report_fact(NOTE, "only a ROCr that was built with BUILD_THUNK_VIRTIO can use it");
		report_fact(NOTE, "to try the GPUs' queues, run hsakmt doctor on the host");
		vhsaKmtCloseKFD();
	} else if (status != HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED) {
		report_failure(&problems, "the host cannot be reached", status);
	}
	vhsakmt_watch_findings(NULL, NULL);
	return !status;
}
