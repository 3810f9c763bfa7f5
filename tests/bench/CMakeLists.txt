# It replaces malloc, as the sanitizers do.
if(HSAKMT_SANITIZE)
	return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c frame/*.c)
add_executable(bench ${sources})
add_dependencies(bench hsakmt hsakmt-cli)
target_include_directories(bench PRIVATE ..)
target_compile_definitions(bench PRIVATE OUR_LIBRARY="$<TARGET_FILE:hsakmt>"
	EXPORTS="${PROJECT_SOURCE_DIR}/tests/abi/exports.txt"
	COMMAND="$<TARGET_FILE:hsakmt-cli>" SIMULATOR="$<TARGET_FILE:hsakmt-sim>")
find_program(HIPCC hipcc)
if(HIPCC)
	target_compile_definitions(bench PRIVATE
		VECTOR_ADD="${PROJECT_BINARY_DIR}/tests/clients/hip/vector_add")
endif()
target_link_libraries(bench PRIVATE hsakmt-sim hsakmt-machines PkgConfig::DRM Threads::Threads
	${CMAKE_DL_LIBS})
set_target_properties(bench PROPERTIES C_VISIBILITY_PRESET default)

add_test(NAME bench-covers-every-function COMMAND bench -c)
