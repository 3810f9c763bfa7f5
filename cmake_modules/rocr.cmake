# Makes ROCr link this installation in place of the thunk in its own source tree. Configure ROCr
# with -DCMAKE_PROJECT_INCLUDE=<this file>, and CMake reads it after each project() command.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
	# Imported targets hide the aliases of the same names that ROCr's thunk defines later.
	include("${CMAKE_CURRENT_LIST_DIR}/hsakmt-config.cmake")
	set(hsakmt_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "The thunk that ROCr links" FORCE)
elseif(PROJECT_NAME STREQUAL "hsakmt")
	# ROCr's thunk must not install its headers and archive over ours.
	set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
else()
	get_target_property(hsakmt_is_imported hsakmt::hsakmt IMPORTED)
	if(NOT hsakmt_is_imported)
		message(FATAL_ERROR "This ROCr would still link its own thunk")
	endif()
endif()
