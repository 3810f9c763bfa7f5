add_test(NAME abi-exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports $<TARGET_FILE:hsakmt>)
add_test(NAME abi-linking COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/linking $<TARGET_FILE:hsakmt>)
add_test(NAME abi-seam COMMAND_EXPAND_LISTS
	COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/seam $<TARGET_OBJECTS:hsakmt-objects>)
add_test(NAME abi-languages COMMAND_EXPAND_LISTS
	COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/languages ${PROJECT_SOURCE_DIR}/include
		$<TARGET_FILE:hsakmt>)
