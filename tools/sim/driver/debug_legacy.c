// SPDX-License-Identifier: MIT
/* What is left of two earlier debuggers: gfx7's, and the first of AMD's out-of-tree driver. */
#include <string.h>
#include <sys/param.h>

#include "control_debug.h"
#include "driver/driver.h"

struct old_trap_args {
	uint64_t exception_mask;
	uint64_t pointer;
	uint32_t pid;
	uint32_t op;
	uint32_t data[4];
};

#define AMDKFD_IOC_OLD_DBG_TRAP AMDKFD_IOWR(0x82, struct old_trap_args)
#define OLD_TRAP_GET_VERSION	7

static uint32_t old_version[2];

static unsigned char content[MAX_ALLOWED_AW_BUFF_SIZE];
static size_t content_size;

static int refuse(void *data)
{
	return -EPERM;
}

/* Wave control has the same argument as address watch. */
static int record_and_refuse(void *data)
{
	const struct kfd_ioctl_dbg_address_watch_args *args = data;

	content_size = args->buf_size_in_bytes - sizeof(*args);
	if (content_size > sizeof(content) ||
	    copy_from_user(content, args->content_ptr, content_size))
		content_size = 0;
	return -EPERM;
}

static int old_trap(void *data)
{
	struct old_trap_args *args = data;

	if (!old_version[0])
		return -ENOTTY;
	if (args->op != OLD_TRAP_GET_VERSION) {
		driver_report("operation %u of ioctl 0x82 is not modelled", args->op);
		return -EINVAL;
	}
	memcpy(args->data, old_version, sizeof(old_version));
	return 0;
}

size_t sim_legacy_debug_content(void *to, size_t room)
{
	size_t size;

	driver_lock();
	size = content_size;
	memcpy(to, content, MIN(size, room));
	driver_unlock();
	return size;
}

void sim_set_old_debugger_version(uint32_t major, uint32_t minor)
{
	driver_lock();
	old_version[0] = major;
	old_version[1] = minor;
	driver_unlock();
}

static const struct ioctl_handler ioctls[] = {
	IOCTL(DBG_REGISTER_DEPRECATED, refuse, DRIVER_1_11),
	IOCTL(DBG_UNREGISTER_DEPRECATED, refuse, DRIVER_1_11),
	IOCTL(DBG_ADDRESS_WATCH_DEPRECATED, record_and_refuse, DRIVER_1_11),
	IOCTL(DBG_WAVE_CONTROL_DEPRECATED, record_and_refuse, DRIVER_1_11),
	IOCTL(OLD_DBG_TRAP, old_trap, DRIVER_DKMS),
};

DRIVER_GROUP(debug_legacy, .ioctls = ioctls, .ioctl_count = ARRAY_SIZE(ioctls));
