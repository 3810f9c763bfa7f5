// SPDX-License-Identifier: MIT
/* Shared virtual memory. The API's attributes are the driver's, but name nodes instead of GPUs. */
#include "api/api.h"

#include "kfd/svm.h"

static bool is_access(uint32_t type)
{
	return type == HSA_SVM_ATTR_ACCESS || type == HSA_SVM_ATTR_ACCESS_IN_PLACE ||
	       type == HSA_SVM_ATTR_NO_ACCESS;
}

static bool is_location(uint32_t type)
{
	return type == HSA_SVM_ATTR_PREFERRED_LOC || type == HSA_SVM_ATTR_PREFETCH_LOC;
}

/* A CPU node's gpu_id, 0, is also the driver's name for system memory. */
static bool to_driver(const struct node_table *nodes, HSA_SVM_ATTRIBUTE given, bool setting,
		      struct kfd_ioctl_svm_attribute *converted)
{
	bool nowhere = given.type == HSA_SVM_ATTR_PREFERRED_LOC && given.value == INVALID_NODEID;
	const struct node *node;

	*converted = (struct kfd_ioctl_svm_attribute){ given.type, given.value };
	if (is_access(given.type))
		node = node_get_gpu(nodes, given.value);
	else if (setting && is_location(given.type) && !nowhere)
		node = node_get(nodes, given.value);
	else
		return true;

	if (node)
		converted->value = node->gpu_id;
	return node;
}

static HSA_SVM_ATTRIBUTE from_driver(const struct node_table *nodes,
				     struct kfd_ioctl_svm_attribute answer)
{
	HSA_SVM_ATTRIBUTE converted = { answer.type, answer.value };

	if ((is_access(answer.type) || is_location(answer.type)) &&
	    answer.value != KFD_IOCTL_SVM_LOCATION_SYSMEM) {
		const struct node *gpu = node_find_gpu(nodes, answer.value);

		converted.value = gpu ? gpu->id : INVALID_NODEID;
	}
	return converted;
}

/* A driver that was built without SVM gives EPERM. */
static HSAKMT_STATUS svm_status(int err)
{
	return err == -EPERM ? HSAKMT_STATUS_NOT_SUPPORTED : status_or_error(err);
}

static HSAKMT_STATUS convert_and_send(struct process *process, struct kfd_ioctl_svm_args *args,
				      HSA_SVM_ATTRIBUTE *attributes)
{
	const struct node_table *nodes = process->nodes;
	bool setting = args->op == KFD_IOCTL_SVM_OP_SET_ATTR;
	int err;

	for (uint32_t i = 0; i < args->nattr; i++)
		if (!to_driver(nodes, attributes[i], setting, &args->attrs[i]))
			return HSAKMT_STATUS_INVALID_NODE_UNIT;
	if (setting)
		fmm_note_svm_range(process->fmm);

	err = kfd_svm_send(args);
	for (uint32_t i = 0; !err && !setting && i < args->nattr; i++)
		attributes[i] = from_driver(nodes, args->attrs[i]);
	return svm_status(err);
}

static HSAKMT_STATUS exchange(uint32_t op, void *start, HSAuint64 size, unsigned int count,
			      HSA_SVM_ATTRIBUTE *attributes)
{
	struct process *process = process_get();
	uint64_t address = (uintptr_t)start;
	struct kfd_ioctl_svm_args *args;
	union kfd_svm_room room;
	HSAKMT_STATUS status;

	if (!process)
		return STATUS_NOT_OPEN;
	if (!kfd_has(KFD_SVM))
		return HSAKMT_STATUS_NOT_SUPPORTED;
	if (!address || !size || !is_aligned(address | size, page_size) ||
	    address + size < address || (count && !attributes) || count > KFD_SVM_MAX_ATTRIBUTES)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	args = kfd_svm_begin(&room, op, address, size, count);
	if (!args)
		return HSAKMT_STATUS_NO_MEMORY;
	status = convert_and_send(process, args, attributes);
	kfd_svm_end(&room, args);
	return status;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSVMSetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
					 HSA_SVM_ATTRIBUTE *attrs)
{
	return reply(exchange(KFD_IOCTL_SVM_OP_SET_ATTR, start_addr, size, nattr, attrs));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSVMGetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
					 HSA_SVM_ATTRIBUTE *attrs)
{
	return reply(exchange(KFD_IOCTL_SVM_OP_GET_ATTR, start_addr, size, nattr, attrs));
}

static HSAKMT_STATUS exchange_xnack_mode(HSAint32 wanted, HSAint32 *in_force)
{
	const struct process *process = process_get();

	if (!process)
		return STATUS_NOT_OPEN;
	if (!in_force)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	*in_force = wanted;
	return kfd_has(KFD_SVM) ? svm_status(process_set_xnack(process, in_force))
				: HSAKMT_STATUS_NOT_SUPPORTED;
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSetXNACKMode(HSAint32 enable)
{
	return reply(exchange_xnack_mode(enable, &enable));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtGetXNACKMode(HSAint32 *enable)
{
	return reply(exchange_xnack_mode(-1, enable));
}
