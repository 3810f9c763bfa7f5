# What cpack makes: a tarball of everything, and a Debian package for each component.
set(CPACK_PACKAGE_CONTACT "libhsakmt maintainers <maintainers@libhsakmt.example>"
	CACHE STRING "The packages' maintainer")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_FILE_NAME hsakmt-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/CPackDocuments.cmake)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# Debian numbers its packages by ROCm release. Ours have other names, and stand in for this one.
set(rocm_release 7.0)
set(same_runtime "hsakmt-runtime (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_RUNTIME_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_PROVIDES "libhsakmt1 (= ${rocm_release})")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONFLICTS libhsakmt1)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_REPLACES libhsakmt1)
file(WRITE ${generated}/shlibs "libhsakmt 1 hsakmt-runtime (>= ${PROJECT_VERSION})\n")
file(WRITE ${generated}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_RUNTIME_PACKAGE_CONTROL_EXTRA ${generated}/shlibs ${generated}/triggers)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
"ROCm's runtime reaches /dev/kfd through libhsakmt. This package has the
shared library, and takes the place of libhsakmt1.")

set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "${same_runtime}, libdrm-dev, libnuma-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_PROVIDES "libhsakmt-dev (= ${rocm_release})")
set(CPACK_DEBIAN_DEV_PACKAGE_CONFLICTS libhsakmt-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_REPLACES libhsakmt-dev)
set(CPACK_DEBIAN_DEV_DESCRIPTION
"ROCm's runtime reaches /dev/kfd through libhsakmt. This package has the
headers, the static archive, and files for pkg-config and CMake.")

set(CPACK_DEBIAN_TOOLS_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_TOOLS_PACKAGE_DEPENDS ${same_runtime})
set(CPACK_DEBIAN_TOOLS_PACKAGE_SUGGESTS graphviz)
set(CPACK_DEBIAN_TOOLS_DESCRIPTION
"This package has the hsakmt command, which says why a GPU does not work,
shows how GPUs are connected, and runs programs on a simulated driver.")

include(CPack)
