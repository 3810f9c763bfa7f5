// SPDX-License-Identifier: MIT
/* The calls that make, copy and close descriptors. */
#include <stdarg.h>

#include "control/devices.h"
#include "preload/export.h"
#include "preload/paths.h"

/* One attempt to open something by name. */
struct opening {
	struct call call;
	struct path path;
	struct denial denial;
	int flags;
};

/* Returns the -errno that the attempt is to fail with, or 0. */
static int begin_open(struct opening *opening, int directory, const char *name, int flags)
{
	int err = call_begin(&opening->call, SIM_OPEN, SIM_ANY);
	struct sim_record *record = opening->call.record;
	const char *normal = opening->path.normal;

	path_resolve(&opening->path, directory, name);
	opening->denial = normal[0] ? denial_for(normal) : (struct denial){ 0 };
	opening->flags = flags;
	if (record && name) {
		snprintf(record->path, sizeof(record->path), "%.*s", SIM_RECORD_BYTES - 1,
			 name[0] != '/' && normal[0] ? normal : name);
		record->flags = flags;
		record->fd = directory;
	}
	return err ? err : -opening->denial.open_error;
}

/* Makes @fd mean what @model does, or nothing. False if @fd is the simulator's own. */
static bool replace_descriptor(int fd, int model)
{
	if (!descriptor_find(fd) && !descriptor_find(model))
		return true;

	ENTER(process);
	const struct file *old = descriptor_find(fd);
	struct file *file = descriptor_find(model);

	if (old && old->owner != FILE_OF_PROGRAM)
		return false;
	/* The child of a vfork has descriptors of its own, but its parent's memory. */
	if ((!file_is_device(old) && !file_is_device(file)) || getpid() == process->pid)
		descriptor_set(fd, file && file->owner == FILE_OF_PROGRAM ? file : NULL);
	return true;
}

/* Forgets what an earlier descriptor with this number was, if it was closed behind our back. */
static void note_new(int fd)
{
	if (descriptor_find(fd)) {
		ENTER(process);

		descriptor_set(fd, NULL);
	}
}

/* Enters the new descriptor in the table if it needs to be. Returns 0 or -errno. */
static int note_open(const struct opening *opening, int fd)
{
	if (path_device(opening->path.normal) || opening->denial.read_error ||
	    (opening->path.in_machine && opening->flags & O_DIRECTORY))
		return devices_open(fd, opening->path.normal, opening->flags, opening->denial);
	note_new(fd);
	return 0;
}

static int host_open(int directory, const char *name, int flags, mode_t mode)
{
	/* Older sanitizers follow a descriptor from open, but not from openat. */
	return directory == AT_FDCWD ? host.open(name, flags, mode)
				     : host.openat(directory, name, flags, mode);
}

static int open_at(int directory, const char *name, int flags, va_list args)
{
	bool creates = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
	mode_t mode = creates ? va_arg(args, mode_t) : 0;
	struct opening opening;

	if (!intercepting())
		return host_open(directory, name, flags, mode);

	int err = begin_open(&opening, directory, name, flags);

	if (err)
		return call_end(&opening.call, err);
	/* Nothing may change the file that stands for a device. */
	if (path_device(opening.path.normal))
		flags &= ~(O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);

	int fd = or_errno(host_open(directory, opening.path.host, flags, mode));

	if (fd >= 0 && (err = note_open(&opening, fd)))
		KERNEL(close, fd);
	return call_end(&opening.call, err ? err : fd);
}

static int sim_openat(int directory, const char *name, int flags, ...)
{
	va_list args;

	va_start(args, flags);

	int fd = open_at(directory, name, flags, args);

	va_end(args);
	return fd;
}
EXPORT_WITH_64(sim_openat, openat);
EXPORT(sim_openat, __openat_2);
EXPORT(sim_openat, __openat64_2);

static int sim_open(const char *name, int flags, ...)
{
	va_list args;

	va_start(args, flags);

	int fd = open_at(AT_FDCWD, name, flags, args);

	va_end(args);
	return fd;
}
EXPORT_WITH_64(sim_open, open);
EXPORT(sim_open, __open_2);
EXPORT(sim_open, __open64_2);

static ssize_t refuse_read(void *error, char *data, size_t size)
{
	errno = (intptr_t)error;
	return -1;
}

static FILE *sim_fopen(const char *name, const char *mode)
{
	struct opening opening;

	if (!intercepting())
		return host.fopen(name, mode);

	int err = begin_open(&opening, AT_FDCWD, name, O_RDONLY);
	FILE *stream = err ? NULL : host.fopen(opening.path.host, mode);
	int result = stream ? fileno(stream) : err ? err : -errno;

	if (stream)
		note_new(result);
	/* Stdio reads through no entry point, so an unreadable file must be a stream of our own. */
	if (stream && opening.denial.read_error) {
		host.fclose(stream);
		stream = fopencookie((void *)(intptr_t)opening.denial.read_error, mode,
				     (cookie_io_functions_t){ .read = refuse_read });
	}
	call_end(&opening.call, result);
	return stream;
}
EXPORT_WITH_64(sim_fopen, fopen);

static DIR *sim_opendir(const char *name)
{
	struct opening opening;

	if (!intercepting())
		return host.opendir(name);

	int err = begin_open(&opening, AT_FDCWD, name, O_RDONLY | O_DIRECTORY);
	DIR *directory = err ? NULL : host.opendir(opening.path.host);
	int result = directory ? dirfd(directory) : err ? err : -errno;

	if (directory)
		note_open(&opening, result);
	call_end(&opening.call, result);
	return directory;
}
EXPORT(sim_opendir, opendir);

static int sim_close(int fd)
{
	struct call call;

	if (!intercepting())
		return host.close(fd);
	call_begin(&call, SIM_CLOSE, SIM_ANY);
	if (call.record)
		call.record->fd = fd;
	return call_end(&call, replace_descriptor(fd, -1) ? or_errno(host.close(fd)) : -EBADF);
}
EXPORT(sim_close, close);

/* Closes the range in pieces, around the simulator's own descriptors. */
static int sim_close_range(unsigned int first, unsigned int last, int flags)
{
	bool closes = intercepting() && !flags;

	for (unsigned int fd = first; closes && fd <= last && fd < MAX_DESCRIPTORS; fd++) {
		if (replace_descriptor(fd, -1))
			continue;
		if (fd > first && host.syscall(SYS_close_range, first, fd - 1, 0))
			return -1;
		if (fd == last)
			return 0;
		first = fd + 1;
	}
	return host.syscall(SYS_close_range, first, last, flags);
}
EXPORT(sim_close_range, close_range);

static void sim_closefrom(int first)
{
	if (!sim_close_range(first, UINT_MAX, 0))
		return;
	for (long fd = first; fd < sysconf(_SC_OPEN_MAX); fd++)
		sim_close(fd);
}
EXPORT(sim_closefrom, closefrom);

static int sim_fclose(FILE *stream)
{
	if (intercepting()) {
		int saved = errno;

		replace_descriptor(fileno(stream), -1);
		errno = saved;
	}
	return host.fclose(stream);
}
EXPORT(sim_fclose, fclose);

static int sim_closedir(DIR *directory)
{
	if (intercepting() && directory)
		replace_descriptor(dirfd(directory), -1);
	return host.closedir(directory);
}
EXPORT(sim_closedir, closedir);

/* Returns the -errno that copying @fd to @target, which may be -1, is to fail with, or 0. */
static int begin_dup(struct call *call, int fd, int target)
{
	int err = call_begin(call, SIM_DUP, SIM_ANY);
	const struct file *file = descriptor_find(target);

	if (call->record)
		call->record->fd = fd;
	if (err)
		return err;
	return file && file->owner == FILE_HIDDEN ? -EBUSY : 0;
}

static int end_dup(struct call *call, int fd, int copy)
{
	if (copy >= 0 && copy != fd && !replace_descriptor(copy, fd))
		note_new(copy);
	return call_end(call, copy);
}

/* The body of a call that copies @fd. */
#define DUPLICATE(fd, target, host_call)        \
	struct call call;                       \
                                                \
	if (!intercepting())                    \
		return host_call;               \
                                                \
	int err = begin_dup(&call, fd, target); \
                                                \
	return end_dup(&call, fd, err ? err : or_errno(host_call))

static int sim_dup(int fd)
{
	DUPLICATE(fd, -1, host.dup(fd));
}
EXPORT(sim_dup, dup);

static int sim_dup2(int fd, int copy)
{
	DUPLICATE(fd, copy, host.dup2(fd, copy));
}
EXPORT(sim_dup2, dup2);

static int sim_dup3(int fd, int copy, int flags)
{
	DUPLICATE(fd, copy, host.dup3(fd, copy, flags));
}
EXPORT(sim_dup3, dup3);

static int sim_fcntl(int fd, int command, ...)
{
	va_list args;

	va_start(args, command);

	void *argument = va_arg(args, void *);

	va_end(args);
	host_resolve();
	if (command != F_DUPFD && command != F_DUPFD_CLOEXEC)
		return host.fcntl(fd, command, argument);
	DUPLICATE(fd, -1, host.fcntl(fd, command, argument));
}
EXPORT_WITH_64(sim_fcntl, fcntl);

static int sim_memfd_create(const char *name, unsigned int flags)
{
	struct call call;

	if (!intercepting())
		return host.memfd_create(name, flags);

	int fd = call_begin(&call, SIM_MEMFD, SIM_ANY);

	if (!fd)
		fd = or_errno(host.memfd_create(name, flags));
	if (call.record)
		call.record->flags = flags;
	note_new(fd);
	return call_end(&call, fd);
}
EXPORT(sim_memfd_create, memfd_create);
