// SPDX-License-Identifier: MIT
#include "api/client.h"

#include <stdatomic.h>
#include <string.h>

#include "os/symbols.h"
#include "util/log.h"
#include "util/util.h"

static const struct client clients[] = {
	{
		.releases = "5.0 to 5.5",
		.layout = 55,
		.banks_are_arrays = true,
		/* Its HIP aborts unless registered memory has another address on the GPU. */
		.habits = { .always_executable = true,
			    .registers_allocations = true,
			    .userptr_first = true },
	},
	{
		.releases = "5.6 to 6.1",
		.marks = { "hsaKmtExportDMABufHandle", "hsaKmtWaitOn*_Ext",
			   "hsaKmtGetAMDGPUDeviceHandle" },
		.layout = 62,
		.has_xcc_count = true,
		.habits = { .always_executable = true, .registers_allocations = true },
	},
	{
		.releases = "6.2",
		.marks = { "hsaKmtAllocMemoryAlign", "hsaKmtPcSampling*",
			   "hsaKmtCheckRuntimeDebugSupport" },
		.layout = 62,
		.has_xcc_count = true,
		.habits = { .always_executable = true },
	},
	{
		.releases = "6.3",
		.marks = { "hsaKmtCreateQueueExt", "hsaKmtRegisterGraphicsHandleToNodesExt" },
		.layout = 63,
		.has_override = true,
		.has_xcc_count = true,
		.has_sdma_mask = true,
		.habits = { .always_executable = true },
	},
	{
		/* Its thunk gained no function, so only its ROCr can be told from 6.3's. */
		.releases = "6.4",
		.marks = { "hsa_amd_signal_wait_all" },
		.layout = 64,
		.has_neural_cores = true,
		.has_override = true,
		.has_xcc_count = true,
		.has_sdma_mask = true,
	},
	{
		/* Later releases only appended fields, which we leave as the caller set them. */
		.releases = "7.0 or later",
		.marks = { "hsaKmtModelEnabled", "hsaKmtAisReadWriteFile", "hsaKmtCreateQueueV2",
			   "hsaKmtHandleImport" },
		.layout = 70,
		.has_neural_cores = true,
		.has_capability2 = true,
		.has_override = true,
		.has_xcc_count = true,
		.has_sdma_mask = true,
	},
};

const struct client *client_by_default(void)
{
	const struct client *client = clients;

	while (client->layout < HSAKMT_1_LAYOUT)
		client++;
	return client;
}

/* What the symbols of one object say. */
struct evidence {
	const struct client *at_least;
	bool takes_old_layout;
	bool is_rocr;
};

/* A mark may have one '*', for any text. */
static bool matches(const char *mark, const char *name)
{
	size_t head = strcspn(mark, "*"), length = strlen(name), tail;

	if (!mark[head])
		return !strcmp(mark, name);
	tail = strlen(mark + head + 1);
	return length >= head + tail && !strncmp(mark, name, head) &&
	       !strcmp(mark + head + 1, name + length - tail);
}

static void weigh(const struct symbol *symbol, void *data)
{
	struct evidence *evidence = data;

	/* The loader binds an import without a version to the oldest one. */
	if (symbol->imported && !strcmp(symbol->name, "hsaKmtGetNodeProperties"))
		evidence->takes_old_layout =
			!symbol->version || !strcmp(symbol->version, "HSAKMT_1");
	if (!symbol->imported && !strcmp(symbol->name, "hsa_init"))
		evidence->is_rocr = true;

	for (const struct client *client = evidence->at_least + 1;
	     client < clients + ARRAY_SIZE(clients); client++)
		for (size_t i = 0; i < ARRAY_SIZE(client->marks) && client->marks[i]; i++)
			if (matches(client->marks[i], symbol->name))
				evidence->at_least = client;
}

static const struct client *tell(const void *caller)
{
	struct evidence evidence = { .at_least = clients };
	const struct client *client;

	symbols_visit(caller, "hsa", weigh, &evidence);
	if (!evidence.takes_old_layout)
		return NULL;

	/* ROCr uses whatever its release added. Any other program may be newer than it looks. */
	client = evidence.is_rocr ? evidence.at_least : MAX(evidence.at_least, client_by_default());
	log_info("the code at %p is %s ROCm %s", caller,
		 evidence.is_rocr ? "the ROCr of" : "taken for", client->releases);
	return client;
}

/* Each entry is a caller's address, then a byte: 0 for no kind, or 1 + its row of the table. */
static READ_MOSTLY _Atomic uint64_t known_callers[61];

const struct client *client_at(const void *caller)
{
	const uint64_t key = (uint64_t)(uintptr_t)caller << 8;
	_Atomic uint64_t *slot = &known_callers[(uintptr_t)caller % ARRAY_SIZE(known_callers)];
	const uint64_t row = atomic_load_explicit(slot, memory_order_relaxed) ^ key;
	const struct client *client;
	const void *stand_in;

	if (row <= UINT8_MAX)
		return row ? &clients[row - 1] : NULL;

	stand_in = symbols_stand_in(caller);
	client = stand_in == caller ? tell(caller) : client_at(stand_in);
	atomic_store_explicit(slot, key | (client ? client - clients + 1 : 0),
			      memory_order_relaxed);
	return client;
}

void client_forget_callers(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_callers); i++)
		atomic_store_explicit(&known_callers[i], 0, memory_order_relaxed);
}
