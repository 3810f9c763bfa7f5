add_test(NAME layers-self-test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/self-test)
add_test(NAME layers-library COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_SOURCE_DIR}/src
	dtif,virtio api process queue,event,buffer,debug,pc_sampling,counters fmm share topology kfd
	model os util)
