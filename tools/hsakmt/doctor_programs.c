// SPDX-License-Identifier: MIT
/*
 * Whether programs will find the GPUs that the library has. The installed HIP or ROCr has the last
 * word, as versions differ. The rules for masks explain it, and stand in where none is installed.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "doctor.h"
#include "doctor_masks.h"
#include "doctor_probe.h"

/* A variable comes after those that change its meaning. */
static const char *const suspect_prefixes[] = {
	"HSA_", "ROCR_", "HIP_", "ROC_", "GPU_", "AMD_", "CUDA_VISIBLE_DEVICES="
};

/* Without these, a runtime may know no GPU at all. */
static const char *const enabling_prefixes[] = { "HSA_OVERRIDE_GFX_VERSION", "HSA_MODEL_",
						 "HSA_ENABLE_DTIF=" };

enum {
	ROCR,
	HIP,
	VIEWS
};

static const char *const runtimes[] = { [ROCR] = PROBE_ROCR, [HIP] = PROBE_HIP };

struct inquiry {
	struct view views[VIEWS];
	int asked; /* the highest runtime that is installed, or -1 */
	struct answer answer;
};

static bool starts_with_any(const char *text, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!strncmp(text, prefixes[i], strlen(prefixes[i])))
			return true;
	return false;
}

static struct label with_words(const char *sentence, const struct answer *answer)
{
	return label_format(answer->words.text[0] ? "%s (%s)" : "%s", sentence, answer->words.text);
}

static struct label node_list(const struct view *view)
{
	struct label list = label_format(view->count > 1 ? "nodes" : "node");

	for (uint32_t i = 0; i < view->count; i++)
		list = label_format("%s%s %u", list.text, i ? "," : "", view->gpus[i]->id);
	return list;
}

static void report_empty_view(const struct view *view, const char *runtime)
{
	report_problem(WARNING, "harmful-variable", label_format("unset %s", view->variable).text,
		       "%s=%.64s hides every GPU from %s: %s", view->variable,
		       getenv(view->variable), runtime, view->fault.text);
}

/* @refuted says that the installed runtime has found a GPU. */
static void report_view(const struct view *view, const char *runtime, bool refuted)
{
	if (!view->variable)
		return;
	if (view->count)
		report_fact(NOTE, "%s=%.64s limits %s to %s%s%s", view->variable,
			    getenv(view->variable), runtime, node_list(view).text,
			    view->fault.text[0] ? "; the list ends where " : "", view->fault.text);
	else if (refuted)
		report_fact(NOTE, "%s=%.64s would hide every GPU from the %s of ROCm 7: %s",
			    view->variable, getenv(view->variable), runtime, view->fault.text);
	else
		report_empty_view(view, runtime);
}

static void blame_variable(const struct inquiry *inquiry, const char *entry,
			   const struct answer *answer)
{
	const struct label name = label_format("%.*s", (int)strcspn(entry, "="), entry);

	for (int i = 0; i < VIEWS; i++) {
		const struct view *view = &inquiry->views[i];

		if (view->variable && !view->count && !strcmp(view->variable, name.text)) {
			report_empty_view(view, runtimes[i]);
			return;
		}
	}
	report_problem(WARNING, "harmful-variable", label_format("unset %s", name.text).text,
		       "with %.96s, %s %s", entry, runtimes[inquiry->asked],
		       with_words(answer->gpus ? "fails" : "finds no GPU", answer).text);
}

static bool is_suspect(const char *entry, bool keep_enablers)
{
	return starts_with_any(entry, suspect_prefixes, ARRAY_SIZE(suspect_prefixes)) &&
	       !(keep_enablers &&
		 starts_with_any(entry, enabling_prefixes, ARRAY_SIZE(enabling_prefixes)));
}

/*
 * Tries the runtime without ROCm's variables. If that helps, it puts them back one by one and
 * blames each that does harm, so the remedy has been seen to work.
 */
static bool find_variables(const struct inquiry *inquiry, bool keep_enablers)
{
	const char *runtime = runtimes[inquiry->asked];
	size_t total = 0, kept = 0;
	bool helps, blamed = false;
	char **environment;

	while (environ[total])
		total++;
	environment = allocate(total + 1, sizeof(*environment));
	for (size_t i = 0; i < total; i++)
		if (!is_suspect(environ[i], keep_enablers))
			environment[kept++] = environ[i];
	helps = kept < total && probe(runtime, environment).gpus > 0;

	for (size_t rank = 0; helps && rank < ARRAY_SIZE(suspect_prefixes); rank++) {
		for (char **entry = environ; *entry; entry++) {
			struct answer answer;

			if (!starts_with_any(*entry, &suspect_prefixes[rank], 1) ||
			    !is_suspect(*entry, keep_enablers))
				continue;
			environment[kept++] = *entry;
			answer = probe(runtime, environment);
			if (answer.gpus > 0)
				continue;
			environment[--kept] = NULL;
			blame_variable(inquiry, *entry, &answer);
			blamed = true;
		}
	}
	free(environment);
	return blamed;
}

static struct label target_list(const struct view *view)
{
	struct label list = { 0 };

	for (uint32_t i = 0; i < view->count; i++) {
		const struct label target = label_target(view->gpus[i]->props.EngineId);

		if (!strstr(list.text, target.text))
			list = label_format("%s%s%s", list.text, i ? " or " : "", target.text);
	}
	return list;
}

static void blame_support(const struct view *view, const char *runtime)
{
	const struct label targets = target_list(view);
	struct label remedy = label_format("install a ROCm that supports %s", targets.text);

	/* These run the code of their family's first member. */
	if (strstr(targets.text, "gfx103") && !strstr(targets.text, "gfx1030"))
		remedy = label_format("export HSA_OVERRIDE_GFX_VERSION=10.3.0  # or %s",
				      remedy.text);
	report_problem(WARNING, "unsupported-gpu", remedy.text,
		       "the installed %s does not support %s", runtime, targets.text);
}

/* From ROCm 7, one GPU from before Vega stops ROCr, even if a mask hides it. */
static bool blame_old_gpu(const struct system *system, const struct answer *answer)
{
	if (!strstr(answer->output, "doorbell"))
		return false;
	for_each_node(node, system) {
		if (!node_is_gpu(node) || node->props.EngineId.ui32.Major >= 9)
			continue;
		report_problem(
			WARNING, "unsupported-gpu",
			label_format(
				"install ROCm 6 or earlier, or use a container without /dev/dri/renderD%d",
				node->props.DrmRenderMinor)
				.text,
			"the installed ROCr will not start while it can reach node %u, a %s",
			node->id, label_target(node->props.EngineId).text);
		return true;
	}
	return false;
}

static void blame_runtime(const struct inquiry *inquiry, const struct system *system)
{
	const struct answer rocr =
		inquiry->asked == ROCR ? inquiry->answer : probe(PROBE_ROCR, environ);
	const bool rocr_failed = rocr.gpus == PROBE_FAILED;

	if (!rocr.gpus)
		blame_support(&inquiry->views[ROCR], PROBE_ROCR);
	else if (blame_old_gpu(system, &rocr) || doctor_blame_limits(WARNING, true))
		return;
	else if (rocr.gpus > 0 && strstr(inquiry->answer.output, "Unsupported"))
		blame_support(&inquiry->views[HIP], PROBE_HIP);
	else
		report_problem(
			WARNING, "runtime-failed",
			"AMD_LOG_LEVEL=3 HSAKMT_DEBUG_LEVEL=7 PROGRAM  # shows how far it gets",
			"the installed %s",
			rocr_failed ? with_words("ROCr does not start", &rocr).text
				    : with_words("HIP finds no GPU", &inquiry->answer).text);
}

static void ask(struct inquiry *inquiry)
{
	for (inquiry->asked = HIP; inquiry->asked >= ROCR; inquiry->asked--) {
		inquiry->answer = probe(runtimes[inquiry->asked], environ);
		if (inquiry->answer.gpus != PROBE_ABSENT)
			return;
	}
}

static void report_count(const struct inquiry *inquiry)
{
	const uint32_t expected = inquiry->views[inquiry->asked].count;
	const uint32_t found = inquiry->answer.gpus;
	const char *runtime = runtimes[inquiry->asked];

	if (found < expected)
		report_fact(
			NOTE, "the installed %s finds only %u of %s", runtime, found,
			with_words(label_format("%u GPUs", expected).text, &inquiry->answer).text);
	else
		report_fact(FINE, "the installed %s finds %u GPU%s", runtime, found,
			    found > 1 ? "s" : "");
}

unsigned int doctor_check_programs(const struct system *system, bool start_runtimes)
{
	struct inquiry inquiry = { .views[ROCR] = view_of_rocr(system), .asked = -1 };
	const struct view *hip = &inquiry.views[HIP];
	unsigned int visible;
	bool failed;

	inquiry.views[HIP] = view_of_hip(&inquiry.views[ROCR]);
	if (start_runtimes)
		ask(&inquiry);
	failed = inquiry.asked >= ROCR && inquiry.answer.gpus <= 0;
	visible = failed ? 0 : hip->count;

	if (!failed || !(find_variables(&inquiry, true) || find_variables(&inquiry, false))) {
		for (int i = 0; i < VIEWS; i++)
			report_view(&inquiry.views[i], runtimes[i], !failed && inquiry.asked >= i);
		if (failed && hip->count)
			blame_runtime(&inquiry, system);
	}
	if (!failed && inquiry.asked >= ROCR) {
		report_count(&inquiry);
		if (inquiry.asked == HIP || (unsigned int)inquiry.answer.gpus < visible)
			visible = inquiry.answer.gpus;
	}
	for (int i = 0; i < VIEWS; i++)
		free(inquiry.views[i].gpus);
	return visible;
}
