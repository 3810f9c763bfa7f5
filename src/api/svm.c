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

static HSAKMT_STATUS exchange(void *start, HSAuint64 size, unsigned int count,
			      HSA_SVM_ATTRIBUTE *attributes, bool setting)
{
	struct kfd_ioctl_svm_attribute converted[KFD_SVM_MAX_ATTRIBUTES];
	struct process *process = process_get();
	uint64_t address = (uintptr_t)start;
	int err;

	if (!process)
		return STATUS_NOT_OPEN;
	if (!kfd_has(KFD_SVM))
		return HSAKMT_STATUS_NOT_SUPPORTED;
	if (!address || !size || !is_aligned(address | size, page_size) ||
	    address + size < address || (count && !attributes) || count > KFD_SVM_MAX_ATTRIBUTES)
		return HSAKMT_STATUS_INVALID_PARAMETER;

	for (unsigned int i = 0; i < count; i++)
		if (!to_driver(process->nodes, attributes[i], setting, &converted[i]))
			return HSAKMT_STATUS_INVALID_NODE_UNIT;
	if (setting)
		return svm_status(kfd_svm_set(address, size, converted, count));

	err = kfd_svm_get(address, size, converted, count);
	for (unsigned int i = 0; !err && i < count; i++)
		attributes[i] = from_driver(process->nodes, converted[i]);
	return svm_status(err);
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSVMSetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
					 HSA_SVM_ATTRIBUTE *attrs)
{
	return reply(exchange(start_addr, size, nattr, attrs, true));
}

HSAKMT_STATUS HSAKMTAPI hsaKmtSVMGetAttr(void *start_addr, HSAuint64 size, unsigned int nattr,
					 HSA_SVM_ATTRIBUTE *attrs)
{
	return reply(exchange(start_addr, size, nattr, attrs, false));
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
