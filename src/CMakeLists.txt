file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/(api/compat|(dtif|virtio)/[^/]*)\\.c$")

add_library(hsakmt-objects OBJECT ${sources})
target_include_directories(hsakmt-objects PUBLIC .)
target_link_libraries(hsakmt-objects PUBLIC PkgConfig::DRM PkgConfig::NUMA Threads::Threads
	${CMAKE_DL_LIBS})
# Every symbol is bound at load time, so a jump through the PLT buys nothing.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
	target_compile_options(hsakmt-objects PRIVATE -fno-plt)
endif()
# Distributions turn LTO on. It loses .symver directives, and keeps the archive's symbols global.
target_compile_options(hsakmt-objects PUBLIC -fno-lto)
target_link_options(hsakmt-objects PUBLIC -fno-lto)
set(lto "")
if(NOT HSAKMT_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
	target_compile_options(hsakmt-objects PRIVATE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
	# A call passes through several layers, which LTO inlines. Only GCC's objects can hold both
	# forms, so that the shared library and the archive may ask for it and all else need not.
	if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT HSAKMT_COVERAGE)
		target_compile_options(hsakmt-objects PRIVATE -flto -ffat-lto-objects)
		set(lto -flto -flto-partition=one)
	endif()
endif()
set(lto ${lto} PARENT_SCOPE)
if(HSAKMT_COVERAGE)
	target_compile_options(hsakmt-objects PUBLIC --coverage -fprofile-update=atomic)
	target_link_options(hsakmt-objects PUBLIC --coverage)
endif()

set(version_script ${CMAKE_CURRENT_SOURCE_DIR}/libhsakmt.map)
add_library(hsakmt SHARED api/compat.c)
target_link_libraries(hsakmt PRIVATE hsakmt-objects ${lto})
set_target_properties(hsakmt PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1
	LINK_DEPENDS ${version_script})
# The driver's side lasts as long as the process, so ours must outlive dlclose().
target_link_options(hsakmt PRIVATE LINKER:--version-script=${version_script},-z,nodelete)
if(NOT HSAKMT_SANITIZE)
	target_link_options(hsakmt PRIVATE LINKER:--no-undefined)
endif()
set_source_files_properties(api/open.c PROPERTIES COMPILE_DEFINITIONS VERSION="${PROJECT_VERSION}")

add_subdirectory(dtif)
