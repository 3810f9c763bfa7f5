add_test(NAME layers-self-test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/self-test)
