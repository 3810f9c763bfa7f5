# These pin the simulator's behaviour with bare calls, without the library.
file(GLOB suites CONFIGURE_DEPENDS *.c)
foreach(source ${suites})
	get_filename_component(name ${source} NAME_WE)
	add_executable(sim-${name} ${source})
	target_link_libraries(sim-${name} PRIVATE harness)
	add_test(NAME sim-${name} COMMAND sim-${name})
endforeach()

add_test(NAME sim-layers COMMAND ${PROJECT_SOURCE_DIR}/tests/layers/check
	${PROJECT_SOURCE_DIR}/tools/sim preload control kfd,drm,virtio engine isa mm machine base .)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
	get_filename_component(part ${part} DIRECTORY)
	add_subdirectory(${part})
endforeach()
