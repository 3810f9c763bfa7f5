// SPDX-License-Identifier: MIT
#include "fmm/in_place.h"

#include "kfd/svm.h"

typedef struct kfd_ioctl_svm_attribute attribute;

bool fmm_uses_svm(struct fmm *fmm)
{
	const struct node_table *nodes = fmm_nodes(fmm);

	return fmm->config->use_svm && nodes->gpu_count && nodes->has_svm && kfd_has(KFD_SVM);
}

void fmm_note_svm_range(struct fmm *fmm)
{
	if (!fmm->has_svm_ranges)
		fmm->has_svm_ranges = true;
}

static attribute svm_flag(uint32_t flag, bool set)
{
	return (attribute){ set ? KFD_IOCTL_SVM_ATTR_SET_FLAGS : KFD_IOCTL_SVM_ATTR_CLR_FLAGS,
			    flag };
}

int in_place_register(struct fmm *fmm, struct span pages, HsaMemFlags flags)
{
	attribute coherence[] = {
		svm_flag(KFD_IOCTL_SVM_FLAG_COHERENT, !flags.ui32.CoarseGrain),
		svm_flag(KFD_IOCTL_SVM_FLAG_EXT_COHERENT, flags.ui32.ExtendedCoherent),
	};

	fmm_note_svm_range(fmm);
	return kfd_svm_set(pages.start, pages.size, coherence, ARRAY_SIZE(coherence));
}

/* Returns how many attributes it made: one for each GPU. */
static uint32_t list_access(const struct roster *roster, gpu_set gpus, uint32_t type,
			    attribute *attributes)
{
	uint32_t gpu_ids[MAX_GPUS], count = gpu_set_list(gpus, roster->gpu_ids, gpu_ids);

	for (uint32_t i = 0; i < count; i++)
		attributes[i] = (attribute){ type, gpu_ids[i] };
	return count;
}

FLATTEN OUT_OF_LINE int in_place_map(struct fmm *fmm, uint64_t address, uint64_t size, gpu_set gpus,
				     uint64_t *gpu_address)
{
	const struct roster *roster = fmm->roster;
	struct span pages = span_of(address, size);
	attribute access[MAX_GPUS];
	uint32_t count;
	int err;

	if (size > MAX_RANGE_SIZE)
		return -ERR_UNKNOWN_ADDRESS;
	if (!fmm_uses_svm(fmm))
		return roster->nodes->has_dgpu ? -ERR_UNKNOWN_ADDRESS : sys_touch(address, size);

	fmm_note_svm_range(fmm);
	count = list_access(roster, gpus ? gpus : roster->all, KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE,
			    access);
	err = kfd_svm_set(pages.start, pages.size, access, count);
	if (!err)
		*gpu_address = address;
	return err;
}

static bool xnack_is_off(void)
{
	int32_t mode = -1;

	return !kfd_xnack_mode(&mode) && !mode;
}

static bool is_default(attribute answer)
{
	switch (answer.type) {
	case KFD_IOCTL_SVM_ATTR_SET_FLAGS:
		return answer.value & KFD_IOCTL_SVM_FLAG_COHERENT;
	case KFD_IOCTL_SVM_ATTR_PREFERRED_LOC:
	case KFD_IOCTL_SVM_ATTR_PREFETCH_LOC:
		return answer.value == KFD_IOCTL_SVM_LOCATION_UNDEFINED;
	default:
		return answer.type != KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE;
	}
}

/* Ranges end unannounced with their CPU mappings, so only the driver knows. */
OUT_OF_LINE bool in_place_has_svm_range(struct fmm *fmm, struct span pages)
{
	const struct roster *roster = fmm->roster;
	attribute answers[MAX_GPUS + 3];
	uint32_t count = list_access(roster, roster->all, KFD_IOCTL_SVM_ATTR_ACCESS, answers);
	bool has_access = false;

	answers[count++] = (attribute){ KFD_IOCTL_SVM_ATTR_SET_FLAGS, 0 };
	answers[count++] = (attribute){ KFD_IOCTL_SVM_ATTR_PREFERRED_LOC, 0 };
	answers[count++] = (attribute){ KFD_IOCTL_SVM_ATTR_PREFETCH_LOC, 0 };
	if (kfd_svm_get(pages.start, pages.size, answers, count))
		return false;

	while (count--) {
		if (!is_default(answers[count]))
			return true;
		has_access |= answers[count].type == KFD_IOCTL_SVM_ATTR_ACCESS;
	}
	/* Under XNACK, GPUs have access everywhere. */
	return has_access && xnack_is_off();
}
