// SPDX-License-Identifier: MIT
#include "preload/paths.h"

#include <sys/sysmacros.h>

#include "control/denials.h"
#include "preload/export.h"

const char *path_resolve(struct path *path, int directory, const char *name)
{
	path->host = name;
	path->in_machine = false;
	path->normal[0] = '\0';
	if (!intercepting() || !name)
		return name;

	if (name[0] != '/') {
		const struct file *file = descriptor_find(directory);

		if (file && file->owner == FILE_OF_PROGRAM)
			path->in_machine = path_normalise(path->normal, file->path, name);
	} else if (path_normalise(path->normal, "", name) && path_is_simulated(path->normal) &&
		   strlen(simulator.root) + strlen(name) < PATH_MAX) {
		stpcpy(stpcpy(path->buffer, simulator.root), name);
		path->host = path->buffer;
		path->in_machine = true;
	}
	return path->host;
}

static bool is_denied_existence(const struct path *path)
{
	return path->normal[0] && denial_for(path->normal).open_error == ENOENT;
}

static void show_as_device(struct stat *status, dev_t device)
{
	if (!device)
		return;
	status->st_mode = S_IFCHR | (status->st_mode & ~S_IFMT);
	status->st_rdev = device;
	status->st_size = 0;
}

static int sim_fstat(int fd, struct stat *status)
{
	bool ours = intercepting();
	const struct file *file = descriptor_find(fd);

	if (host.fstat(fd, status))
		return -1;
	if (ours && file) {
		show_as_device(status, file->device);
	} else if (ours && S_ISREG(status->st_mode) && !status->st_nlink && dmabuf_size(fd)) {
		/* Programs tell dma-bufs apart by their inodes. */
		status->st_size = dmabuf_size(fd);
		status->st_ino ^= (uint64_t)host.lseek(fd, 0, SEEK_CUR) << 8;
	}
	return 0;
}
EXPORT_WITH_64(sim_fstat, fstat);

static int sim_fstatat(int directory, const char *name, struct stat *status, int flags)
{
	struct path path;

	path_resolve(&path, directory, name);
	if (is_denied_existence(&path))
		return set_errno(-ENOENT);
	if (host.fstatat(directory, path.host, status, flags))
		return -1;
	show_as_device(status, path_device(path.normal));
	return 0;
}
EXPORT_WITH_64(sim_fstatat, fstatat);

static int sim_stat(const char *name, struct stat *status)
{
	return sim_fstatat(AT_FDCWD, name, status, 0);
}
EXPORT_WITH_64(sim_stat, stat);

static int sim_lstat(const char *name, struct stat *status)
{
	return sim_fstatat(AT_FDCWD, name, status, AT_SYMLINK_NOFOLLOW);
}
EXPORT_WITH_64(sim_lstat, lstat);

/* Programs that were built against glibc before 2.33 call these three. */

static int sim_xstat(int version, const char *name, struct stat *status)
{
	return sim_stat(name, status);
}
EXPORT_WITH_64(sim_xstat, __xstat);

static int sim_lxstat(int version, const char *name, struct stat *status)
{
	return sim_lstat(name, status);
}
EXPORT_WITH_64(sim_lxstat, __lxstat);

static int sim_fxstat(int version, int fd, struct stat *status)
{
	return sim_fstat(fd, status);
}
EXPORT_WITH_64(sim_fxstat, __fxstat);

#ifdef STATX_TYPE
static int sim_statx(int directory, const char *name, int flags, unsigned int mask,
		     struct statx *status)
{
	struct path path;

	path_resolve(&path, directory, name);
	if (is_denied_existence(&path))
		return set_errno(-ENOENT);
	if (host.syscall(SYS_statx, directory, path.host, flags, mask, status))
		return -1;

	dev_t device = path_device(path.normal);

	if (device) {
		status->stx_mode = S_IFCHR | (status->stx_mode & ~S_IFMT);
		status->stx_rdev_major = major(device);
		status->stx_rdev_minor = minor(device);
		status->stx_size = 0;
	}
	return 0;
}
EXPORT(sim_statx, statx);
#endif

static int sim_faccessat(int directory, const char *name, int mode, int flags)
{
	struct path path;

	path_resolve(&path, directory, name);

	int error = path.normal[0] ? denial_for(path.normal).open_error : 0;

	if (error == ENOENT || (mode != F_OK && (error == EACCES || error == EPERM)))
		return set_errno(-error);
	return host.faccessat(directory, path.host, mode, flags);
}
EXPORT(sim_faccessat, faccessat);

static int sim_access(const char *name, int mode)
{
	return sim_faccessat(AT_FDCWD, name, mode, 0);
}
EXPORT(sim_access, access);

static int sim_eaccess(const char *name, int mode)
{
	return sim_faccessat(AT_FDCWD, name, mode, AT_EACCESS);
}
EXPORT(sim_eaccess, eaccess);
EXPORT(sim_eaccess, euidaccess);

static ssize_t sim_readlinkat(int directory, const char *name, char *target, size_t room)
{
	struct path path;

	path_resolve(&path, directory, name);
	return host.readlinkat(directory, path.host, target, room);
}
EXPORT(sim_readlinkat, readlinkat);

static ssize_t sim_readlink(const char *name, char *target, size_t room)
{
	return sim_readlinkat(AT_FDCWD, name, target, room);
}
EXPORT(sim_readlink, readlink);

static char *sim_realpath(const char *name, char *resolved)
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name);
	resolved = host.realpath(path.host, resolved);

	const char *inside =
		resolved && path.in_machine ? path_after(resolved, simulator.root) : NULL;

	return inside ? memmove(resolved, inside, strlen(inside) + 1) : resolved;
}
EXPORT(sim_realpath, realpath);
EXPORT(sim_realpath, __realpath_chk);

static int sim_chdir(const char *name)
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name);
	return host.chdir(path.host);
}
EXPORT(sim_chdir, chdir);

static int sim_scandir(const char *name, struct dirent ***entries,
		       int (*filter)(const struct dirent *),
		       int (*compare)(const struct dirent **, const struct dirent **))
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name);
	return host.scandir(path.host, entries, filter, compare);
}
EXPORT_WITH_64(sim_scandir, scandir);

static ssize_t sim_getxattr(const char *name, const char *key, void *value, size_t room)
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name);
	return host.getxattr(path.host, key, value, room);
}
EXPORT(sim_getxattr, getxattr);

static ssize_t sim_lgetxattr(const char *name, const char *key, void *value, size_t room)
{
	struct path path;

	path_resolve(&path, AT_FDCWD, name);
	return host.lgetxattr(path.host, key, value, room);
}
EXPORT(sim_lgetxattr, lgetxattr);
