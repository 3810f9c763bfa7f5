// SPDX-License-Identifier: MIT
/* The self-test's report. It names models and versions, but no machine, card or person. */
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "selftest.h"
#include "table.h"

/* Their values might be paths or a GPU's serial number. */
static void print_variable_names(void)
{
	unsigned int count = 0;

	for (char **entry = environ; *entry; entry++) {
		if (strncmp(*entry, "HSA_", strlen("HSA_")) != 0)
			continue;
		fputs(count++ ? " " : "Variables set: ", stdout);
		print_clean(label_format("%.*s", (int)strcspn(*entry, "="), *entry).text);
	}
	if (count)
		putchar('\n');
}

static void print_software(const struct system *system)
{
	struct utsname host = { 0 };
	HSAint32 xnack = 0;

	uname(&host);
	hsaKmtGetXNACKMode(&xnack);
	printf("hsakmt " VERSION " selftest, on %s\n",
	       system_is_simulated() ? "SIMULATED GPUs" : "hardware");
	printf("Linux %s on %s, %s pages, KFD interface 1.%u, XNACK %s\n", host.release,
	       host.machine, label_size(page_bytes()).text,
	       system->version.KernelInterfaceMinorVersion, xnack > 0 ? "on" : "off");
	print_variable_names();
}

static void print_gpus(const struct system *system)
{
	struct table table = table_start("Node|Name|Target|Device|CUs|VRAM|Firmware|Kernel");

	for_each_node(node, system) {
		const HsaNodeProperties *props = &node->props;

		if (!node_is_gpu(node))
			continue;
		table_add(&table, "%u", node->id);
		table_add(&table, "%s", label_name(props).text);
		table_add(&table, "%s", label_target(props->EngineId).text);
		table_add(&table, "%04x", props->DeviceId);
		table_add(&table, "%u", node_compute_units(node));
		table_add(&table, "%s", label_size(node_vram(node)).text);
		table_add(&table, "%u, %u", props->EngineId.ui32.uCode,
			  props->uCodeEngineVersions.uCodeSDMA);
		table_add(&table, "%s", kernel_obstacle(node) ? "no" : "yes");
	}
	table_finish(&table, 2);
}

struct tally {
	unsigned int passed;
	unsigned int skipped;
	unsigned int failed;
	unsigned int rounds;
};

static struct tally add_up(const struct result *results, size_t count)
{
	struct tally tally = { 0 };

	for (const struct result *result = results; result < results + count; result++) {
		const enum outcome outcome = result->verdict.outcome;

		tally.passed += outcome == PASSED && result->rounds;
		tally.skipped += outcome == SKIPPED;
		tally.failed += outcome >= FAILED;
		tally.rounds += outcome == SKIPPED ? 0 : result->rounds;
	}
	return tally;
}

static const char *reason_to_skip(const struct result *results, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (results[i].verdict.outcome == SKIPPED)
			return results[i].verdict.reason.text;
	return "";
}

static void print_checks(const struct result *results, size_t count, size_t gpus)
{
	struct table table = table_start("Check|Passed|Failed|Rounds|Skipped");

	for (const struct result *row = results; row < results + count; row += gpus) {
		const struct tally tally = add_up(row, gpus);

		table_add(&table, "%s", row->check->name);
		table_add(&table, "%u", tally.passed);
		table_add(&table, "%u", tally.failed);
		table_add(&table, "%u", tally.rounds);
		table_add(&table, "%u%s%s", tally.skipped, tally.skipped ? ": " : "",
			  reason_to_skip(row, gpus));
	}
	table_finish(&table, 2);
}

bool selftest_report(const struct system *system, const struct result *results, size_t count,
		     double seconds)
{
	const struct tally tally = add_up(results, count);
	const size_t left = count - tally.passed - tally.skipped - tally.failed;

	print_software(system);
	putchar('\n');
	print_gpus(system);
	putchar('\n');
	print_checks(results, count, system->gpu_count);
	putchar('\n');
	for (const struct result *result = results; result < results + count; result++)
		if (result->verdict.outcome >= FAILED)
			printf("%s, round %u: node %u %s\n", result->check->name, result->rounds,
			       result->gpu->id, result->verdict.reason.text);
	if (left)
		printf("To spare the GPU, the other %zu were not run.\n", left);
	print_coloured(tally.failed ? RED : GREEN,
		       label_format("%u passed, %u failed and %u skipped, in %.0f s.", tally.passed,
				    tally.failed, tally.skipped, seconds)
			       .text);
	putchar('\n');
	return !tally.failed;
}
