// SPDX-License-Identifier: MIT
#include "support/buffers.h"

HsaAMDGPUDeviceHandle libdrm_device(unsigned int gpu)
{
	HsaAMDGPUDeviceHandle handle;

	assert_ok(hsaKmtGetAMDGPUDeviceHandle(gpu_node(gpu), &handle));
	return handle;
}

int new_dmabuf(void)
{
	void *token = allocate(gpu_node(0), BUFFER_SIZE,
			       FLAGS(.NonPaged = 1, .HostAccess = 1, .NoAddress = 1));
	uint64_t offset;
	int fd;

	assert_ok(hsaKmtExportDMABufHandle(token, BUFFER_SIZE, &fd, &offset));
	return fd;
}

HsaHandleImportDesc dmabuf_on(unsigned int gpu, int fd)
{
	return (HsaHandleImportDesc){ libdrm_device(gpu), HSA_EXTERNAL_HANDLE_DMA_BUF,
				      .dmabuf_fd = fd };
}

HsaMemoryObjectHandle import_buffer(unsigned int gpu, int fd)
{
	const HsaHandleImportDesc desc = dmabuf_on(gpu, fd);
	HsaHandleImportResult result;

	assert_ok(hsaKmtHandleImport(&desc, &result, NULL));
	ck_assert_uint_eq(result.alloc_size, BUFFER_SIZE);
	ck_assert_int_eq(result.dmabuf_fd, fd);
	return result.buf_handle;
}
