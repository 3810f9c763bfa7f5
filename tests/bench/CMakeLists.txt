# It replaces malloc, as the sanitizers do.
if(HSAKMT_SANITIZE)
	return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bench ${sources})
add_dependencies(bench hsakmt)
target_include_directories(bench PRIVATE ..)
target_compile_definitions(bench PRIVATE OUR_LIBRARY="$<TARGET_FILE:hsakmt>"
	COMMAND="$<TARGET_FILE:hsakmt-cli>"
	VECTOR_ADD="${PROJECT_BINARY_DIR}/tests/clients/hip/vector_add")
target_link_libraries(bench PRIVATE hsakmt-sim hsakmt-machines Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(bench PROPERTIES C_VISIBILITY_PRESET default)
