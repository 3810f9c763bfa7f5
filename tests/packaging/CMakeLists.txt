set(scripts installation need)
if(EXISTS /etc/debian_version)
	list(APPEND scripts packages)
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
	list(APPEND scripts clone released)
endif()

foreach(name ${scripts})
	add_test(NAME packaging-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
	set_tests_properties(packaging-${name} PROPERTIES LABELS clients TIMEOUT 300 ENVIRONMENT
		"HSAKMT=$<TARGET_FILE:hsakmt-cli>;BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")
endforeach()
