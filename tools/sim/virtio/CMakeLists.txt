# The render node is part of the simulator. It shares the declarations of the protocol with src/.
target_sources(hsakmt-sim PRIVATE node.c pins.c)
target_include_directories(hsakmt-sim PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_library(hsakmt-guests STATIC launch.c)
target_link_libraries(hsakmt-guests PUBLIC hsakmt-machines)

file(GLOB sources CONFIGURE_DEPENDS host/*.c)
add_executable(hsakmt-virtio-host ${sources})
target_include_directories(hsakmt-virtio-host PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The simulator comes first, as if preloaded. An RPATH wins over a path that leads to AMD's library.
target_link_libraries(hsakmt-virtio-host PRIVATE hsakmt-sim hsakmt PkgConfig::DRM)
target_link_options(hsakmt-virtio-host PRIVATE LINKER:--disable-new-dtags)
set_target_properties(hsakmt-virtio-host PROPERTIES
	OUTPUT_NAME virtio-host
	RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt
	INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
install(TARGETS hsakmt-virtio-host RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt COMPONENT tools)
