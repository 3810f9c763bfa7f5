# Debian's ROCr has the structures of ROCm 5.2, which the later layouts would overrun.
if(HSAKMT_1_LAYOUT VERSION_LESS 6.3)
	add_test(NAME rocminfo COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare
		$<TARGET_FILE:hsakmt-cli> $<TARGET_FILE:hsakmt-5.5>)
	set_tests_properties(rocminfo PROPERTIES LABELS clients)
endif()
