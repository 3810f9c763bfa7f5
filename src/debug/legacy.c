// SPDX-License-Identifier: MIT
#include "debug/legacy.h"

#include <string.h>

int legacy_wave_control(uint32_t gpu_id, HSA_DBG_WAVEOP op, HSA_DBG_WAVEMODE mode, uint32_t trap_id,
			const HsaDbgWaveMessage *message)
{
	const struct __attribute__((packed)) {
		uint32_t op, mode, trap_id;
		HsaDbgWaveMessageAMD wave;
		void *memory;
	} content = { op, mode, trap_id, message->DbgWaveMsg, message->MemoryVA };

	return kfd_legacy_wave_control(gpu_id, &content, sizeof(content));
}

int legacy_address_watch(uint32_t gpu_id, const struct legacy_watches *watches)
{
	char content[MAX_ALLOWED_AW_BUFF_SIZE], *end = content;
	uint32_t count = watches->count;

	end = mempcpy(end, &count, sizeof(count));
	end = mempcpy(end, watches->modes, count * sizeof(*watches->modes));
	end = mempcpy(end, watches->addresses, count * sizeof(void *));
	end = mempcpy(end, watches->masks, (watches->masks[0] ? count : 1) * sizeof(uint64_t));
	if (watches->events)
		end = mempcpy(end, watches->events, count * sizeof(void *));
	return kfd_legacy_address_watch(gpu_id, content, end - content);
}
