# These run shells and other outside programs on the simulator, which a sanitized one cannot serve.
foreach(name capture doctor machines pasted run sim topology usage)
	add_test(NAME command-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
	set_tests_properties(command-${name} PROPERTIES LABELS clients TIMEOUT 120 ENVIRONMENT
		"HSAKMT=$<TARGET_FILE:hsakmt-cli>;LIBRARY=$<TARGET_FILE:hsakmt>;CC=${CMAKE_C_COMPILER}")
endforeach()
