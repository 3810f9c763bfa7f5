// SPDX-License-Identifier: MIT
#include "event/fault_report.h"

#include <inttypes.h>
#include <stdio.h>

#include "event/fault_cause.h"
#include "kfd/svm.h"
#include "util/log.h"
#include "util/util.h"

static const char *kind_of(HSA_POINTER_TYPE type)
{
	switch (type) {
	case HSA_POINTER_REGISTERED_USER:
		return "registered memory";
	case HSA_POINTER_REGISTERED_GRAPHICS:
		return "an imported dmabuf";
	case HSA_POINTER_REGISTERED_SHARED:
		return "another process's buffer";
	case HSA_POINTER_RESERVED_ADDR:
		return "a reserved range";
	default:
		return "an allocation";
	}
}

/* The node lists are left alone, since another thread may be freeing the buffer. */
static void report_buffer(const char *relation, const HsaPointerInfo *buffer)
{
	log_line("  it is %s %s of %" PRIu64 " bytes at %#" PRIx64
		 " (CPU address %p), mapped on %u GPU%s",
		 relation, kind_of(buffer->Type), (uint64_t)buffer->SizeInBytes,
		 (uint64_t)buffer->GPUAddress, buffer->CPUAddress, buffer->NMappedNodes,
		 buffer->NMappedNodes == 1 ? "" : "s");
}

static void report_neighbour(uint64_t distance, const char *side, const HsaPointerInfo *buffer)
{
	char relation[64];

	if (buffer->Type == HSA_POINTER_UNKNOWN)
		return;
	snprintf(relation, sizeof(relation), "%" PRIu64 " bytes %s", distance, side);
	report_buffer(relation, buffer);
}

/* The driver answers for any address that the CPU has mapped, registered or not. */
static void report_svm(const struct node *gpu, uint64_t address)
{
	struct kfd_ioctl_svm_attribute answers[] = {
		{ KFD_IOCTL_SVM_ATTR_ACCESS, gpu->gpu_id },
		{ KFD_IOCTL_SVM_ATTR_SET_FLAGS, 0 },
	};
	const char *access = "may write";

	if (kfd_svm_get(align_down(address, page_size), page_size, answers, ARRAY_SIZE(answers)))
		return;
	if (answers[0].type == KFD_IOCTL_SVM_ATTR_NO_ACCESS)
		access = "has no access to";
	else if (answers[1].value & KFD_IOCTL_SVM_FLAG_GPU_RO)
		access = "may only read";
	log_line("  it is in ordinary process memory that node %u %s", gpu->id, access);
}

void fault_report(struct fmm *fmm, const struct node_table *nodes,
		  const HsaMemoryAccessFault *fault)
{
	uint64_t address = fault->VirtualAddress;
	HsaPointerInfo below, above;

	if (!log_enabled(LOG_ERROR))
		return;
	log_line("node %u had a memory fault %s %#" PRIx64 ": %s", fault->NodeId,
		 fault->Failure.Imprecise ? "near" : "at", address, fault_cause(fault->Failure));

	fmm_neighbours(fmm, address, &below, &above);
	if (below.Type != HSA_POINTER_UNKNOWN && address - below.GPUAddress < below.SizeInBytes) {
		report_buffer("inside", &below);
		return;
	}
	if (fmm_uses_svm(fmm))
		report_svm(node_get(nodes, fault->NodeId), address);
	report_neighbour(address - below.GPUAddress - below.SizeInBytes, "past the end of", &below);
	report_neighbour(above.GPUAddress - address, "before", &above);
}
