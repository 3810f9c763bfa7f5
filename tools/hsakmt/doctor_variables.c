// SPDX-License-Identifier: MIT
/* Variables that nothing reads because they are misspelt, and those that are read and do harm. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "doctor.h"
#include "util/config_value.h"

#define MAX_NAME 64
#define OVERRIDE "HSA_OVERRIDE_GFX_VERSION"
#define DIGITS	 "0123456789"

static const char *const known_names[] = {
	/* This library's */
	"HSAKMT_DEBUG_LEVEL",
	"HSA_CHECK_USERPTR",
	"HSA_DISABLE_CACHE",
	"HSA_HIGH_PRECISION_MODE",
	"HSA_MAX_VA_ALIGN",
	"HSA_MODEL_LIB",
	"HSA_MODEL_MEMFILE",
	"HSA_MODEL_TOPOLOGY",
	"HSA_OVERRIDE_GFX_VERSION",
	"HSA_RESERVE_SVM",
	"HSA_SVM_GUARD_PAGES",
	"HSA_USERPTR_FOR_PAGED_MEM",
	"HSA_USE_SVM",
	"HSA_USE_UDMABUF",
	"HSA_ZFB",
	/* ROCr's, up to ROCm 7.0 */
	"HSA_ALLOCATE_QUEUE_DEV_MEM",
	"HSA_ASYNCEVENTS_THREAD_PRIORITY",
	"HSA_CHECK_FLAT_SCRATCH",
	"HSA_COOP_CU_COUNT",
	"HSA_CO_DMACOPY_SIZE",
	"HSA_CU_MASK",
	"HSA_CU_MASK_SKIP_INIT",
	"HSA_DISABLE_FRAGMENT_ALLOCATOR",
	"HSA_DISABLE_IMAGE",
	"HSA_DISABLE_PC_SAMPLING",
	"HSA_DISCOVER_COPY_AGENTS",
	"HSA_ENABLE_DEBUG",
	"HSA_ENABLE_DTIF",
	"HSA_ENABLE_INTERRUPT",
	"HSA_ENABLE_IPC_MODE_LEGACY",
	"HSA_ENABLE_MWAITX",
	"HSA_ENABLE_PEER_SDMA",
	"HSA_ENABLE_QUEUE_FAULT_MESSAGE",
	"HSA_ENABLE_SCRATCH_ALT",
	"HSA_ENABLE_SCRATCH_ASYNC_RECLAIM",
	"HSA_ENABLE_SDMA",
	"HSA_ENABLE_SDMA_COPY_SIZE_OVERRIDE",
	"HSA_ENABLE_SDMA_GANG",
	"HSA_ENABLE_SDMA_HDP_FLUSH",
	"HSA_ENABLE_SDMA_RECOMMENDED_ENG",
	"HSA_ENABLE_SRAMECC",
	"HSA_ENABLE_VM_FAULT_MESSAGE",
	"HSA_FORCE_FINE_GRAIN_PCIE",
	"HSA_FORCE_SDMA_SIZE",
	"HSA_IGNORE_SRAMECC_MISREPORT",
	"HSA_IMAGE_ENABLE_3D_SWIZZLE_DEBUG",
	"HSA_IMAGE_PRINT_SRD",
	"HSA_LOADER_ENABLE_MMAP_URI",
	"HSA_MAX_QUEUES",
	"HSA_NO_SCRATCH_RECLAIM",
	"HSA_NO_SCRATCH_THREAD_LIMITER",
	"HSA_OVERRIDE_CPU_AFFINITY_DEBUG",
	"HSA_PCS_MAX_DEVICE_BUFFER_SIZE",
	"HSA_REV_COPY_DIR",
	"HSA_RUNNING_UNDER_VALGRIND",
	"HSA_SCRATCH_MEM",
	"HSA_SCRATCH_SINGLE_LIMIT",
	"HSA_SCRATCH_SINGLE_LIMIT_ASYNC",
	"HSA_SDMA_WAIT_IDLE",
	"HSA_SIGNAL_WAIT_ABORT_TIMEOUT",
	"HSA_SVM_PROFILE",
	"HSA_TOOLS_DISABLE_REGISTER",
	"HSA_TOOLS_LIB",
	"HSA_TOOLS_REPORT_LOAD_FAILURE",
	"HSA_TOOLS_REPORT_REGISTER_FAILURE",
	"HSA_TOOLS_ROCPROFILER_V1_TOOLS",
	"HSA_WAIT_ANY_DEBUG",
	"HSA_XNACK",
	"ROCR_VISIBLE_DEVICES",
	/* HIP's */
	"CUDA_VISIBLE_DEVICES",
	"GPU_DEVICE_ORDINAL",
	"HIP_VISIBLE_DEVICES",
	"HSA_PATH",
};

/* Whether the variable @name takes effect, by the rules of what reads it. */
typedef bool in_effect_fn(const char *name, const char *value);

static bool is_set(const char *name, const char *value)
{
	char text[1];

	return config_text(name, text, sizeof(text));
}

static bool is_on_for_library(const char *name, const char *value)
{
	unsigned int on;
	char text[64];

	return config_text(name, text, sizeof(text)) > 0 &&
	       config_parse(text, config_switch_words, ~0U, &on) && on;
}

static bool is_off_for_rocr(const char *name, const char *value)
{
	return !strcmp(value, "0");
}

/* ROCr takes a switch only as a bare 0 or 1, and says nothing of other values. */
static bool is_lost_on_rocr(const char *name, const char *value)
{
	return is_set(name, value) && strcmp(value, "0") != 0 && strcmp(value, "1") != 0;
}

#define LOST "is ignored: ROCr takes only 0 or 1, with no quotes or spaces"

static const struct hazard {
	const char *name;
	in_effect_fn *applies;
	const char *cause; /* NULL for a mere note */
	const char *effect;
} hazards[] = {
	{ "GPU_DEVICE_ORDINAL", is_set, NULL, "limits which GPUs OpenCL uses; HIP ignores it" },
	{ "HSA_CU_MASK", is_set, NULL, "limits which compute units ROCr uses" },
	{ "HSA_DISABLE_CACHE", is_on_for_library, "harmful-variable",
	  "makes the GPU bypass its caches, which is slow" },
	{ "HSA_ZFB", is_on_for_library, "harmful-variable",
	  "puts the GPU's buffers in system memory, which is slow" },
	{ "HSA_CHECK_USERPTR", is_on_for_library, "harmful-variable",
	  "touches every page of registered memory, which is slow" },
	{ "HSA_ENABLE_INTERRUPT", is_off_for_rocr, "harmful-variable",
	  "makes every wait spin on a CPU" },
	{ "HSA_ENABLE_SDMA", is_off_for_rocr, "harmful-variable",
	  "makes copies take compute units from kernels" },
	{ "HSA_MODEL_TOPOLOGY", is_set, "harmful-variable",
	  "puts a software model in place of the GPUs" },
	{ "HSA_ENABLE_INTERRUPT", is_lost_on_rocr, "bad-variable", LOST },
	{ "HSA_ENABLE_SDMA", is_lost_on_rocr, "bad-variable", LOST },
	{ "HSA_XNACK", is_lost_on_rocr, "bad-variable", LOST },
};

static bool check_value(const char *name, const char *value)
{
	for (const struct hazard *hazard = hazards; hazard < hazards + ARRAY_SIZE(hazards);
	     hazard++) {
		if (strcmp(hazard->name, name) != 0 || !hazard->applies(name, value))
			continue;
		if (hazard->cause)
			report_problem(WARNING, hazard->cause, label_format("unset %s", name).text,
				       "%s=%.64s %s", name, value, hazard->effect);
		else
			report_fact(NOTE, "%s=%.64s %s", name, value, hazard->effect);
		return true;
	}
	return false;
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* The edit distance from the first @length characters of @typed, whatever their case. */
static size_t distance(const char *typed, size_t length, const char *known)
{
	size_t row[MAX_NAME + 1];

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *known; known++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			const size_t replaced =
				diagonal + (toupper((unsigned char)typed[i - 1]) != *known);

			diagonal = row[i];
			row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

/* A name that does not start like ours may be another program's, so it must come very near. */
static const char *nearest_name(const char *name, size_t length)
{
	const bool ours = !strncasecmp(name, "HSA", 3);
	size_t limit = ours ? 2 + length / 10 : length / 10;
	const char *nearest = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(known_names); i++) {
		const size_t edits = distance(name, length, known_names[i]);

		if (edits < limit || (edits == limit && !nearest)) {
			nearest = known_names[i];
			limit = edits;
		}
	}
	return nearest;
}

/* Where a node number such as "_1" starts, or the end of @name. */
static const char *node_suffix(const char *name)
{
	const char *suffix = strrchr(name, '_');

	if (suffix && suffix[1] && !suffix[1 + strspn(suffix + 1, DIGITS)])
		return suffix;
	return name + strlen(name);
}

static bool is_identifier(const char *name)
{
	for (const char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '_')
			return false;
	return !isdigit((unsigned char)*name);
}

static bool check_variable(const char *name, const char *value)
{
	const char *suffix = node_suffix(name);
	const char *nearest = nearest_name(name, suffix - name);
	struct label meant, remedy;

	if (!nearest) {
		if (strncasecmp(name, "HSA_", 4) != 0)
			return false;
		report_fact(NOTE, "%s means nothing to this library, or to ROCr up to ROCm 7.0",
			    name);
		return true;
	}
	meant = label_format("%s%s", nearest, strcmp(nearest, OVERRIDE) ? "" : suffix);
	if (!strcmp(name, meant.text))
		return check_value(name, value);

	if (is_identifier(name))
		remedy = label_format("export %s=\"$%s\"; unset %s", meant.text, name, name);
	else
		remedy = label_format("rename it to %s", meant.text);
	report_problem(WARNING, "misspelt-variable", remedy.text,
		       "nothing reads '%s'; %s is the nearest name", name, meant.text);
	return true;
}

unsigned int doctor_check_variables(void)
{
	unsigned int remarks = 0;

	for (char **entry = environ; *entry; entry++) {
		const int length = strcspn(*entry, "=");

		if (length <= MAX_NAME && (*entry)[length])
			remarks += check_variable(label_format("%.*s", length, *entry).text,
						  *entry + length + 1);
	}
	return remarks;
}
