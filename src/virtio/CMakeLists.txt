# ROCr's BUILD_THUNK_VIRTIO adds this directory a second time.
if(TARGET hsakmt_virtio)
	return()
endif()

# From an archive, the linker takes only those of the main library's objects that the guest uses.
add_library(hsakmt-parts STATIC $<TARGET_OBJECTS:hsakmt-objects>)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(hsakmt_virtio SHARED ${sources})
foreach(property INCLUDE_DIRECTORIES COMPILE_OPTIONS LINK_OPTIONS)
	set_property(TARGET hsakmt_virtio APPEND PROPERTY ${property}
		$<TARGET_PROPERTY:hsakmt-objects,${property}>)
endforeach()
target_link_libraries(hsakmt_virtio PRIVATE hsakmt-parts PkgConfig::DRM PkgConfig::NUMA
	Threads::Threads)
target_include_directories(hsakmt_virtio INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
	$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/libhsakmt_virtio.map)
set_target_properties(hsakmt_virtio PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1
	LINK_DEPENDS ${version_script})
# The host's side lasts as long as the process, so ours must outlive dlclose().
target_link_options(hsakmt_virtio PRIVATE LINKER:--version-script=${version_script},-z,nodelete)
if(NOT HSAKMT_SANITIZE)
	target_link_options(hsakmt_virtio PRIVATE LINKER:--no-undefined)
endif()
