// SPDX-License-Identifier: MIT
/* What the host's driver knows beyond its topology. */
#include "virtio/api.h"

#include <string.h>

#include "virtio/answer.h"

/* The most that a host accepts. A GPU has 32 modes and 16 macro modes. */
#define MAX_TILING_MODES 128

static void deliver_version(const struct question *question, const struct wire_query_reply *answer,
			    void *out)
{
	*(HsaVersionInfo *)out = answer->version;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetVersion(HsaVersionInfo *VersionInfo)
{
	static const struct question question = { QUESTION(WIRE_VERSION),
						  .deliver = deliver_version };

	return reply(answer_get(&question, VersionInfo));
}

static void deliver_xnack(const struct question *question, const struct wire_query_reply *answer,
			  void *out)
{
	*(HSAint32 *)out = answer->xnack;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetXNACKMode(HSAint32 *enable)
{
	static const struct question question = { QUESTION(WIRE_XNACK), .deliver = deliver_xnack };

	return reply(answer_get(&question, enable));
}

static void deliver_gpu_info(const struct question *question, const struct wire_query_reply *answer,
			     void *out)
{
	memcpy(out, &answer->gpu_info, sizeof(answer->gpu_info));
}

int vamdgpu_query_gpu_info(amdgpu_device_handle dev, void *out)
{
	static const struct question question = { QUESTION(WIRE_GPU_INFO),
						  .deliver = deliver_gpu_info };

	switch (reply(answer_get(&question, out))) {
	case HSAKMT_STATUS_SUCCESS:
		return 0;
	case STATUS_NOT_OPEN:
		return -ENODEV;
	case HSAKMT_STATUS_INVALID_PARAMETER:
		return -EINVAL;
	case HSAKMT_STATUS_NO_MEMORY:
		return -ENOMEM;
	default:
		return -EIO;
	}
}

static HSAKMT_STATUS check_tiling(struct guest *guest, const struct question *question,
				  struct wire_query_reply *answer)
{
	const HsaGpuTileConfig *room = &question->request.tiling.config;

	if (answer->tiling.NumTileConfigs > room->NumTileConfigs ||
	    answer->tiling.NumMacroTileConfigs > room->NumMacroTileConfigs)
		return bad_reply("number of tiling modes");
	return HSAKMT_STATUS_SUCCESS;
}

/* The macro modes lie after the room for the others, however few of those there are. */
static void deliver_tiling(const struct question *question, const struct wire_query_reply *answer,
			   void *out)
{
	const uint32_t *modes = (const void *)(answer + 1);
	const uint32_t *macro_modes = modes + question->request.tiling.config.NumTileConfigs;
	HsaGpuTileConfig *config = out;

	config->NumTileConfigs = answer->tiling.NumTileConfigs;
	config->NumMacroTileConfigs = answer->tiling.NumMacroTileConfigs;
	config->GbAddrConfig = answer->tiling.GbAddrConfig;
	config->NumBanks = answer->tiling.NumBanks;
	config->NumRanks = answer->tiling.NumRanks;
	for (uint32_t i = 0; i < config->NumTileConfigs; i++)
		config->TileConfig[i] = modes[i];
	for (uint32_t i = 0; i < config->NumMacroTileConfigs; i++)
		config->MacroTileConfig[i] = macro_modes[i];
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetTileConfig(HSAuint32 NodeId, HsaGpuTileConfig *config)
{
	struct question question = { QUESTION(WIRE_TILING), .node = NodeId, .check = check_tiling,
				     .deliver = deliver_tiling };
	HsaGpuTileConfig *room = &question.request.tiling.config;

	if (!is_valid_tile_config(config))
		return reply(guest_get() ? HSAKMT_STATUS_INVALID_PARAMETER : STATUS_NOT_OPEN);

	question.request.tiling.node = NodeId;
	room->NumTileConfigs = MIN(config->NumTileConfigs, MAX_TILING_MODES);
	room->NumMacroTileConfigs = MIN(config->NumMacroTileConfigs, MAX_TILING_MODES);
	question.list_bytes = (room->NumTileConfigs + room->NumMacroTileConfigs) * sizeof(uint32_t);
	return reply(answer_get(&question, config));
}

/* For a query whose answer may change: copies the first @size bytes of that to @out. */
static HSAKMT_STATUS ask(struct guest *guest, struct wire_query *request, void *out, size_t size)
{
	struct wire_query_reply answer;
	HSAKMT_STATUS status;

	if (size && !out)
		return HSAKMT_STATUS_INVALID_PARAMETER;
	request->header = (struct wire_request){ .command = WIRE_QUERY, .size = sizeof(*request) };
	status = transport_call(&guest->transport, *request, answer);
	if (!status && size)
		memcpy(out, (char *)&answer + sizeof(answer.header), size);
	return status;
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetClockCounters(HSAuint32 NodeId, HsaClockCounters *Counters)
{
	struct wire_query request = { .type = WIRE_CLOCKS };

	request.node = NodeId;
	return reply(with_guest(ask, &request, Counters, sizeof(*Counters)));
}

/* No debugger on the host could follow @rDebug into the guest. */
HSAKMT_STATUS HSAKMTAPI vhsaKmtRuntimeEnable(void *rDebug, bool setupTtmp)
{
	struct wire_query request = { .type = WIRE_RUNTIME_ENABLE };

	request.runtime.setup_ttmp = setupTtmp;
	return reply(with_guest(ask, &request, NULL, 0));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtRuntimeDisable(void)
{
	struct wire_query request = { .type = WIRE_RUNTIME_DISABLE };

	return reply(with_guest(ask, &request, NULL, 0));
}

HSAKMT_STATUS HSAKMTAPI vhsaKmtGetRuntimeCapabilities(HSAuint32 *caps_mask)
{
	struct wire_query request = { .type = WIRE_RUNTIME_CAPABILITIES };

	return reply(with_guest(ask, &request, caps_mask, sizeof(*caps_mask)));
}
