# The library once for each choice of HSAKMT_1_LAYOUT, and a suite that loads them in turn.
add_executable(layouts layouts.c)
target_link_libraries(layouts PRIVATE harness ${CMAKE_DL_LIBS})
target_compile_definitions(layouts PRIVATE LIBRARIES="${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME layouts COMMAND layouts)

foreach(release ${layouts})
	add_thunk(hsakmt-${release} ${release})
	set_target_properties(hsakmt-${release} PROPERTIES
		LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
	add_dependencies(layouts hsakmt-${release})
endforeach()
