add_library(hsakmt-machines STATIC catalog.c cpu_set.c cpus.c denials.c devices.c generate.c
	import_denials.c import_files.c import_topology.c machine.c packages.c pasted.c pci.c
	properties.c tree.c)
target_include_directories(hsakmt-machines INTERFACE . ..)
target_include_directories(hsakmt-machines PRIVATE ${DRM_INCLUDE_DIRS})
