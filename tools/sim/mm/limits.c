// SPDX-License-Identifier: MIT
#include "mm/limits.h"

#include "base/host.h"

#define SYSTEM_RESERVE	   (3ULL << 29)
#define PAGE_TABLE_RESERVE (8ULL << 20)
#define VRAM_BLOCK	   (2ULL << 20)

static uint64_t room_below(uint64_t limit, uint64_t used)
{
	return limit > used ? limit - used : 0;
}

static uint64_t system_room(const struct mm *mm, const struct hardware *hardware)
{
	uint64_t limit = hardware->system_memory - hardware->system_memory / 64;
	uint64_t resident = mm->svm.xnack ? 0 : mm->svm.bytes;

	limit = limit < 2 * SYSTEM_RESERVE ? limit / 2 : limit - SYSTEM_RESERVE;
	return room_below(limit, mm->usage.gtt + mm->usage.userptr + resident);
}

static uint64_t gtt_room(const struct mm *mm, const struct hardware *hardware)
{
	return MIN(room_below(hardware->gtt_size, mm->usage.gtt), system_room(mm, hardware));
}

static uint64_t vram_room(const struct mm *mm, const struct gpu *gpu, uint64_t used)
{
	uint64_t page_tables = MAX(gpu->hardware->system_memory >> 14, PAGE_TABLE_RESERVE);
	/* Linux 7.2 holds nothing back for page tables on an APU, unless that is an MI300A. */
	bool has_no_reserve = gpu->vram_is_gtt && gpu->driver->release >= LINUX_7_2 &&
			      !gpu_is_cdna2_or_later(gpu);
	uint64_t room = room_below(gpu->vram_size, used + (has_no_reserve ? 0 : page_tables));

	return gpu->vram_is_gtt ? MIN(room, gtt_room(mm, gpu->hardware)) : room;
}

bool limits_allow(const struct mm *mm, const struct gpu *gpu, uint32_t kind, uint64_t size)
{
	if (kind == BUFFER_FLAG(VRAM))
		return size <= vram_room(mm, gpu, mm->usage.vram[gpu->index]);
	if (kind == BUFFER_FLAG(GTT))
		return size <= gtt_room(mm, gpu->hardware);
	return kind != BUFFER_FLAG(USERPTR) || size <= system_room(mm, gpu->hardware);
}

static uint64_t vram_unit(const struct gpu *gpu)
{
	return gpu->vram_is_gtt ? settings.page_size : VRAM_BLOCK;
}

void limits_account(struct mm *mm, const struct gpu *gpu, uint32_t kind, uint64_t size, int sign)
{
	struct usage *usage = &mm->usage;

	if (kind == BUFFER_FLAG(VRAM)) {
		usage->vram[gpu->index] += sign * size;
		usage->vram_aligned[gpu->index] += sign * round_up(size, vram_unit(gpu));
	}
	if (kind == BUFFER_FLAG(GTT) || (kind == BUFFER_FLAG(VRAM) && gpu->vram_is_gtt))
		usage->gtt += sign * size;
	if (kind == BUFFER_FLAG(USERPTR))
		usage->userptr += sign * size;
}

uint64_t limits_available(const struct mm *mm, const struct gpu *gpu)
{
	uint64_t room = vram_room(mm, gpu, mm->usage.vram_aligned[gpu->index]);

	return room - room % vram_unit(gpu);
}
