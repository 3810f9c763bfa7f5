// SPDX-License-Identifier: MIT
/*
 * PC sampling by host trap, after the published source of AMD's out-of-tree driver and never
 * compared with it running. Sessions are the process's own, where the driver's span the GPU.
 */
#include <stdlib.h>
#include <string.h>

#include "control_debug.h"
#include "driver/debuggee.h"

struct session {
	struct session *next;
	const struct gpu *gpu;
	uint32_t id;
	bool running;
	uint64_t next_trap;
	struct kfd_pc_sample_info info;
};

static const struct kfd_pc_sample_info host_trap = {
	.interval_min = 1,
	.interval_max = UINT64_MAX,
	.method = KFD_IOCTL_PCS_METHOD_HOSTTRAP,
	.type = KFD_IOCTL_PCS_TYPE_TIME_US,
};

static struct session *sessions;
static uint32_t last_id;

static bool can_sample(const struct gpu *gpu)
{
	return gpu->gfx_version == 90010 || gpu->gfx_version / 100 == 904 ||
	       gpu->gfx_version / 100 == 905;
}

/* All sessions on a GPU have the same settings. */
static const struct kfd_pc_sample_info *settings_in_use(const struct gpu *gpu)
{
	for (const struct session *session = sessions; session; session = session->next)
		if (session->gpu == gpu)
			return &session->info;
	return NULL;
}

static struct session **find_link(uint32_t id)
{
	struct session **link = &sessions;

	while (*link && (*link)->id != id)
		link = &(*link)->next;
	return link;
}

static int query(const struct gpu *gpu, struct kfd_ioctl_pc_sample_args *args)
{
	const struct kfd_pc_sample_info *info = settings_in_use(gpu);
	bool has_room = args->sample_info_ptr && args->num_sample_info;

	if (!can_sample(gpu))
		return -EOPNOTSUPP;
	if (!info || args->flags == KFD_IOCTL_PCS_QUERY_TYPE_FULL)
		info = &host_trap;
	args->num_sample_info = 1;
	return has_room ? copy_to_user(args->sample_info_ptr, info, sizeof(*info)) : 0;
}

static int create(const struct gpu *gpu, struct kfd_ioctl_pc_sample_args *args)
{
	const struct kfd_pc_sample_info *in_use = settings_in_use(gpu);
	struct kfd_pc_sample_info info;
	struct session *session;

	if (args->num_sample_info != 1)
		return -EINVAL;
	if (copy_from_user(&info, args->sample_info_ptr, sizeof(info)))
		return -EFAULT;
	if (!can_sample(gpu) || info.method != host_trap.method || info.type != host_trap.type ||
	    info.interval < host_trap.interval_min)
		return -EOPNOTSUPP;
	if (in_use && memcmp(in_use, &info, sizeof(info)) != 0)
		return copy_to_user(args->sample_info_ptr, in_use, sizeof(info)) ? -EFAULT
										 : -EEXIST;

	session = driver_alloc(sizeof(*session));
	*session = (struct session){ .next = sessions, .gpu = gpu, .id = ++last_id, .info = info };
	sessions = session;
	args->trace_id = session->id;
	return 0;
}

static int control(const struct gpu *gpu, const struct kfd_ioctl_pc_sample_args *args)
{
	struct session **link = find_link(args->trace_id);
	struct session *session = *link;
	bool start = args->op == KFD_IOCTL_PCS_OP_START;

	if (!session || session->gpu != gpu || args->op > KFD_IOCTL_PCS_OP_STOP)
		return -EINVAL;
	if (args->op == KFD_IOCTL_PCS_OP_DESTROY) {
		if (session->running)
			return -EBUSY;
		*link = session->next;
		free(session);
		return 0;
	}
	if (session->running == start)
		return -EALREADY;
	session->running = start;
	return 0;
}

static int pc_sample(void *data)
{
	struct kfd_ioctl_pc_sample_args *args = data;
	const struct gpu *gpu = gpu_find(args->gpu_id);

	if (!gpu)
		return -EINVAL;
	if (args->op > KFD_IOCTL_PCS_OP_CREATE)
		return control(gpu, args);
	if (debuggee_self()->debugger)
		return -EBUSY;
	return args->op == KFD_IOCTL_PCS_OP_CREATE ? create(gpu, args) : query(gpu, args);
}

bool pc_sampling_is_due(const struct gpu *gpu)
{
	for (struct session *session = sessions; session; session = session->next) {
		uint64_t now;

		if (session->gpu != gpu || !session->running)
			continue;
		now = driver_now();
		if (now < session->next_trap)
			return false;
		session->next_trap = now + (uint32_t)session->info.interval * 1000ULL;
		return true;
	}
	return false;
}

bool pc_sampling_in_use(void)
{
	return sessions;
}

bool sim_find_sampler(uint32_t trace_id, struct sim_sampler *sampler)
{
	const struct session *session;

	driver_lock();
	session = *find_link(trace_id);
	if (session)
		*sampler = (struct sim_sampler){ session->gpu->id, session->info.method,
						 session->info.interval, session->running };
	driver_unlock();
	return session;
}

static void count(struct sim_objects *objects)
{
	for (const struct session *session = sessions; session; session = session->next)
		objects->debug_objects++;
}

static void forget_parent(void)
{
	while (sessions) {
		struct session *session = sessions;

		sessions = session->next;
		free(session);
	}
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(PC_SAMPLE, pc_sample, DRIVER_DKMS),
};

DRIVER_GROUP(pc_sampling, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls), .count = count,
	     .forget_parent = forget_parent);
