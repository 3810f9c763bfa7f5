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
