// SPDX-License-Identifier: MIT
#include "support/raw_driver.h"

#include <stdio.h>
#include <sys/ioctl.h>

struct raw_driver raw;

int raw_ioctl(int fd, unsigned long request, void *args)
{
	int result = ioctl(fd, request, args);

	return result < 0 ? -errno : result;
}

void raw_open(const char *machine, const char *driver)
{
	struct sim_gpu_state gpu;
	char path[32];

	if (machine)
		use_machine(machine, driver);
	raw.kfd = open("/dev/kfd", O_RDWR | O_CLOEXEC);
	ck_assert_int_ge(raw.kfd, 0);
	for (raw.gpu_count = 0; sim_gpu_state(raw.gpu_count, &gpu); raw.gpu_count++) {
		snprintf(path, sizeof(path), "/dev/dri/renderD%u", gpu.render_minor);
		raw.gpu_ids[raw.gpu_count] = gpu.gpu_id;
		raw.render_nodes[raw.gpu_count] = open(path, O_RDWR | O_CLOEXEC);
	}
}

void raw_start(const char *machine, const char *driver)
{
	raw_open(machine, driver);
	for (unsigned int i = 0; i < raw.gpu_count; i++)
		assert_done(KFD_WITH(ACQUIRE_VM, acquire_vm, raw.render_nodes[i], raw.gpu_ids[i]));
}

static raw_buffer request(unsigned int gpu, uint64_t address, uint64_t size, uint32_t flags)
{
	return (raw_buffer){ .va_addr = address,
			     .size = size,
			     .mmap_offset = flags & MEMORY(USERPTR) ? address : 0,
			     .gpu_id = raw.gpu_ids[gpu],
			     .flags = flags };
}

int raw_try_alloc(unsigned int gpu, uint64_t address, uint64_t size, uint32_t flags)
{
	raw_buffer buffer = request(gpu, address, size, flags);

	return KFD(ALLOC_MEMORY_OF_GPU, &buffer);
}

raw_buffer raw_alloc(unsigned int gpu, uint64_t address, uint64_t size, uint32_t flags)
{
	raw_buffer buffer = request(gpu, address, size, flags);

	assert_done(KFD(ALLOC_MEMORY_OF_GPU, &buffer));
	return buffer;
}

int raw_free(uint64_t handle)
{
	return KFD_WITH(FREE_MEMORY_OF_GPU, free_memory_of_gpu, handle);
}

int raw_map(uint64_t handle, unsigned int gpu)
{
	return KFD_WITH(MAP_MEMORY_TO_GPU, map_memory_to_gpu, handle, (uintptr_t)&raw.gpu_ids[gpu],
			1, 0);
}

int raw_unmap(uint64_t handle, unsigned int gpu)
{
	return KFD_WITH(UNMAP_MEMORY_FROM_GPU, unmap_memory_from_gpu, handle,
			(uintptr_t)&raw.gpu_ids[gpu], 1, 0);
}

void *raw_view(const raw_buffer *buffer)
{
	unsigned int gpu = 0;

	while (raw.gpu_ids[gpu] != buffer->gpu_id)
		gpu++;

	void *view = mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED,
			  raw.render_nodes[gpu], buffer->mmap_offset);

	ck_assert_ptr_ne(view, MAP_FAILED);
	return view;
}

int64_t raw_peek(unsigned int gpu, uint64_t address)
{
	uint32_t value;

	return sim_gpu_read(raw.gpu_ids[gpu], address, &value, sizeof(value)) ? (int64_t)value : -1;
}

bool raw_poke(unsigned int gpu, uint64_t address, uint32_t value)
{
	return sim_gpu_write(raw.gpu_ids[gpu], address, &value, sizeof(value));
}
