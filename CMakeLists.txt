cmake_minimum_required(VERSION 3.16)
project(hsakmt VERSION 1.2.0 LANGUAGES C
	DESCRIPTION "User-space interface to AMD's GPU compute driver")

include(GNUInstallDirs)

# The other case is this tree in place of ROCr's libhsakmt directory.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" standalone)

option(HSAKMT_BUILD_TOOLS "Build the hsakmt command and the simulated driver" ${standalone})
option(HSAKMT_BUILD_TESTS "Build the test suites (needs the tools, and Check)" OFF)
option(HSAKMT_WERROR "Treat compiler warnings as errors" OFF)
option(HSAKMT_COVERAGE "Count the lines of src/ that run" OFF)
set(HSAKMT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
set(HSAKMT_1_LAYOUT 6.2 CACHE STRING
	"ROCm release assumed for a program linked to AMD's library, if the program does not show it")
set(layouts 5.5 6.2 6.3 6.4 7.0)
set_property(CACHE HSAKMT_1_LAYOUT PROPERTY STRINGS ${layouts})
if(NOT HSAKMT_1_LAYOUT IN_LIST layouts)
	message(FATAL_ERROR "HSAKMT_1_LAYOUT is '${HSAKMT_1_LAYOUT}'; choose one of ${layouts}")
endif()

if(standalone AND NOT CMAKE_BUILD_TYPE)
	set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so the command finds its libraries in both.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
# CMake would otherwise leave room in each RPATH, with an empty entry: the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

string(REPLACE . "" layout ${HSAKMT_1_LAYOUT})
add_compile_definitions(_GNU_SOURCE HSAKMT_1_LAYOUT=${layout})
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings
	-Wstrict-prototypes -Wmissing-prototypes -Wno-unused-parameter
	-fstack-protector-strong -fstack-clash-protection)
add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack)
# Undoes any -fno-plt in CFLAGS: on POWER, thread-local variables crash without the linker's stub.
if(CMAKE_SYSTEM_PROCESSOR MATCHES ^ppc64)
	add_compile_options(-fplt)
endif()
if(HSAKMT_WERROR)
	add_compile_options(-Werror)
endif()
if(HSAKMT_SANITIZE)
	add_compile_options(-fsanitize=${HSAKMT_SANITIZE} -fno-sanitize-recover=all
		-fno-omit-frame-pointer)
	add_link_options(-fsanitize=${HSAKMT_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(DRM REQUIRED IMPORTED_TARGET libdrm libdrm_amdgpu)
pkg_check_modules(NUMA REQUIRED IMPORTED_TARGET numa)

include_directories(include)

add_subdirectory(src)
# Not in its usual binary directory, which ROCr claims when it adds the same source again.
add_subdirectory(src/virtio guest)
if(HSAKMT_BUILD_TOOLS)
	add_subdirectory(tools/sim/machine)
	add_subdirectory(tools/sim)
	add_subdirectory(tools/hsakmt)
endif()
if(HSAKMT_BUILD_TESTS)
	if(NOT HSAKMT_BUILD_TOOLS)
		message(FATAL_ERROR "The tests run on the simulator: turn HSAKMT_BUILD_TOOLS on")
	endif()
	enable_testing()
	add_subdirectory(tests)
endif()
include(cmake_modules/Packaging.cmake)
