// SPDX-License-Identifier: MIT
#include "kfd/kfd.h"

#include <string.h>

#include "model/backend.h"
#include "util/finding.h"
#include "util/log.h"
#include "util/util.h"

READ_MOSTLY struct kfd_connection kfd_connection;

#define NAMED(request) { _IOC_NR(AMDKFD_IOC_##request), #request }

static const char *request_name(unsigned long request)
{
	static const struct {
		uint8_t number;
		char name[31];
	} names[] = {
		NAMED(GET_VERSION),
		NAMED(CREATE_QUEUE),
		NAMED(DESTROY_QUEUE),
		NAMED(SET_MEMORY_POLICY),
		NAMED(GET_CLOCK_COUNTERS),
		NAMED(GET_PROCESS_APERTURES),
		NAMED(UPDATE_QUEUE),
		NAMED(CREATE_EVENT),
		NAMED(DESTROY_EVENT),
		NAMED(SET_EVENT),
		NAMED(RESET_EVENT),
		NAMED(WAIT_EVENTS),
		NAMED(DBG_REGISTER_DEPRECATED),
		NAMED(DBG_UNREGISTER_DEPRECATED),
		NAMED(DBG_ADDRESS_WATCH_DEPRECATED),
		NAMED(DBG_WAVE_CONTROL_DEPRECATED),
		NAMED(SET_SCRATCH_BACKING_VA),
		NAMED(GET_TILE_CONFIG),
		NAMED(SET_TRAP_HANDLER),
		NAMED(GET_PROCESS_APERTURES_NEW),
		NAMED(ACQUIRE_VM),
		NAMED(ALLOC_MEMORY_OF_GPU),
		NAMED(FREE_MEMORY_OF_GPU),
		NAMED(MAP_MEMORY_TO_GPU),
		NAMED(UNMAP_MEMORY_FROM_GPU),
		NAMED(SET_CU_MASK),
		NAMED(GET_QUEUE_WAVE_STATE),
		NAMED(GET_DMABUF_INFO),
		NAMED(IMPORT_DMABUF),
		NAMED(ALLOC_QUEUE_GWS),
		NAMED(SMI_EVENTS),
		NAMED(SVM),
		NAMED(SET_XNACK_MODE),
		NAMED(CRIU_OP),
		NAMED(AVAILABLE_MEMORY),
		NAMED(EXPORT_DMABUF),
		NAMED(RUNTIME_ENABLE),
		NAMED(DBG_TRAP),
		NAMED(IPC_IMPORT_HANDLE),
		NAMED(IPC_EXPORT_HANDLE),
		NAMED(CROSS_MEMORY_COPY),
		NAMED(RLC_SPM),
		NAMED(PC_SAMPLE),
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].number == _IOC_NR(request))
			return names[i].name;
	return "unknown";
}

__attribute__((cold)) static void report(unsigned long request, int result)
{
	if (result >= 0)
		log_debug("ioctl %s = %d", request_name(request), result);
	else
		log_debug("ioctl %s failed: %s", request_name(request), strerror(-result));

	if (result == -EBADF && kfd_is_inherited())
		log_error("this process must call hsaKmtOpenKFD: the driver knows only its parent");
}

static int reported(unsigned long request, int result)
{
	if (result < 0 || log_enabled(LOG_DEBUG))
		report(request, result);
	return result;
}

OUT_OF_LINE int kfd_ioctl_conclude(unsigned long request, void *args, int result, int tries)
{
	while (result == -EINTR || (result == -EAGAIN && --tries))
		result = backend_ioctl(request, args);
	return reported(request, result);
}

int kfd_ioctl_once(unsigned long request, void *args)
{
	return reported(request, backend_ioctl(request, args));
}

int kfd_ioctl_poll(unsigned long request, void *args)
{
	return kfd_ioctl_conclude(request, args, backend_ioctl(request, args), 1);
}

int kfd_open(void)
{
	struct kfd_ioctl_get_version_args *version = &kfd_connection.version;
	int err;

	if (!kfd_connection.owner)
		kfd_connection.owner = sys_pid();
	err = backend_open(model_is_requested() ? &model_backend : &native_backend,
			   &kfd_connection.info);
	if (err)
		return err;

	err = kfd_ioctl(AMDKFD_IOC_GET_VERSION, version);
	if (err) {
		finding_report(FINDING_DRIVER_FAILED, NULL, "the driver gives no version: %s",
			       strerror(-err));
		return -ERR_NO_VERSION;
	}
	if (version->major_version != KFD_IOCTL_MAJOR_VERSION) {
		finding_report(FINDING_DRIVER_MISMATCH, "boot a kernel whose amdgpu has version 1",
			       "the driver's interface has version %u.%u, which is not served",
			       version->major_version, version->minor_version);
		return -ERR_OTHER_VERSION;
	}
	return 0;
}

bool kfd_is_inherited(void)
{
	if (kfd_connection.owner && kfd_connection.owner != sys_pid())
		kfd_connection.inherited = true;
	return kfd_connection.inherited;
}

void kfd_forget_parent(void)
{
	backend_forget_parent();
	kfd_connection.owner = 0;
	kfd_connection.inherited = false;
}
