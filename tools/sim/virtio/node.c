// SPDX-License-Identifier: MIT
#include "virtio/node.h"

#include <sys/eventfd.h>

#include "base/heap.h"
#include "base/host.h"
#include "base/report.h"
#include "base/user.h"
#include "machine/properties.h"
#include "mm/mm.h"
#include "virtio/channel.h"
#include "virtio/pins.h"
#include "virtio/virtgpu_ioctl.h"

#define MAX_SETTINGS 4
#define MAX_RINGS    64

/* A handle's offset for mmap has it above these bits. */
#define OFFSET_SHIFT 32

/* So that a guest that confuses handles with resources is found out. */
#define FIRST_RESOURCE 100

struct blob {
	uint32_t handle;
	uint32_t memory, flags;
	uint64_t size;
	uint64_t made_after; /* so many fences; once there are more, the host has mapped it */
	struct range pin;
	uint64_t dmabuf; /* its inode */
};

struct node {
	struct mm *mm;
	const char *root;

	/* From the identity: */
	bool has_rocm; /* else it is a stock device without 3D */
	bool has_userptr;
	uint64_t host_visible_bytes;
	uint32_t blob_alignment;

	bool has_context;
	uint32_t rings;
	int channel; /* -1 unless the context is for ROCm */
	struct id_table blobs;
	struct pins pins;
	uint64_t visible_bytes_used;
	uint64_t fences, round_trips;
};

static struct node *newest;

static uint32_t resource_of(const struct blob *blob)
{
	return FIRST_RESOURCE + blob->handle;
}

/* As a device's queue would, this takes a message even if the host has died. */
static void tell_host(const struct node *node, struct channel_message message, void *payload,
		      size_t size, int fd)
{
	struct envelope envelope;

	KERNEL(sendmsg, node->channel, envelope_to_send(&envelope, &message, payload, size, fd),
	       MSG_NOSIGNAL);
}

/* Returns the descriptor that came with the answer, or -1. @message is zeros without an answer. */
static int ask_host(const struct node *node, struct channel_message *message, void *payload,
		    size_t size)
{
	struct envelope envelope;

	tell_host(node, *message, NULL, 0, -1);
	*message = (struct channel_message){ 0 };
	if (KERNEL(recvmsg, node->channel, envelope_to_receive(&envelope, message, payload, size),
		   MSG_CMSG_CLOEXEC) <= 0)
		return -1;
	return envelope_descriptor(&envelope);
}

static int connect_to_host(struct node *node)
{
	struct sockaddr_un address = { 0 };
	int place = KERNEL(openat, AT_FDCWD, node->root, O_PATH | O_CLOEXEC);
	int channel = descriptor_hide(KERNEL(socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));

	channel_address(&address, place);
	if (channel >= 0 && KERNEL(connect, channel, &address, sizeof(address)))
		driver_report("the guest's host is not running");
	KERNEL(close, place);
	if (channel < 0)
		return -ENOMEM;

	node->channel = channel;
	newest = node;
	tell_host(node, (struct channel_message){ .kind = CHANNEL_HELLO }, NULL, 0,
		  KERNEL(fcntl, STDERR_FILENO, F_GETFD) < 0 ? -1 : STDERR_FILENO);
	return 0;
}

static int copy_text(const char *text, char *to, __kernel_size_t *length)
{
	size_t room = *length;

	*length = strlen(text);
	return to ? copy_to_user((uintptr_t)to, text, MIN(room, *length)) : 0;
}

static int get_version(struct node *node, void *data)
{
	struct drm_version *args = data;

	args->version_major = args->version_patchlevel = 0;
	args->version_minor = 1;
	return copy_text(VIRTGPU_DRIVER_NAME, args->name, &args->name_len) ||
			       copy_text("0", args->date, &args->date_len) ||
			       copy_text("virtio GPU", args->desc, &args->desc_len)
		       ? -EFAULT
		       : 0;
}

static int get_parameter(struct node *node, void *data)
{
	const struct virtgpu_parameter_args *args = data;
	const int values[] = {
		[VIRTGPU_HAS_3D] = node->has_rocm,
		[VIRTGPU_HAS_CAPSET_FIX] = 1,
		[VIRTGPU_HAS_BLOBS] = node->has_rocm,
		[VIRTGPU_HAS_HOST_VISIBLE] = node->host_visible_bytes != 0,
		[VIRTGPU_HAS_CONTEXT_INIT] = node->has_rocm,
		[VIRTGPU_CAPSET_MASK] = node->has_rocm << WIRE_CAPSET,
		[VIRTGPU_HAS_DEBUG_NAME] = node->has_rocm,
		[VIRTGPU_BLOB_ALIGNMENT] = node->blob_alignment,
	};

	if (!args->parameter || args->parameter >= ARRAY_SIZE(values))
		return -EINVAL;
	if (args->parameter == VIRTGPU_BLOB_ALIGNMENT && !node->blob_alignment)
		return -ENOENT;
	return copy_to_user(args->value, &values[args->parameter], sizeof(int));
}

static int get_capset(struct node *node, void *data)
{
	const struct wire_capset capset = { .context_type = WIRE_CONTEXT_TYPE };
	const struct virtgpu_capset_args *args = data;

	if (!node->has_rocm)
		return -ENOSYS;
	if (!args->size || args->id != WIRE_CAPSET || args->version)
		return -EINVAL;
	return copy_to_user(args->address, &capset, MIN(args->size, sizeof(capset)));
}

static int init_context(struct node *node, void *data)
{
	struct virtgpu_context_setting list[MAX_SETTINGS];
	const struct virtgpu_context_args *args = data;
	unsigned int seen = 0;

	if (!node->has_rocm || args->count > MAX_SETTINGS)
		return -EINVAL;
	if (copy_from_user(list, args->settings, args->count * sizeof(list[0])))
		return -EFAULT;
	if (node->has_context)
		return -EEXIST;

	for (uint32_t i = 0; i < args->count; i++) {
		uint64_t setting = list[i].setting, value = list[i].value;

		if (!setting || setting > VIRTGPU_SET_DEBUG_NAME || seen & 1U << setting ||
		    (setting == VIRTGPU_SET_CAPSET && value != WIRE_CAPSET) ||
		    (setting == VIRTGPU_SET_RINGS && value > MAX_RINGS))
			return -EINVAL;
		if (setting == VIRTGPU_SET_RINGS)
			node->rings = value;
		seen |= 1U << setting;
	}
	if (seen & 1U << VIRTGPU_SET_POLLED_RINGS)
		driver_report("events for a context's fences are not modelled");
	node->has_context = true;
	return seen & 1U << VIRTGPU_SET_CAPSET ? connect_to_host(node) : 0;
}

static int send_requests(struct node *node, uint64_t address, uint32_t size, int fence)
{
	void *requests;
	int err;

	if (size > CHANNEL_MAX_PAYLOAD) {
		driver_report("a submission of %u bytes is not modelled", size);
		return -ENOMEM;
	}
	requests = heap_alloc(size + 1);
	err = copy_from_user(requests, address, size);
	if (!err)
		tell_host(node, (struct channel_message){ .kind = CHANNEL_SUBMIT }, requests, size,
			  fence);
	heap_free(requests);
	return err;
}

static int submit(struct node *node, void *data)
{
	struct virtgpu_submit_args *args = data;
	bool fenced = args->flags & VIRTGPU_FENCE_OUT;
	int fence, err;

	if (!node->has_rocm)
		return -ENOSYS;
	if (args->flags & ~(VIRTGPU_FENCE_IN | VIRTGPU_FENCE_OUT | VIRTGPU_ON_RING) ||
	    (args->flags & VIRTGPU_ON_RING && args->ring >= node->rings))
		return -EINVAL;
	if (args->flags & VIRTGPU_FENCE_IN || args->handle_count || args->in_syncobj_count ||
	    args->out_syncobj_count || (args->flags & VIRTGPU_ON_RING && args->ring)) {
		driver_report("a submission with dependencies or on a later ring is not modelled");
		return -EINVAL;
	}
	node->has_context = true;

	fence = fenced ? KERNEL(eventfd2, 0, EFD_CLOEXEC) : -1;
	if (fenced && fence < 0)
		return fence;
	err = send_requests(node, args->commands, args->size, fence);
	if (fenced && err) {
		KERNEL(close, fence);
	} else if (fenced) {
		descriptor_set(fence, NULL);
		args->fence = fence;
		node->fences++;
		node->round_trips++;
	}
	return err;
}

static struct blob *find_blob(const struct node *node, uint64_t handle)
{
	return id_find(&node->blobs, handle - 1);
}

static struct blob *add_blob(struct node *node, uint32_t memory, uint64_t size)
{
	struct blob *blob = heap_alloc(sizeof(*blob));

	blob->handle = id_add(&node->blobs, blob) + 1;
	blob->memory = memory;
	blob->size = size;
	blob->made_after = node->fences;
	return blob;
}

static void remove_blob(struct node *node, struct blob *blob)
{
	tell_host(node,
		  (struct channel_message){ .kind = CHANNEL_DETACH, .resource = resource_of(blob) },
		  NULL, 0, -1);
	if (blob->pin.end)
		pins_remove(&node->pins, &blob->pin);
	if (blob->flags & VIRTGPU_BLOB_MAPPABLE)
		node->visible_bytes_used -= blob->size;
	id_remove(&node->blobs, blob->handle - 1);
	heap_free(blob);
}

static int check_blob(const struct node *node, const struct virtgpu_blob_args *args)
{
	uint32_t known = VIRTGPU_BLOB_MAPPABLE | VIRTGPU_BLOB_SHAREABLE |
			 (node->has_userptr ? WIRE_USERPTR_FLAG : 0);
	bool pins = args->flags & WIRE_USERPTR_FLAG;

	if (!node->has_rocm || args->flags & ~known || !args->memory ||
	    args->memory > VIRTGPU_MEMORY_BOTH || args->command_size % sizeof(uint32_t) ||
	    (node->blob_alignment && !pins && args->size % node->blob_alignment))
		return -EINVAL;
	if (args->memory != (pins ? VIRTGPU_MEMORY_BOTH : VIRTGPU_MEMORY_HOST)) {
		driver_report("a blob of the guest kernel's own pages is not modelled");
		return -EINVAL;
	}
	return args->size > INT64_MAX ? -ENOMEM : 0;
}

/* The patches for this are not merged, so it follows what AMD's guest expects of them. */
static int pin_blob(struct node *node, struct blob *blob, uint64_t address, uint64_t size)
{
	int err;

	if (!size || address > INT64_MAX)
		return -EFAULT;
	blob->pin.start = address - address % settings.page_size;
	blob->pin.end = round_up(address + size, settings.page_size);
	err = pins_add(&node->pins, &blob->pin);
	if (err) {
		blob->pin.end = 0;
		return err;
	}
	tell_host(node,
		  (struct channel_message){ CHANNEL_PIN, resource_of(blob),
					    .offset = blob->pin.start,
					    .size = blob->pin.end - blob->pin.start },
		  NULL, 0, node->pins.fd);
	return 0;
}

/* The host hears of the blob before Linux looks for a place in the device's memory. */
static int adopt_blob(struct node *node, struct blob *blob, uint64_t id, uint32_t flags)
{
	tell_host(node,
		  (struct channel_message){ CHANNEL_ADOPT, resource_of(blob), id,
					    .size = blob->size },
		  NULL, 0, -1);
	if (!(flags & VIRTGPU_BLOB_MAPPABLE))
		return 0;
	if (blob->size > node->host_visible_bytes - node->visible_bytes_used)
		return node->host_visible_bytes ? -ENOSPC : -EINVAL;
	node->visible_bytes_used += blob->size;
	blob->flags = flags;
	return 0;
}

static int create_blob(struct node *node, void *data)
{
	struct virtgpu_blob_args *args = data;
	int err = check_blob(node, args);
	struct blob *blob;

	if (err)
		return err;
	node->has_context = true;
	err = args->command_size ? send_requests(node, args->command, args->command_size, -1) : 0;
	if (err)
		return err;

	blob = add_blob(node, args->memory, round_up(args->size, settings.page_size));
	if (args->flags & WIRE_USERPTR_FLAG)
		err = pin_blob(node, blob, args->userptr.address, args->size);
	else
		err = adopt_blob(node, blob, args->id, args->flags);
	if (err) {
		remove_blob(node, blob);
		return err;
	}
	args->handle = blob->handle;
	args->resource = resource_of(blob);
	return 0;
}

/* Any dma-buf of the simulator's passes for one that a graphics context on this device has made. */
static int import_dmabuf(struct node *node, void *data)
{
	struct drm_prime_handle *args = data;
	uint64_t size = dmabuf_size(args->fd), identity;
	struct blob *blob = NULL;
	struct stat status;

	if (host.fstat(args->fd, &status))
		return -EBADF;
	if (!size)
		return -EINVAL;

	identity = status.st_ino ^ (uint64_t)KERNEL(lseek, args->fd, 0, SEEK_CUR) << 8;
	for (uint32_t handle = 1; !blob && handle <= node->blobs.end; handle++)
		if (find_blob(node, handle) && find_blob(node, handle)->dmabuf == identity)
			blob = find_blob(node, handle);
	if (!blob) {
		blob = add_blob(node, VIRTGPU_MEMORY_HOST, size);
		blob->dmabuf = identity;
		tell_host(node,
			  (struct channel_message){ .kind = CHANNEL_ATTACH,
						    .resource = resource_of(blob) },
			  NULL, 0, args->fd);
	}
	args->handle = blob->handle;
	return 0;
}

static int close_handle(struct node *node, void *data)
{
	struct blob *blob = find_blob(node, ((struct drm_gem_close *)data)->handle);

	if (!blob)
		return -EINVAL;
	remove_blob(node, blob);
	return 0;
}

static int describe_resource(struct node *node, void *data)
{
	struct virtgpu_info_args *args = data;
	const struct blob *blob = find_blob(node, args->handle);

	if (!blob)
		return -ENOENT;
	*args = (struct virtgpu_info_args){ blob->handle, resource_of(blob), blob->size,
					    blob->memory };
	return 0;
}

static int get_offset(struct node *node, void *data)
{
	struct virtgpu_map_args *args = data;

	if (!find_blob(node, args->handle))
		return -ENOENT;
	args->offset = (uint64_t)args->handle << OFFSET_SHIFT;
	return 0;
}

static const struct handler {
	unsigned long request;
	int (*run)(struct node *node, void *data);
	const char *name;
} handlers[] = {
	{ DRM_IOCTL_VERSION, get_version, "VERSION" },
	{ DRM_IOCTL_GEM_CLOSE, close_handle, "GEM_CLOSE" },
	{ DRM_IOCTL_PRIME_FD_TO_HANDLE, import_dmabuf, "PRIME_FD_TO_HANDLE" },
	{ VIRTGPU_IOCTL_MAP, get_offset, "VIRTGPU_MAP" },
	{ VIRTGPU_IOCTL_EXECBUFFER, submit, "VIRTGPU_EXECBUFFER" },
	{ VIRTGPU_IOCTL_GETPARAM, get_parameter, "VIRTGPU_GETPARAM" },
	{ VIRTGPU_IOCTL_RESOURCE_INFO, describe_resource, "VIRTGPU_RESOURCE_INFO" },
	{ VIRTGPU_IOCTL_GET_CAPS, get_capset, "VIRTGPU_GET_CAPS" },
	{ VIRTGPU_IOCTL_CREATE_BLOB, create_blob, "VIRTGPU_RESOURCE_CREATE_BLOB" },
	{ VIRTGPU_IOCTL_CONTEXT_INIT, init_context, "VIRTGPU_CONTEXT_INIT" },
};

static const struct handler *find_handler(unsigned long request)
{
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		if (_IOC_NR(handlers[i].request) == _IOC_NR(request))
			return &handlers[i];
	return NULL;
}

static const char *node_ioctl_name(const struct file *file, unsigned long request)
{
	return find_handler(request) ? find_handler(request)->name : NULL;
}

static int node_ioctl(struct file *file, unsigned long request, uint64_t argument)
{
	const struct handler *handler = find_handler(request);
	struct ioctl_copy copy;
	int err;

	if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
		return -ENOTTY;
	if (file->inherited) {
		driver_report("a virtio render node that another process opened is not modelled");
		return -EBADF;
	}
	if (!handler) {
		driver_report("ioctl 0x%02x of the virtio render node is not modelled",
			      (unsigned int)_IOC_NR(request));
		return -EINVAL;
	}
	err = ioctl_copy_begin(&copy, handler->request, request, argument);
	return ioctl_copy_end(&copy, err ? err : handler->run(file->state, copy.data));
}

static int64_t node_mmap(struct file *file, const struct mmap_request *request)
{
	struct node *node = file->state;
	const struct blob *blob = find_blob(node, request->offset >> OFFSET_SHIFT);
	struct channel_message message = { .kind = CHANNEL_MAP };
	struct mmap_request pages = *request;
	int64_t address;
	int fd;

	if (!blob || (uint32_t)request->offset || request->size > blob->size ||
	    !(blob->flags & VIRTGPU_BLOB_MAPPABLE) || !(request->flags & MAP_SHARED))
		return -EINVAL;
	node->round_trips += blob->made_after == node->fences;

	message.resource = resource_of(blob);
	message.size = blob->size;
	fd = ask_host(node, &message, NULL, 0);
	if (fd < 0)
		return -EINVAL;
	pages.offset = message.offset;
	address = mm_map(node->mm, &pages, fd);
	KERNEL(close, fd);
	return address;
}

static void node_inherit(struct file *file, struct mm *mm)
{
	struct node *node = file->state;

	pins_inherit(&node->pins);
	*node = (struct node){ .mm = mm, .channel = -1 };
	newest = NULL;
}

static void node_release(struct file *file)
{
	struct node *node = file->state;

	for (uint32_t handle = node->blobs.end; handle; handle--)
		if (find_blob(node, handle))
			remove_blob(node, find_blob(node, handle));
	id_table_free(&node->blobs);
	pins_release(&node->pins);
	if (node->channel >= 0)
		descriptor_close_hidden(node->channel);
	if (newest == node)
		newest = NULL;
	heap_free(node);
}

bool virtio_open(struct file *file, struct mm *mm, const char *root)
{
	static const struct file_ops ops = {
		.ioctl = node_ioctl,
		.ioctl_name = node_ioctl_name,
		.mmap = node_mmap,
		.inherit = node_inherit,
		.release = node_release,
	};
	char *identity = file_read("%s%s", root, file->path);
	bool is_virtio = property_value(identity, "virtio_gpu");

	if (is_virtio) {
		file->ops = &ops;
		file->state = heap_alloc(sizeof(struct node));
		*(struct node *)file->state = (struct node){
			.mm = mm,
			.root = root,
			.has_rocm = property_value(identity, "rocm"),
			.has_userptr = property_value(identity, "userptr"),
			.host_visible_bytes = property_value(identity, "host_visible_mib") << 20,
			.blob_alignment = property_value(identity, "blob_alignment"),
			.channel = -1,
		};
	}
	heap_free(identity);
	return is_virtio;
}

bool virtio_describe_host(struct sim_virtio_host *state)
{
	struct channel_message message = { .kind = CHANNEL_COUNT };

	if (newest)
		ask_host(newest, &message, state, sizeof(*state));
	return newest && message.kind == CHANNEL_COUNT;
}

struct sim_virtio_guest virtio_describe_guest(void)
{
	if (!newest)
		return (struct sim_virtio_guest){ 0 };
	return (struct sim_virtio_guest){ id_count(&newest->blobs), newest->pins.ranges.count,
					  newest->round_trips };
}
