# What cpack makes: a tarball of everything, and for each component a Debian package and an RPM, as
# far as this system has the tools for them.
set(CPACK_PACKAGE_CONTACT "libhsakmt maintainers <maintainers@libhsakmt.example>"
	CACHE STRING "The packages' maintainer")

find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(RPMBUILD rpmbuild)
set(CPACK_GENERATOR TGZ)
if(DPKG_SHLIBDEPS)
	list(APPEND CPACK_GENERATOR DEB)
endif()
if(RPMBUILD)
	list(APPEND CPACK_GENERATOR RPM)
endif()

set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_FILE_NAME hsakmt-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_VENDOR libhsakmt)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CPackStage.cmake)

set(runtime_description
"ROCm's runtime reaches /dev/kfd through libhsakmt. This package has the
shared libraries, and takes the place of AMD's.")
set(dev_description
"ROCm's runtime reaches /dev/kfd through libhsakmt. This package has the
headers, the static archive, and files for pkg-config and CMake.")
set(tools_description
"This package has the hsakmt command, which says why a GPU does not work,
shows how GPUs are connected, and runs programs on a simulated driver.")
foreach(component runtime dev tools)
	string(TOUPPER ${component} name)
	set(CPACK_DEBIAN_${name}_DESCRIPTION "${${component}_description}")
	set(CPACK_RPM_${name}_PACKAGE_DESCRIPTION "${${component}_description}")
endforeach()

# Debian

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# Debian numbers its packages by ROCm release. Ours have other names, and stand in for this one.
set(CPACK_HSAKMT_ROCM_RELEASE 7.0)
set(same_runtime "hsakmt-runtime (= ${PROJECT_VERSION})")

# Two architectures can be installed together only if each has its own directory. CMake before 3.31
# has no variable for this field, so it follows another on a new line.
if(CMAKE_INSTALL_LIBDIR STREQUAL "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
	set(multi_arch "\nMulti-Arch: same")
endif()

set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION "libs${multi_arch}")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_PROVIDES "libhsakmt1 (= ${CPACK_HSAKMT_ROCM_RELEASE})")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONFLICTS libhsakmt1)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_REPLACES libhsakmt1)
# CPackStage.cmake writes these.
set(CPACK_HSAKMT_CONTROL_DIRECTORY ${generated})
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${generated}/shlibs ${generated}/symbols
	${generated}/triggers)

set(CPACK_DEBIAN_DEV_PACKAGE_SECTION "libdevel${multi_arch}")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "${same_runtime}, libdrm-dev, libnuma-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_PROVIDES "libhsakmt-dev (= ${CPACK_HSAKMT_ROCM_RELEASE})")
set(CPACK_DEBIAN_DEV_PACKAGE_CONFLICTS libhsakmt-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_REPLACES libhsakmt-dev)

set(CPACK_DEBIAN_TOOLS_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS ${same_runtime})
set(CPACK_DEBIAN_TOOLS_PACKAGE_SUGGESTS graphviz)

# RPM

set(CPACK_RPM_COMPONENT_INSTALL ON)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_LICENSE MIT)
set(CPACK_RPM_PACKAGE_AUTOREQPROV ON)
set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
# libdtif.so and the simulator are off the loader's path, so no other package can use them.
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __provides_exclude_from /hsakmt/.*[.]so$
%define __requires_exclude ^libhsakmt-sim[.]so
%define _build_id_links none")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION ${CMAKE_INSTALL_LIBDIR} ${CMAKE_INSTALL_LIBDIR}/cmake
	${CMAKE_INSTALL_LIBDIR}/pkgconfig share/licenses share/man share/man/man1 share/man/man3)
list(TRANSFORM CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION PREPEND /usr/)

set(CPACK_RPM_RUNTIME_PACKAGE_NAME hsakmt)
set(CPACK_RPM_DEV_PACKAGE_NAME hsakmt-devel)
set(CPACK_RPM_DEV_PACKAGE_REQUIRES "hsakmt = ${PROJECT_VERSION}")
set(CPACK_RPM_TOOLS_PACKAGE_REQUIRES "hsakmt = ${PROJECT_VERSION}")

include(CPack)
