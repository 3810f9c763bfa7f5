pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
set(CMAKE_BUILD_WITH_INSTALL_RPATH OFF)

add_library(check-main STATIC support/main.c)
target_include_directories(check-main PUBLIC .)
target_link_libraries(check-main PUBLIC PkgConfig::CHECK)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
list(FILTER support EXCLUDE REGEX support/main.c)
add_library(harness STATIC ${support})
# The simulator comes before libc in the search order, as it would if preloaded.
target_link_libraries(harness PUBLIC check-main hsakmt-sim hsakmt hsakmt-machines PkgConfig::DRM
	Threads::Threads)

# Suites on the shipped library and the simulated driver, and on the library's objects.
foreach(kind api unit)
	file(GLOB suites CONFIGURE_DEPENDS ${kind}/*.c)
	foreach(source ${suites})
		get_filename_component(name ${source} NAME_WE)
		add_executable(${kind}-${name} ${source})
		if(kind STREQUAL api)
			target_link_libraries(${kind}-${name} PRIVATE harness)
		else()
			target_link_libraries(${kind}-${name} PRIVATE check-main hsakmt-objects)
		endif()
		add_test(NAME ${kind}-${name} COMMAND ${kind}-${name})
	endforeach()
endforeach()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
	get_filename_component(part ${part} DIRECTORY)
	add_subdirectory(${part})
endforeach()
