# The guest's objects, on a device that can lie. tests/fuzz/run builds the fuzzer with its own flags.
add_library(virtio-tour STATIC tour.c)
target_include_directories(virtio-tour PUBLIC . ${DRM_INCLUDE_DIRS})

add_executable(virtio-replies replies.c fake_device.c
	$<FILTER:$<TARGET_OBJECTS:hsakmt_virtio>,EXCLUDE,/virtgpu\\.c>)
target_include_directories(virtio-replies PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(virtio-replies PRIVATE check-main virtio-tour hsakmt-parts PkgConfig::NUMA)
target_link_options(virtio-replies PRIVATE $<TARGET_PROPERTY:hsakmt-objects,LINK_OPTIONS>)
add_test(NAME virtio-replies COMMAND virtio-replies)

add_library(virtio-fuzz-source OBJECT ../fuzz/replies.c)
target_include_directories(virtio-fuzz-source PRIVATE . ${PROJECT_SOURCE_DIR}/src ${DRM_INCLUDE_DIRS})

add_test(NAME virtio-exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports $<TARGET_FILE:hsakmt_virtio>)

# The shipped library, in a simulated guest.
add_library(virtio-support STATIC enter.c support.c)
target_link_libraries(virtio-support PUBLIC harness hsakmt-guests hsakmt_virtio virtio-tour)
target_include_directories(virtio-support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(virtio-support PRIVATE HOST_PROGRAM="$<TARGET_FILE:hsakmt-virtio-host>")
add_dependencies(virtio-support hsakmt-virtio-host)

foreach(name bench device memory open sweep work)
	add_executable(virtio-${name} ${name}.c)
	target_link_libraries(virtio-${name} PRIVATE virtio-support)
	add_test(NAME virtio-${name} COMMAND virtio-${name} 1)
endforeach()
target_sources(virtio-sweep PRIVATE ../robustness/heap.c)
target_link_libraries(virtio-sweep PRIVATE ${CMAKE_DL_LIBS})

add_test(NAME virtio-command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command.sh)
set_tests_properties(virtio-command PROPERTIES LABELS clients TIMEOUT 120
	ENVIRONMENT HSAKMT=$<TARGET_FILE:hsakmt-cli>)

# For the script real-kernel.
add_executable(virtio-probe probe.c)
target_link_libraries(virtio-probe PRIVATE hsakmt_virtio)
