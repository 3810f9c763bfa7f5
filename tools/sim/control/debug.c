// SPDX-License-Identifier: MIT
/* The functions of control_debug.h. */
#include "control/process.h"
#include "control_debug.h"
#include "kfd/debug_legacy.h"
#include "kfd/debuggee.h"
#include "kfd/pc_sampling.h"
#include "kfd/smi.h"
#include "kfd/spm.h"

struct sim_debug_state sim_debug_state(void)
{
	ENTER(process);
	struct debuggee *self = debuggee_of(process->kfd);
	struct sim_debug_state state = {
		.runtime_enabled = self->runtime.runtime_state == DEBUG_RUNTIME_STATE_ENABLED,
		.ttmp_setup = self->runtime.ttmp_setup,
		.r_debug = self->runtime.r_debug,
		.debugged = self->debugger,
	};

	for_each_debuggee_queue(self, queue)
		state.suspended_queues += queue->suspended;
	for_each_device(process->kfd, device)
		for (unsigned int id = 0; id < ISA_WATCH_POINTS; id++)
			state.watch_points += self->gpus[device->gpu->index].watch[id].valid;
	return state;
}

void sim_set_runtime_capabilities(uint32_t capabilities)
{
	ENTER(process);

	simulator.kfd.runtime_capabilities = capabilities;
}

size_t sim_legacy_debug_content(void *to, size_t room)
{
	ENTER(process);
	const struct legacy_content *content = process->kfd->legacy_content;

	if (!content)
		return 0;
	memcpy(to, content->bytes, MIN(content->size, room));
	return content->size;
}

void sim_set_old_debugger_version(uint32_t major, uint32_t minor)
{
	ENTER(process);

	simulator.kfd.old_debugger_version[0] = major;
	simulator.kfd.old_debugger_version[1] = minor;
}

uint32_t sim_sigbus_delay(uint32_t gpu_id)
{
	ENTER(process);
	const struct device *device = device_find(process->kfd, gpu_id);

	return device && device->vm ? device->vm->sigbus_delay : 0;
}

bool sim_find_sampler(uint32_t trace_id, struct sim_sampler *state)
{
	ENTER(process);
	const struct sampler *sampler = process->kfd->samplers;

	while (sampler && sampler->id != trace_id)
		sampler = sampler->next;
	if (sampler)
		*state = (struct sim_sampler){ sampler->device->id, sampler->info.method,
					       sampler->info.interval, sampler->running };
	return sampler;
}

bool sim_spm_emit(uint32_t gpu_id, const void *data, size_t size)
{
	ENTER(process);
	const struct device *device = device_find(process->kfd, gpu_id);

	return device && device->monitor && spm_emit(device->monitor, data, size);
}

void sim_smi_throttle(uint32_t gpu_id, uint64_t throttlers)
{
	ENTER(process);

	smi_report_throttling(process->kfd, gpu_id, throttlers);
}
