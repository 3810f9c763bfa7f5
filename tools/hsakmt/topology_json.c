// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "json.h"
#include "topology.h"

/* As a string, since JSON readers round numbers past 53 bits. */
static void print_id(const char *key, uint64_t id)
{
	const struct label label = label_format("%016" PRIx64, id);

	json_string(key, id ? label.text : NULL);
}

static void print_gpu(const struct node *node)
{
	const HsaNodeProperties *props = &node->props;
	const struct label override = label_target(props->OverrideEngineId);

	json_open("gpu", '{');
	json_string("target", label_target(props->EngineId).text);
	json_string("override", props->OverrideEngineId.ui32.Major ? override.text : NULL);
	json_number("compute_units", node_compute_units(node));
	json_number("xccs", props->NumXcc);
	json_number("wave_size", props->WaveFrontSize);
	json_number("lds_bytes", props->LDSSizeInKB * 1024ULL);
	json_number("max_mhz", props->MaxEngineClockMhzFCompute);
	json_number("sdma_engines", props->NumSdmaEngines);
	json_number("xgmi_sdma_engines", props->NumSdmaXgmiEngines);
	json_bool("integrated", props->Integrated);
	json_string("pci_address", label_pci_address(props).text);
	json_string("pci_id", label_format("%04x:%04x", props->VendorId, props->DeviceId).text);
	json_string("render_node", PATH("/dev/dri/renderD%d", props->DrmRenderMinor));
	json_number("gpu_id", props->KFDGpuID);
	print_id("unique_id", props->UniqueID);
	print_id("hive_id", props->HiveID);
	json_close();
}

static void print_memory(const struct node *node)
{
	json_open("memory", '[');
	for (uint32_t i = 0; i < node->props.NumMemoryBanks; i++) {
		const HsaMemoryProperties *bank = &node->banks[i];

		if (!bank_name(bank))
			continue;
		json_open(NULL, '{');
		json_string("type", bank_name(bank));
		json_number("bytes", bank->SizeInBytes);
		json_number("bus_bits", bank->Width);
		json_number("max_mhz", bank->MemoryClockMax);
		json_close();
	}
	json_close();
}

static void print_caches(const struct node *node)
{
	json_open("caches", '[');
	for (uint32_t i = 0; i < node->cache_count; i++) {
		json_open(NULL, '{');
		json_number("level", node->caches[i].level);
		json_string("type", node->caches[i].type);
		json_number("bytes", node->caches[i].bytes);
		json_number("line_bytes", node->caches[i].line_bytes);
		json_number("count", node->caches[i].count);
		json_close();
	}
	json_close();
}

static void print_links(const struct node *node)
{
	json_open("links", '[');
	for (uint32_t i = 0; i < node->props.NumIOLinks; i++) {
		json_open(NULL, '{');
		json_number("to", node->links[i].NodeTo);
		json_string("type", link_name(&node->links[i]));
		json_number("weight", node->links[i].Weight);
		json_number("max_mb_per_s", node->links[i].MaximumBandwidth);
		json_close();
	}
	json_close();
}

void topology_print_json(const struct system *system)
{
	json_open(NULL, '{');
	json_number("format", 1);
	json_string("driver", label_format("%u.%u", system->version.KernelInterfaceMajorVersion,
					   system->version.KernelInterfaceMinorVersion)
				      .text);
	json_open("nodes", '[');
	for_each_node(node, system) {
		json_open(NULL, '{');
		json_number("node", node->id);
		json_string("name", label_name(&node->props).text);
		json_number("cpus", node->props.NumCPUCores);
		if (node_is_gpu(node))
			print_gpu(node);
		else
			json_string("gpu", NULL);
		print_memory(node);
		print_caches(node);
		print_links(node);
		json_close();
	}
	json_close();
	json_close();
}
