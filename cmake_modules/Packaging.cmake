# Installs the library and what builds against it. Every installed path is relative to the others,
# so an installation can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hsakmt)
set(generated ${PROJECT_BINARY_DIR}/packaging)
file(MAKE_DIRECTORY ${generated})

# The archive holds one object, in which only the API is global: a program may well have a
# log_line() or an index_get() of its own.
if(lto)
	separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
	set(merge ${CMAKE_C_COMPILER} ${flags} ${lto} -flinker-output=nolto-rel -nostdlib)
else()
	set(merge ${CMAKE_LINKER})
endif()
add_custom_command(OUTPUT ${generated}/hsakmt.o
	COMMAND ${merge} -r $<TARGET_OBJECTS:hsakmt-objects> -o ${generated}/hsakmt.o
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

foreach(target hsakmt hsakmt-static)
	target_include_directories(${target} INTERFACE
		$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
		$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# What a static ROCr links.
add_library(hsakmt-staticdrm INTERFACE)
target_link_libraries(hsakmt-staticdrm INTERFACE hsakmt-static)

if(standalone)
	set(library_component runtime)
else()
	# ROCr expects its own subdirectory to give an archive, and packages only these components.
	add_library(hsakmt::hsakmt ALIAS hsakmt-static)
	add_library(hsakmt-staticdrm::hsakmt-staticdrm ALIAS hsakmt-staticdrm)
	set(library_component binary)
endif()

install(TARGETS hsakmt hsakmt-static hsakmt_virtio EXPORT hsakmt
	LIBRARY COMPONENT ${library_component} NAMELINK_COMPONENT dev
	ARCHIVE COMPONENT dev)
install(TARGETS hsakmt-staticdrm EXPORT hsakmt-staticdrm)
install(DIRECTORY include/hsakmt TYPE INCLUDE COMPONENT dev)

# Debian 12 has these two outside any directory.
foreach(header hsakmt.h hsakmttypes.h)
	file(GENERATE OUTPUT ${generated}/${header} CONTENT "#include \"hsakmt/${header}\"\n")
	install(FILES ${generated}/${header} TYPE INCLUDE COMPONENT dev)
endforeach()

find_program(DOXYGEN doxygen)
find_program(DOXYGEN2MAN doxygen2man)
if(standalone AND DOXYGEN AND DOXYGEN2MAN)
	set(headers ${PROJECT_SOURCE_DIR}/include/hsakmt/hsakmt.h)
	set(generator ${PROJECT_SOURCE_DIR}/tools/manual-pages)
	add_custom_command(OUTPUT ${generated}/man3/hsakmt.h.3 DEPENDS ${generator} ${headers}
		COMMAND ${generator} ${generated}/man3 ${headers} VERBATIM)
	add_custom_target(manual-pages ALL DEPENDS ${generated}/man3/hsakmt.h.3)
	install(DIRECTORY ${generated}/man3 TYPE MAN COMPONENT dev OPTIONAL)
elseif(standalone)
	message(STATUS "Without doxygen and doxygen2man, the functions get no manual pages")
endif()

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(libhsakmt.pc.in ${generated}/libhsakmt.pc @ONLY)
install(FILES ${generated}/libhsakmt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
	COMPONENT dev)

foreach(set hsakmt hsakmt-staticdrm)
	install(EXPORT ${set} NAMESPACE ${set}:: FILE ${set}-targets.cmake DESTINATION ${package_dir}
		COMPONENT dev)
endforeach()
write_basic_package_version_file(${generated}/hsakmt-config-version.cmake
	COMPATIBILITY SameMajorVersion)
install(FILES cmake_modules/hsakmt-config.cmake cmake_modules/rocr.cmake
	${generated}/hsakmt-config-version.cmake DESTINATION ${package_dir} COMPONENT dev)

if(standalone)
	include(${CMAKE_CURRENT_LIST_DIR}/CPackSetup.cmake)
endif()
