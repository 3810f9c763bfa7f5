#!/usr/bin/env bash
# Other programs that look for CPUs and GPUs in sysfs see the machine.
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

test_hwloc_sees_packages_cores_and_cards() {
	# shellcheck disable=SC2016
	exits 0 on mi300x-cpx sh -c 'lstopo-no-graphics --of xml >machine.xml'
	same "$(cat err)" ""
	count() {
		hwloc-calc --input machine.xml --number-of "$@"
	}
	same "$(count package all) $(count core all) $(count pu all) $(count l3 all)" "2 256 512 32"
	same "$(grep -c 'pci_type="1200 \[1002:74a1\]' machine.xml)" 8
	same "$(hwloc-calc --input machine.xml --intersect package pci=0000:03:00.0)" 0
	same "$(hwloc-calc --input machine.xml --intersect package pci=0000:e3:00.0)" 1
}

# rocm_smi MACHINE ARGUMENTS...: keeps its lock files here, or they would stay in /dev/shm.
rocm_smi() {
	printf '#include <fcntl.h>\nint shm_open(const char *name, int flags, int mode)
		{ return open(name + (*name == *"/"), flags, mode); }' | "$CC" -shared -fPIC -xc - -o locks.so
	LD_PRELOAD=$PWD/locks.so exits 0 on "$1" rocm-smi "${@:2}"
}

test_rocm_smi_sees_each_gpu() {
	rocm_smi gfx90a-x2 --showbus --showuniqueid --showmeminfo vram --json
	query '[.[] | ."PCI Bus", ."VRAM Total Memory (B)"]' \
		'["0000:03:00.0","2147483648","0000:23:00.0","2147483648"]'
	query '.card1."Unique ID"' '"0xc47d19e2a6035b11"'
}

test_libdrm_finds_each_render_nodes_card() {
	# shellcheck disable=SC2046
	"$CC" -xc - $(pkg-config --cflags --libs libdrm) <<-'END'
		#include <fcntl.h>
		#include <stdio.h>
		#include <xf86drm.h>
		int main(void)
		{
			drmDevicePtr device;

			if (drmGetDevice2(open("/dev/dri/renderD129", O_RDWR), DRM_DEVICE_GET_PCI_REVISION, &device))
				return 1;
			printf("%x %x %x %d", device->businfo.pci->bus, device->deviceinfo.pci->device_id,
			       device->deviceinfo.pci->revision_id, drmGetDevices2(0, NULL, 0));
		}
	END
	same "$(on gfx90a-x2 ./a.out)" "23 740f 2 2"
}

test_an_old_capture_gets_packages_and_cards() {
	tar -xf "$(dirname "$0")/captures-1.1.0.tar.gz"
	exits 0 on healthy lstopo-no-graphics
	has out "Package L#0" "PU L#1 (P#2)" "PCI 03:00.0" "PCI 23:00.0"
	rocm_smi healthy --showbus
	has out 0000:03:00.0 0000:23:00.0
}

run_tests
