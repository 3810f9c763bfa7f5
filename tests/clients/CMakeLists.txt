# Programs on the system's ROCr and HIP. This directory is also a project of its own, which tests an
# installed library against another release of them:
#
#   cmake -S tests/clients -B build/clients -DHSAKMT=PREFIX/bin/hsakmt
#
# For a ROCr outside the system's directories, set CMAKE_PREFIX_PATH and LD_LIBRARY_PATH.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
	cmake_minimum_required(VERSION 3.16)
	project(clients C)
	enable_testing()
	find_program(HSAKMT hsakmt)
	set(HSAKMT_WERROR ON)
else()
	set(HSAKMT $<TARGET_FILE:hsakmt-cli>)
	add_subdirectory(properties)
endif()
# These programs are not sanitized, and so cannot load a library that is.
if(HSAKMT_SANITIZE)
	return()
endif()

# Leaves the calling directory out if a program or library that it needs was not found.
macro(require variable name)
	if(NOT ${variable})
		if(HSAKMT_WERROR)
			message(FATAL_ERROR "The client tests need ${name}")
		endif()
		message(WARNING "${name} is missing, so some client tests are left out")
		return()
	endif()
endmacro()

# Adds a test that runs the command on the simulator, by whichever way its ROCr allows.
function(add_client_test name)
	cmake_parse_arguments(test "FAILS" "MACHINE;DRIVER" "ENVIRONMENT;COMMAND" ${ARGN})
	set(judge ${clients}/judge)
	set(sim ${HSAKMT} sim --machine ${test_MACHINE})
	if(test_FAILS)
		list(APPEND judge --fails)
	endif()
	if(test_DRIVER)
		list(APPEND sim --driver ${test_DRIVER})
	endif()
	add_test(NAME ${name} COMMAND ${judge} ${sim} -- ${HSAKMT} run -- ${test_COMMAND})
	set_tests_properties(${name} PROPERTIES LABELS clients TIMEOUT 120
		ENVIRONMENT "${test_ENVIRONMENT}")
endfunction()

function(add_client_script name)
	add_test(NAME ${name} COMMAND ${ARGN})
	set_tests_properties(${name} PROPERTIES LABELS clients TIMEOUT 120 ENVIRONMENT HSAKMT=${HSAKMT})
endfunction()

set(clients ${CMAKE_CURRENT_SOURCE_DIR})
add_client_script(client-judge ${clients}/judge.sh)
add_client_script(library-rules ${clients}/libraries/rules.sh)
add_subdirectory(hip)
add_subdirectory(rocminfo)
add_subdirectory(rocr)
