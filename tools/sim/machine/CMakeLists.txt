add_library(hsakmt-machines STATIC catalog.c cpus.c denials.c devices.c generate.c import.c
	machine.c properties.c tree.c)
target_include_directories(hsakmt-machines INTERFACE . ..)
target_include_directories(hsakmt-machines PRIVATE ${DRM_INCLUDE_DIRS})
