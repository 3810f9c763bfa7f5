# Installs the library and what builds against it. Every installed path is relative to the others,
# so an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hsakmt)
set(generated ${PROJECT_BINARY_DIR}/packaging)
file(MAKE_DIRECTORY ${generated})

# The archive holds one object, in which only the API is global: a program may well have a
# log_line() or an index_get() of its own.
add_custom_command(OUTPUT ${generated}/hsakmt.o
	COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:hsakmt-objects> -o ${generated}/hsakmt.o
	COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=hsaKmt* ${generated}/hsakmt.o
	DEPENDS hsakmt-objects $<TARGET_OBJECTS:hsakmt-objects>
	COMMAND_EXPAND_LISTS VERBATIM)
add_library(hsakmt-static STATIC ${generated}/hsakmt.o)
set_target_properties(hsakmt-static PROPERTIES OUTPUT_NAME hsakmt LINKER_LANGUAGE C
	ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
target_link_libraries(hsakmt-static INTERFACE ${DRM_LIBRARIES} ${NUMA_LIBRARIES} -pthread
	${CMAKE_DL_LIBS})

# ROCr calls libdrm_amdgpu, and counts on hsakmt::hsakmt to link it.
set_property(TARGET hsakmt APPEND PROPERTY INTERFACE_LINK_LIBRARIES
	$<INSTALL_INTERFACE:drm_amdgpu>)

install(TARGETS hsakmt hsakmt-static EXPORT hsakmt
	LIBRARY COMPONENT runtime NAMELINK_COMPONENT dev
	ARCHIVE COMPONENT dev
	INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/hsakmt TYPE INCLUDE COMPONENT dev)

# Debian 12 has these two outside any directory.
foreach(header hsakmt.h hsakmttypes.h)
	file(GENERATE OUTPUT ${generated}/${header} CONTENT "#include \"hsakmt/${header}\"\n")
	install(FILES ${generated}/${header} TYPE INCLUDE COMPONENT dev)
endforeach()

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(libhsakmt.pc.in ${generated}/libhsakmt.pc @ONLY)
install(FILES ${generated}/libhsakmt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
	COMPONENT dev)

install(EXPORT hsakmt NAMESPACE hsakmt:: FILE hsakmt-targets.cmake DESTINATION ${package_dir}
	COMPONENT dev)
file(WRITE ${generated}/hsakmt-config.cmake
	"include(\"\${CMAKE_CURRENT_LIST_DIR}/hsakmt-targets.cmake\")\n")
write_basic_package_version_file(${generated}/hsakmt-config-version.cmake
	COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/hsakmt-config.cmake ${generated}/hsakmt-config-version.cmake
	DESTINATION ${package_dir} COMPONENT dev)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
	include(${CMAKE_CURRENT_LIST_DIR}/CPackSetup.cmake)
endif()
