// SPDX-License-Identifier: MIT
/* Built with the last release's headers: nothing is written past a structure that has grown. */
#include <hsakmt/hsakmt.h>

#define GUARD 0x5a5a5a5a

int main(void)
{
	struct {
		HsaNodeProperties node;
		HSAuint32 after_node;
		HsaGraphicsResourceInfo import;
		HSAuint32 after_import;
	} room = { .after_node = GUARD, .after_import = GUARD };
	const HsaMemFlags vram = { .ui32.NonPaged = 1 };
	HsaSystemProperties system;
	HSAuint32 gpu = 1;
	HSAuint64 offset;
	void *buffer;
	int fd;

	_Static_assert(sizeof(room.node) == 368 && sizeof(room.import) == 32, "the wrong headers");
	if (hsaKmtOpenKFD() || hsaKmtAcquireSystemProperties(&system) ||
	    hsaKmtGetNodeProperties(gpu, &room.node) ||
	    hsaKmtAllocMemory(gpu, 4096, vram, &buffer) ||
	    hsaKmtExportDMABufHandle(buffer, 4096, &fd, &offset) ||
	    hsaKmtRegisterGraphicsHandleToNodes(fd, &room.import, 1, &gpu))
		return 2;
	return room.node.WaveFrontSize != 64 || room.after_node != GUARD ||
	       room.import.NodeId != gpu || room.after_import != GUARD;
}
