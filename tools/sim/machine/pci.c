// SPDX-License-Identifier: MIT
/* The PCI and DRM parts of sysfs, where libdrm, hwloc and the SMI tools look for GPUs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cpu_set.h"
#include "parts.h"

#define VENDOR_AMD	  0x1002
#define CLASS_VGA	  0x030000
#define CLASS_DISPLAY	  0x038000
#define CLASS_ACCELERATOR 0x120000

#define DRM_MAJOR	   226
#define FIRST_RENDER_MINOR 128

/* What PCI's configuration header says of a GPU. */
struct function {
	char address[32];
	uint32_t device_id;
	uint32_t revision;
	uint32_t class;
};

static uint32_t pci_class(uint32_t gfx)
{
	if (gfx >= 120500 || (gfx >= 90400 && gfx < 100000))
		return CLASS_ACCELERATOR;
	return gfx == 90008 || gfx == 90010 ? CLASS_DISPLAY : CLASS_VGA;
}

/* The driver numbers a card's partitions in the bits of the PCI function. */
static uint64_t card_location(const struct gpu_node *gpu)
{
	const uint64_t location = property_value(gpu->properties, "domain") << 16 |
				  (property_value(gpu->properties, "location_id") & 0xffff);

	return pci_class(gpu->gfx) == CLASS_ACCELERATOR ? location & ~UINT64_C(7) : location;
}

/* Makes @link lead to @target. Both are below sys/. */
static void link_in_sysfs(struct tree *tree, const char *link, const char *target)
{
	static const char up[] = "../../../../../../../../";
	int depth = 0;

	for (const char *at = link; *at; at++)
		depth += *at == '/';
	tree_link(tree, PATH("sys/%s", link), PATH("%.*s%s", 3 * depth, up, target));
}

#define attribute(tree, device, name, ...) \
	tree_write(tree, PATH("sys/%s/%s", device, name), __VA_ARGS__)

static void write_identity(struct tree *tree, const char *device, const struct function *function)
{
	const uint8_t config[64] = {
		[0] = VENDOR_AMD & 0xff,	 [1] = VENDOR_AMD >> 8,
		[2] = function->device_id,	 [3] = function->device_id >> 8,
		[8] = function->revision,	 [10] = function->class >> 8,
		[11] = function->class >> 16,	 [44] = VENDOR_AMD & 0xff,
		[45] = VENDOR_AMD >> 8,		 [46] = function->device_id,
		[47] = function->device_id >> 8,
	};

	tree_put(tree, PATH("sys/%s/config", device), config, sizeof(config));
	attribute(tree, device, "vendor", "0x%04x\n", VENDOR_AMD);
	attribute(tree, device, "device", "0x%04x\n", function->device_id);
	attribute(tree, device, "subsystem_vendor", "0x%04x\n", VENDOR_AMD);
	attribute(tree, device, "subsystem_device", "0x%04x\n", function->device_id);
	attribute(tree, device, "revision", "0x%02x\n", function->revision);
	attribute(tree, device, "class", "0x%06x\n", function->class);
	attribute(tree, device, "irq", "0\n");
	attribute(tree, device, "resource", "%s", "");
	attribute(tree, device, "uevent",
		  "DRIVER=amdgpu\nPCI_CLASS=%X\nPCI_ID=%04X:%04X\nPCI_SLOT_NAME=%s\n",
		  function->class, VENDOR_AMD, function->device_id, function->address);
}

/* A GPU's first link leads to its CPU node, and the driver numbers those as Linux's NUMA nodes. */
static void write_locality(struct tree *tree, const char *device, const struct gpu_node *gpu)
{
	char *link = tree_read(tree, PATH(MACHINE_NODE "/io_links/0/properties", gpu->index));
	const uint32_t node = property_value(link, "node_to");
	const struct path cpulist = path_format(MACHINE_NUMA "/node%u/cpulist", node);
	const bool known = tree_has(tree, cpulist.text);
	const struct cpu_set cpus =
		cpu_set_read(tree, known ? cpulist.text : MACHINE_CPUS "/online");

	free(link);
	attribute(tree, device, "numa_node", "%d\n", known ? (int)node : -1);
	cpu_set_write(tree, &cpus, PATH("sys/%s/local_cpulist", device),
		      PATH("sys/%s/local_cpus", device));
	attribute(tree, device, "current_link_speed", "16.0 GT/s PCIe\n");
	attribute(tree, device, "max_link_speed", "16.0 GT/s PCIe\n");
	attribute(tree, device, "current_link_width", "16\n");
	attribute(tree, device, "max_link_width", "16\n");
}

/* Only what never changes: the simulator has no sensors, and no count across processes. */
static void write_amdgpu(struct tree *tree, const char *device, const struct gpu_node *gpu,
			 uint32_t partitions)
{
	char *bank = tree_read(tree, PATH(MACHINE_NODE "/mem_banks/0/properties", gpu->index));
	const uint64_t serial = property_value(gpu->properties, "unique_id");
	const struct path monitor = path_format("%s/hwmon/hwmon%u", device, gpu->index);

	attribute(tree, device, "mem_info_vram_total", "%" PRIu64 "\n",
		  property_value(bank, "size_in_bytes") * partitions);
	attribute(tree, device, "mem_info_vram_used", "0\n");
	free(bank);
	/* Old versions of rocm-smi skip a card that lacks this. */
	attribute(tree, device, "vbios_version", "113-SIMULATED-000\n");
	if (serial)
		attribute(tree, device, "unique_id", "%016" PRIx64 "\n", serial);
	attribute(tree, monitor.text, "name", "amdgpu\n");
	attribute(tree, monitor.text, "in0_label", "vddgfx\n"); /* which they need too */
	link_in_sysfs(tree, PATH("%s/device", monitor.text), device);
	link_in_sysfs(tree, PATH("class/hwmon/hwmon%u", gpu->index), monitor.text);
}

/* Each card sits on a root bus of its own. Returns its directory. */
static struct path write_card(struct tree *tree, const struct gpu_node *gpu, uint32_t partitions)
{
	const uint64_t location = card_location(gpu);
	char *identity = tree_read(tree, PATH(MACHINE_RENDER_NODE, gpu->minor));
	struct function function = {
		.device_id = property_value(gpu->properties, "device_id"),
		.revision = property_value(identity, "pci_rev"),
		.class = pci_class(gpu->gfx),
	};
	struct path device;
	char bus[16];

	free(identity);
	snprintf(bus, sizeof(bus), "%04x:%02x", (uint32_t)(location >> 16),
		 (uint8_t)(location >> 8));
	snprintf(function.address, sizeof(function.address), "%s:%02x.%u", bus,
		 (uint8_t)location >> 3, (uint8_t)location & 7);
	device = path_format("devices/pci%s/%s", bus, function.address);

	write_identity(tree, device.text, &function);
	write_locality(tree, device.text, gpu);
	write_amdgpu(tree, device.text, gpu, partitions);
	link_in_sysfs(tree, PATH("%s/subsystem", device.text), "bus/pci");
	link_in_sysfs(tree, PATH("%s/driver", device.text), "bus/pci/drivers/amdgpu");
	link_in_sysfs(tree, PATH("bus/pci/devices/%s", function.address), device.text);
	link_in_sysfs(tree, PATH("bus/pci/drivers/amdgpu/%s", function.address), device.text);
	tree_mkdir(tree, PATH("sys/devices/pci%s/pci_bus/%s", bus, bus));
	link_in_sysfs(tree, PATH("class/pci_bus/%s", bus),
		      PATH("devices/pci%s/pci_bus/%s", bus, bus));
	return device;
}

/* The first partition uses the card's own DRM device, and each other gets a platform device. */
static struct path write_partition(struct tree *tree, const struct gpu_node *gpu)
{
	const struct path device = path_format("devices/platform/amdgpu_xcp_%u", gpu->index);

	attribute(tree, device.text, "uevent", "MODALIAS=platform:amdgpu_xcp_%u\n", gpu->index);
	link_in_sysfs(tree, PATH("%s/subsystem", device.text), "bus/platform");
	return device;
}

static void write_drm_minor(struct tree *tree, const char *device, const char *prefix,
			    uint32_t minor)
{
	const struct path node = path_format("%s/drm/%s%u", device, prefix, minor);

	attribute(tree, node.text, "dev", "%d:%u\n", DRM_MAJOR, minor);
	attribute(tree, node.text, "uevent", "MAJOR=%d\nMINOR=%u\nDEVNAME=dri/%s%u\n", DRM_MAJOR,
		  minor, prefix, minor);
	tree_link(tree, PATH("sys/%s/device", node.text), PATH("../../..%s", strrchr(device, '/')));
	link_in_sysfs(tree, PATH("class/drm/%s%u", prefix, minor), node.text);
	link_in_sysfs(tree, PATH("dev/char/%d:%u", DRM_MAJOR, minor), node.text);
}

void pci_complete(struct tree *tree, const struct gpu_list *gpus)
{
	uint64_t locations[MAX_NODES];

	tree_mkdir(tree, "sys/bus/pci/devices");
	tree_mkdir(tree, "sys/class/drm");
	tree_mkdir(tree, "sys/class/hwmon");
	for (uint32_t i = 0; i < gpus->count; i++)
		locations[i] = card_location(&gpus->nodes[i]);
	for (uint32_t i = 0; i < gpus->count; i++) {
		const struct gpu_node *gpu = &gpus->nodes[i];
		uint32_t partitions = 0, earlier = 0;
		struct path device;

		for (uint32_t other = 0; other < gpus->count; other++) {
			partitions += locations[other] == locations[i];
			earlier += locations[other] == locations[i] && other < i;
		}
		device = earlier ? write_partition(tree, gpu) : write_card(tree, gpu, partitions);
		write_drm_minor(tree, device.text, "renderD", gpu->minor);
		/* libdrm tells GPUs apart by the card that it finds beside each render node. */
		write_drm_minor(tree, device.text, "card", gpu->minor - FIRST_RENDER_MINOR);
	}
}
