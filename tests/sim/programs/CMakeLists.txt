# Outside allocators and runtimes, which a sanitized simulator cannot serve.
if(HSAKMT_SANITIZE)
	return()
endif()

add_executable(sim-guest guest.c)
add_library(sim-guest-module MODULE guest.c)
foreach(target sim-guest sim-guest-module)
	target_link_libraries(${target} PRIVATE hsakmt Threads::Threads ${CMAKE_DL_LIBS})
	set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

add_test(NAME sim-programs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs.sh)
set(environment HSAKMT=$<TARGET_FILE:hsakmt-cli> SIMULATOR=$<TARGET_FILE:hsakmt-sim>
	GUEST=$<TARGET_FILE:sim-guest> MODULE=$<TARGET_FILE:sim-guest-module>)
set_tests_properties(sim-programs PROPERTIES LABELS clients TIMEOUT 240 ENVIRONMENT "${environment}")
