// SPDX-License-Identifier: MIT
/* hsakmt doctor: says why there is no GPU. This orders the library's causes and its own. */
#include "doctor.h"

#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"
#include "device.h"
#include "doctor_guest.h"
#include "machine.h"
#include "os/access.h"
#include "util/finding.h"

enum check {
	CHECK_GPUS, /* first, so that it also gets any cause that the table below lacks */
	CHECK_DRIVER,
	CHECK_KFD,
	CHECK_RENDER_NODES,
	CHECK_CONTAINER,
	CHECK_VERSION,
	CHECK_ENVIRONMENT,
};

static const struct cause {
	const char *name;
	enum check check;
	bool harmless; /* it never costs a GPU */
} causes[] = {
	[FINDING_NO_DRIVER] = { "no-driver", CHECK_DRIVER, false },
	[FINDING_NO_GPU] = { "no-gpu", CHECK_GPUS, false },
	[FINDING_HIDDEN_GPU] = { "hidden-gpu", CHECK_CONTAINER, false },
	[FINDING_NO_RENDER_NODE] = { "no-render-node", CHECK_RENDER_NODES, false },
	[FINDING_KFD_DENIED] = { "no-permission", CHECK_KFD, false },
	[FINDING_RENDER_NODE_DENIED] = { "no-permission", CHECK_RENDER_NODES, false },
	[FINDING_DRIVER_MISMATCH] = { "driver-mismatch", CHECK_VERSION, false },
	[FINDING_DRIVER_FAILED] = { "driver-failed", CHECK_GPUS, false },
	[FINDING_UNKNOWN_GPU] = { "unknown-gpu", CHECK_GPUS, false },
	[FINDING_DAMAGED_TOPOLOGY] = { "damaged-topology", CHECK_GPUS, false },
	[FINDING_BAD_OVERRIDE] = { "bad-override", CHECK_ENVIRONMENT, false },
	[FINDING_IGNORED_OVERRIDE] = { "ignored-override", CHECK_ENVIRONMENT, true },
	[FINDING_BAD_VARIABLE] = { "bad-variable", CHECK_ENVIRONMENT, true },
	[FINDING_NO_ADDRESS_SPACE] = { "no-address-space", CHECK_GPUS, false },
	[FINDING_BAD_MODEL] = { "bad-model", CHECK_ENVIRONMENT, false },
};

struct kept_finding {
	const struct cause *cause;
	char *message;
	char *remedy;
};

struct doctor {
	struct system system;
	HSAKMT_STATUS status;
	struct kept_finding *findings;
	size_t finding_count;
	bool start_runtimes;
	unsigned int working_gpus;
	unsigned int visible_gpus;
};

static const struct cause *cause_of(const struct finding *finding)
{
	static const struct cause other = { "other", CHECK_GPUS, false };

	return finding->cause < ARRAY_SIZE(causes) && causes[finding->cause].name
		       ? &causes[finding->cause]
		       : &other;
}

/* The library may read the machine twice, and then says everything twice. */
static void keep_finding(const struct finding *finding, void *data)
{
	struct doctor *doctor = data;

	for (size_t i = 0; i < doctor->finding_count; i++)
		if (!strcmp(doctor->findings[i].message, finding->message))
			return;
	doctor->findings =
		resize(doctor->findings, doctor->finding_count + 1, sizeof(*doctor->findings));
	doctor->findings[doctor->finding_count++] = (struct kept_finding){
		.cause = cause_of(finding),
		.message = format_text("%s", finding->message),
		.remedy = finding->remedy ? format_text("%s", finding->remedy) : NULL,
	};
}

static bool has_finding(const struct doctor *doctor, enum check check)
{
	for (size_t i = 0; i < doctor->finding_count; i++)
		if (doctor->findings[i].cause->check == check)
			return true;
	return false;
}

static void report_findings(const struct doctor *doctor, enum check check)
{
	for (size_t i = 0; i < doctor->finding_count; i++) {
		const struct kept_finding *finding = &doctor->findings[i];
		const bool fatal = !finding->cause->harmless && !doctor->system.gpu_count;

		if (finding->cause->check == check)
			report_problem(fatal ? ERROR : WARNING, finding->cause->name,
				       finding->remedy ? finding->remedy : KERNEL_LOG, "%s",
				       finding->message);
	}
}

static void report_module(bool loaded)
{
	if (!loaded)
		report_fact(NOTE, "sysfs shows no amdgpu module");
	else if (access("/" MACHINE_MODULE "/initstate", F_OK))
		report_fact(
			NOTE,
			"amdgpu is built into the kernel, which rocminfo may take for not loaded");
	else
		report_fact(FINE, "amdgpu is loaded");
}

/* The library knows only that /dev/kfd is missing. Other files tell the reasons for that apart. */
static void check_driver(const struct doctor *doctor)
{
	const bool loaded = !access("/" MACHINE_MODULE, F_OK);
	const bool computes = !access("/" MACHINE_TOPOLOGY, F_OK);

	report_check("driver");
	if (!has_finding(doctor, CHECK_DRIVER))
		report_module(loaded);
	else if (computes)
		report_problem(ERROR, "no-device",
			       "start the container with --device /dev/kfd --device /dev/dri",
			       "amdgpu is loaded, but its /dev/kfd is not visible here");
	else if (!access("/" MACHINE_WSL, F_OK))
		report_problem(
			ERROR, "wsl", "install AMD's ROCm for WSL, which brings its own runtime",
			"this is WSL 2, whose GPUs are behind /dev/dxg; this library serves only /dev/kfd");
	else if (loaded)
		report_problem(
			ERROR, "no-compute-driver",
			"grep HSA_AMD \"/boot/config-$(uname -r)\"; " KERNEL_LOG,
			"amdgpu is loaded without KFD, its compute part, so there is no /dev/kfd");
	else
		report_findings(doctor, CHECK_DRIVER);
}

static struct path render_node(const struct node *gpu)
{
	return path_format("/dev/dri/renderD%d", gpu->props.DrmRenderMinor);
}

static int mmap_refusal(const char *path)
{
	const int fd = open(path, O_RDWR | O_CLOEXEC);
	const int error = fd < 0 ? 0 : device_mmap_refusal(fd);

	if (fd >= 0)
		close(fd);
	return error;
}

static void report_device(const char *path)
{
	const int refusal = mmap_refusal(path);
	const struct group *group;
	struct stat status;

	if (refusal) {
		report_problem(
			ERROR, "security-module",
			SECURITY_LOG
			"  # for a container under SELinux: sudo setsebool -P container_use_devices on",
			"%s opens, but a security module forbids mmap of it: %s", path,
			strerror(refusal));
		return;
	}
	if (stat(path, &status))
		return;
	group = getgrgid(status.st_gid);
	report_fact(FINE, "%s opens (mode %04o, group %s)", path, status.st_mode & 07777,
		    group ? group->gr_name : label_format("%u", status.st_gid).text);
}

static void check_devices(const struct doctor *doctor)
{
	const char *sudo_user = getenv("SUDO_USER");

	report_check("kfd");
	if (doctor->system.opened || has_finding(doctor, CHECK_RENDER_NODES))
		report_device("/dev/kfd");
	report_findings(doctor, CHECK_KFD);
	if (doctor->system.opened && sudo_user && *sudo_user)
		report_fact(NOTE, "this runs under sudo, which says nothing of %s's permissions",
			    sudo_user);

	report_check("render-nodes");
	for_each_node(node, &doctor->system)
		if (node_is_gpu(node))
			report_device(render_node(node).text);
	report_findings(doctor, CHECK_RENDER_NODES);

	report_check("container");
	if (doctor->system.opened && !has_finding(doctor, CHECK_CONTAINER))
		report_fact(FINE, "no device limit hides a GPU");
	report_findings(doctor, CHECK_CONTAINER);
}

static void report_version(const HsaVersionInfo *version)
{
	/* What ROCr uses of each, when the driver has it. */
	static const char *const lacking[] = {
		[12] = "the debugger interface and event ages",
		[13] = "event ages",
	};
	const uint32_t minor = version->KernelInterfaceMinorVersion;

	if (minor >= ARRAY_SIZE(lacking))
		report_fact(FINE, "KFD interface 1.%u", minor);
	else
		report_problem(WARNING, "old-driver", "upgrade to Linux 6.6 or later",
			       "KFD interface 1.%u lacks %s", minor,
			       lacking[minor]
				       ? lacking[minor]
				       : "dma-buf export, the debugger interface and event ages");
}

static void check_version(const struct doctor *doctor)
{
	uint32_t with_svm = 0;
	HSAint32 xnack = 0;

	report_check("version");
	report_findings(doctor, CHECK_VERSION);
	if (!doctor->system.opened)
		return;
	report_version(&doctor->system.version);
	if (!doctor->system.gpu_count)
		return;
	for_each_node(node, &doctor->system)
		with_svm += node_is_gpu(node) && node->props.Capability.ui32.SVMAPISupported;
	if (with_svm == doctor->system.gpu_count && !hsaKmtGetXNACKMode(&xnack))
		report_fact(FINE, "shared virtual memory is available; XNACK is %s",
			    xnack ? "on" : "off");
	else
		report_fact(
			NOTE,
			"shared virtual memory is not available, so managed memory cannot migrate");
}

static bool is_explained(const struct doctor *doctor)
{
	for (size_t i = 0; i < doctor->finding_count; i++)
		if (!doctor->findings[i].cause->harmless)
			return true;
	return false;
}

static void check_gpus(const struct doctor *doctor)
{
	report_check("gpus");
	for_each_node(node, &doctor->system)
		if (node_is_gpu(node))
			report_fact(FINE, "node %u is %s (%s, %u CUs, %s) at %s", node->id,
				    label_name(&node->props).text,
				    label_target(node->props.EngineId).text,
				    node_compute_units(node), label_size(node_memory(node)).text,
				    label_pci_address(&node->props).text);
	report_findings(doctor, CHECK_GPUS);
	if ((doctor->status || !doctor->system.gpu_count) &&
	    doctor_blame_limits(ERROR, !is_explained(doctor)))
		return;
	if (is_explained(doctor))
		return;
	if (doctor->status)
		report_problem(ERROR, "library-failed", "HSAKMT_DEBUG_LEVEL=7 hsakmt doctor",
			       "the machine cannot be read: %s", status_text(doctor->status));
	else if (!doctor->system.gpu_count)
		report_problem(ERROR, "no-gpu", "lspci -d 1002: ; " KERNEL_LOG,
			       "the driver has found no GPU that it can compute on");
}

static void check_environment(const struct doctor *doctor)
{
	unsigned int remarks = has_finding(doctor, CHECK_ENVIRONMENT);

	report_check("environment");
	report_findings(doctor, CHECK_ENVIRONMENT);
	for_each_node(node, &doctor->system) {
		if (!node->props.OverrideEngineId.ui32.Major ||
		    !strcmp(label_target(node->props.EngineId).text,
			    label_target(node->props.OverrideEngineId).text))
			continue;
		report_fact(NOTE, "an override makes node %u, a %s, pass for a %s", node->id,
			    label_target(node->props.EngineId).text,
			    label_target(node->props.OverrideEngineId).text);
		remarks++;
	}
	if (!(remarks + doctor_check_variables()))
		report_fact(FINE, "no variable is misspelt or harmful");
}

static void try_gpus(struct doctor *doctor)
{
	const struct node *working = NULL;
	unsigned int tried = 0;

	report_check("queues");
	if (doctor->status || mmap_refusal("/dev/kfd"))
		return;
	for_each_node(node, &doctor->system) {
		if (!node_is_gpu(node) || mmap_refusal(render_node(node).text))
			continue;
		if (doctor_try_gpu(&doctor->system, node) && !doctor->working_gpus++)
			working = node;
		tried++;
	}
	if (doctor->working_gpus < tried)
		doctor_blame_limits(ERROR, true);

	report_check("sharing");
	if (working)
		doctor_check_sharing(&doctor->system, working);
}

static void examine(struct doctor *doctor)
{
	hsakmt_watch_findings(keep_finding, doctor);
	doctor->status = system_open(&doctor->system);
	hsakmt_watch_findings(NULL, NULL);
	if (has_finding(doctor, CHECK_DRIVER) &&
	    doctor_examine_guest(&doctor->working_gpus, &doctor->system.gpu_count)) {
		doctor->visible_gpus = doctor->working_gpus;
		return;
	}

	check_driver(doctor);
	check_devices(doctor);
	check_version(doctor);
	check_gpus(doctor);
	check_environment(doctor);
	report_check("runtime");
	doctor_check_runtime();
	try_gpus(doctor);
	report_check("programs");
	if (doctor->working_gpus)
		doctor->visible_gpus =
			doctor_check_programs(&doctor->system, doctor->start_runtimes);
}

static void describe(void)
{
	printf("Checks the driver, the devices, container limits, the environment and which libhsakmt\n"
	       "ROCr would load. Then has each GPU copy memory and run a kernel, passes a buffer to a\n"
	       "second process, and asks the installed HIP or ROCr how many GPUs it finds.\n"
	       "\n  --json         Print JSON, for scripts\n"
	       "  --no-runtimes  Do not start HIP or ROCr; only apply their rules for hiding GPUs\n"
	       "\nExits with 0 if a GPU works, and with 1 if none does.\n");
}

static int run_doctor(int argc, char **argv)
{
	static const struct option options[] = {
		HELP_OPTION,
		{ "json", no_argument, NULL, 'j' },
		{ "no-runtimes", no_argument, NULL, 'n' },
		{ 0 },
	};
	struct doctor doctor = { .start_runtimes = true };
	bool json = false;
	int option;

	while ((option = next_option(argc, argv, options, false)) != -1) {
		if (option == 'j')
			json = true;
		else
			doctor.start_runtimes = false;
	}
	refuse_more_arguments(argc, argv);

	report_begin(json);
	examine(&doctor);
	report_end(doctor.working_gpus, doctor.system.gpu_count, doctor.visible_gpus);

	system_close(&doctor.system);
	for (size_t i = 0; i < doctor.finding_count; i++) {
		free(doctor.findings[i].message);
		free(doctor.findings[i].remedy);
	}
	free(doctor.findings);
	return doctor.working_gpus ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command doctor_command = {
	.name = "doctor",
	.arguments = "[--json] [--no-runtimes]",
	.summary = "Find out whether the GPUs work, and if not, why",
	.describe = describe,
	.run = run_doctor,
	.usage_status = EXIT_USAGE,
};
