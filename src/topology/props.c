// SPDX-License-Identifier: MIT
#include "topology/props.h"

#include <stddef.h>
#include <string.h>

#include "topology/scan.h"
#include "util/util.h"

/* Which some editors put before the text that they save. */
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Each table is in the driver's order, which find_key() exploits but does not need. */
struct key {
	const char *name;
	uint16_t name_length;
	uint16_t offset;
	uint16_t size;
	/* Every driver has it. Each file's last line is among these, so a cut file is noticed. */
	bool required;
};

#define KEY(type, name, field, required) \
	{ name, sizeof(name) - 1, offsetof(type, field), sizeof(((type *)0)->field), required }

#define NODE(name, field, required)  KEY(struct node_props, name, field, required)
#define BANK(name, field, required)  KEY(HsaMemoryProperties, name, field, required)
#define CACHE(name, field, required) KEY(struct cache, name, field, required)
#define LINK(name, field, required)  KEY(HsaIoLinkProperties, name, field, required)

enum {
	OPTIONAL,
	REQUIRED
};

/* The driver makes these from ACPI's name strings, and they are wider than our fields. */
struct platform {
	uint64_t oem, id, rev;
};

static const struct key system_keys[] = {
	KEY(struct platform, "platform_oem", oem, OPTIONAL),
	KEY(struct platform, "platform_id", id, OPTIONAL),
	KEY(struct platform, "platform_rev", rev, OPTIONAL),
};

static const struct key node_keys[] = {
	NODE("cpu_cores_count", hsa.NumCPUCores, REQUIRED),
	NODE("simd_count", hsa.NumFComputeCores, REQUIRED),
	NODE("mem_banks_count", banks, REQUIRED),
	NODE("caches_count", caches, OPTIONAL),
	NODE("io_links_count", io_links, OPTIONAL),
	NODE("p2p_links_count", p2p_links, OPTIONAL),
	NODE("cpu_core_id_base", hsa.CComputeIdLo, OPTIONAL),
	NODE("simd_id_base", hsa.FComputeIdLo, OPTIONAL),
	NODE("max_waves_per_simd", hsa.MaxWavesPerSIMD, OPTIONAL),
	NODE("lds_size_in_kb", hsa.LDSSizeInKB, OPTIONAL),
	NODE("gds_size_in_kb", hsa.GDSSizeInKB, OPTIONAL),
	NODE("num_gws", hsa.NumGws, OPTIONAL),
	NODE("wave_front_size", hsa.WaveFrontSize, OPTIONAL),
	NODE("array_count", array_count, OPTIONAL),
	NODE("simd_arrays_per_engine", hsa.NumArrays, OPTIONAL),
	NODE("cu_per_simd_array", hsa.NumCUPerArray, OPTIONAL),
	NODE("simd_per_cu", hsa.NumSIMDPerCU, OPTIONAL),
	NODE("max_slots_scratch_cu", hsa.MaxSlotsScratchCU, OPTIONAL),
	NODE("gfx_target_version", gfx_target_version, OPTIONAL),
	NODE("vendor_id", hsa.VendorId, OPTIONAL),
	NODE("device_id", hsa.DeviceId, OPTIONAL),
	NODE("location_id", hsa.LocationId, OPTIONAL),
	NODE("domain", hsa.Domain, OPTIONAL),
	NODE("drm_render_minor", hsa.DrmRenderMinor, OPTIONAL),
	NODE("hive_id", hsa.HiveID, OPTIONAL),
	NODE("num_sdma_engines", hsa.NumSdmaEngines, OPTIONAL),
	NODE("num_sdma_xgmi_engines", hsa.NumSdmaXgmiEngines, OPTIONAL),
	NODE("num_sdma_queues_per_engine", hsa.NumSdmaQueuesPerEngine, OPTIONAL),
	NODE("num_cp_queues", hsa.NumCpQueues, OPTIONAL),
	NODE("cwsr_size", cwsr_size, OPTIONAL),
	NODE("ctl_stack_size", ctl_stack_size, OPTIONAL),
	NODE("max_engine_clk_fcompute", hsa.MaxEngineClockMhzFCompute, OPTIONAL),
	NODE("local_mem_size", hsa.LocalMemSize, OPTIONAL),
	NODE("fw_version", fw_version, OPTIONAL),
	NODE("capability", hsa.Capability, OPTIONAL),
	NODE("capability2", hsa.Capability2, OPTIONAL),
	NODE("debug_prop", hsa.DebugProperties, OPTIONAL),
	NODE("sdma_fw_version", sdma_fw_version, OPTIONAL),
	NODE("unique_id", hsa.UniqueID, OPTIONAL),
	NODE("num_xcc", hsa.NumXcc, OPTIONAL),
	NODE("family_id", hsa.FamilyID, OPTIONAL),
	NODE("max_engine_clk_ccompute", hsa.MaxEngineClockMhzCCompute, REQUIRED),
};

_Static_assert(ARRAY_SIZE(node_keys) <= 64, "parse() has one bit for each key");

static const struct key bank_keys[] = {
	BANK("heap_type", HeapType, REQUIRED),
	BANK("size_in_bytes", SizeInBytes, REQUIRED),
	BANK("flags", Flags, OPTIONAL),
	BANK("width", Width, OPTIONAL),
	BANK("mem_clk_max", MemoryClockMax, REQUIRED),
};

static const struct key cache_keys[] = {
	CACHE("processor_id_low", processor_id_low, OPTIONAL),
	CACHE("level", level, REQUIRED),
	CACHE("size", size, REQUIRED),
	CACHE("cache_line_size", line_size, OPTIONAL),
	CACHE("cache_lines_per_tag", lines_per_tag, OPTIONAL),
	CACHE("association", associativity, OPTIONAL),
	CACHE("latency", latency, OPTIONAL),
	CACHE("type", type, REQUIRED),
	/* A driver with no siblings to list writes this name alone. */
	CACHE("sibling_map", siblings, OPTIONAL),
};

static const struct key link_keys[] = {
	LINK("type", IoLinkType, REQUIRED),
	LINK("version_major", VersionMajor, OPTIONAL),
	LINK("version_minor", VersionMinor, OPTIONAL),
	LINK("node_from", NodeFrom, REQUIRED),
	LINK("node_to", NodeTo, REQUIRED),
	LINK("weight", Weight, OPTIONAL),
	LINK("min_latency", MinimumLatency, OPTIONAL),
	LINK("max_latency", MaximumLatency, OPTIONAL),
	LINK("min_bandwidth", MinimumBandwidth, OPTIONAL),
	LINK("max_bandwidth", MaximumBandwidth, OPTIONAL),
	LINK("recommended_transfer_size", RecTransferSize, OPTIONAL),
	LINK("recommended_sdma_engine_id_mask", RecSdmaEngIdMask, OPTIONAL),
	LINK("flags", Flags, REQUIRED),
};

/* Consumes the name at @text and returns its index, or @count. The search begins at @guess. */
static size_t find_key(const char **text, const struct key *keys, size_t count, size_t guess)
{
	const char *name = *text;
	size_t length = 0;

	while ((unsigned char)name[length] > ' ')
		length++;
	*text += length;

	for (size_t tried = 0; tried < count; tried++, guess++) {
		if (guess >= count)
			guess = 0;
		if (keys[guess].name_length == length && !memcmp(keys[guess].name, name, length))
			return guess;
	}
	return count;
}

/* Consumes a list such as "1,0,0,1" into @size bytes of bits, and drops what does not fit. */
static bool scan_bits(const char **text, uint64_t *words, size_t size)
{
	const char *at = *text;

	for (size_t bit = 0; *at == '0' || *at == '1'; bit++) {
		if (*at++ == '1' && bit < 8 * size)
			words[bit / 64] |= UINT64_C(1) << bit % 64;
		if (!scan_char(&at, ','))
			break;
	}
	*text = at;
	return true;
}

static bool scan_value(const char **text, void *field, size_t size)
{
	uint64_t value;

	if (size > sizeof(value))
		return scan_bits(text, field, size);
	if (!scan_number(text, size == sizeof(value) ? UINT64_MAX : UINT32_MAX, &value))
		return false;

	/* The driver's values have at least 32 bits, so one that outgrows a field is no damage. */
	switch (size) {
	case sizeof(uint8_t):
		memcpy(field, &(uint8_t){ MIN(value, UINT8_MAX) }, sizeof(uint8_t));
		break;
	case sizeof(uint16_t):
		memcpy(field, &(uint16_t){ MIN(value, UINT16_MAX) }, sizeof(uint16_t));
		break;
	case sizeof(uint32_t):
		memcpy(field, &(uint32_t){ value }, sizeof(uint32_t));
		break;
	default:
		memcpy(field, &value, sizeof(value));
	}
	return true;
}

static const char *parse(const char *text, const struct key *keys, size_t count, void *object)
{
	uint64_t seen = 0;
	size_t next = 0;

	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		text += strlen(BYTE_ORDER_MARK);
	while (*text) {
		size_t i;

		scan_blanks(&text);
		i = find_key(&text, keys, count, next);
		if (i == count) {
			text += strcspn(text, "\r\n");
			scan_line_end(&text);
			continue;
		}
		scan_blanks(&text);
		if (!scan_value(&text, (char *)object + keys[i].offset, keys[i].size) ||
		    !scan_line_end(&text))
			return keys[i].name;
		seen |= UINT64_C(1) << i;
		next = i + 1;
	}

	for (size_t i = 0; i < count; i++)
		if (keys[i].required && !(seen >> i & 1))
			return keys[i].name;
	return NULL;
}

const char *props_parse_system(const char *text, HsaSystemProperties *system)
{
	struct platform platform = { 0 };
	const char *bad = parse(text, system_keys, ARRAY_SIZE(system_keys), &platform);

	*system = (HsaSystemProperties){
		.PlatformOem = platform.oem,
		.PlatformId = platform.id,
		.PlatformRev = platform.rev,
	};
	return bad;
}

const char *props_parse_node(const char *text, struct node_props *node)
{
	*node = (struct node_props){ .p2p_links = PROPS_ABSENT };
	return parse(text, node_keys, ARRAY_SIZE(node_keys), node);
}

const char *props_parse_bank(const char *text, HsaMemoryProperties *bank)
{
	*bank = (HsaMemoryProperties){ 0 };
	return parse(text, bank_keys, ARRAY_SIZE(bank_keys), bank);
}

const char *props_parse_cache(const char *text, struct cache *cache)
{
	*cache = (struct cache){ 0 };
	return parse(text, cache_keys, ARRAY_SIZE(cache_keys), cache);
}

const char *props_parse_link(const char *text, HsaIoLinkProperties *link)
{
	*link = (HsaIoLinkProperties){ 0 };
	return parse(text, link_keys, ARRAY_SIZE(link_keys), link);
}

void cache_add_sibling(struct cache *cache, uint32_t sibling)
{
	if (sibling < HSA_CPU_SIBLINGS)
		cache->siblings[sibling / 64] |= UINT64_C(1) << sibling % 64;
}

void caches_expand(const struct cache *caches, uint32_t count, HsaCacheProperties *props)
{
	/* All at once, which is faster: most of each is an empty map of siblings. */
	memset(props, 0, count * sizeof(*props));

	for (const struct cache *cache = caches; cache < caches + count; cache++, props++) {
		props->ProcessorIdLow = cache->processor_id_low;
		props->CacheLevel = cache->level;
		props->CacheSize = cache->size;
		props->CacheLineSize = cache->line_size;
		props->CacheLinesPerTag = cache->lines_per_tag;
		props->CacheAssociativity = cache->associativity;
		props->CacheLatency = cache->latency;
		props->CacheType = cache->type;
		for (size_t word = 0; word < ARRAY_SIZE(cache->siblings); word++)
			for (uint64_t bits = cache->siblings[word]; bits; bits &= bits - 1)
				props->SiblingMap[64 * word + __builtin_ctzll(bits)] = 1;
	}
}
