file(GLOB sources CONFIGURE_DEPENDS */*.c os/model/*.c)
list(FILTER sources EXCLUDE REGEX api/compat.c)
file(GLOB compat CONFIGURE_DEPENDS api/compat.c)

add_library(hsakmt-objects OBJECT ${sources})
target_include_directories(hsakmt-objects PUBLIC .)
target_link_libraries(hsakmt-objects PUBLIC PkgConfig::DRM PkgConfig::NUMA Threads::Threads
	${CMAKE_DL_LIBS})
if(NOT HSAKMT_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
	target_compile_options(hsakmt-objects PRIVATE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif()
if(HSAKMT_COVERAGE)
	target_compile_options(hsakmt-objects PUBLIC --coverage -fprofile-update=atomic)
	target_link_options(hsakmt-objects PUBLIC --coverage)
endif()

set(version_script ${CMAKE_CURRENT_BINARY_DIR}/libhsakmt.map)
add_custom_command(OUTPUT ${version_script} DEPENDS libhsakmt.map VERBATIM
	COMMAND ${CMAKE_C_COMPILER} -E -P -x c -DHSAKMT_1_LAYOUT=${layout}
		${CMAKE_CURRENT_SOURCE_DIR}/libhsakmt.map -o ${version_script})

add_library(hsakmt SHARED ${compat} ${version_script})
target_link_libraries(hsakmt PRIVATE hsakmt-objects)
set_target_properties(hsakmt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1
	LINK_DEPENDS ${version_script})
# The driver's side lasts as long as the process, so ours must outlive dlclose().
target_link_options(hsakmt PRIVATE LINKER:--version-script=${version_script},-z,nodelete)
if(NOT HSAKMT_SANITIZE)
	target_link_options(hsakmt PRIVATE LINKER:--no-undefined)
endif()
