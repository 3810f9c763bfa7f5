add_library(hsakmt-thunk-kinds STATIC thunk.c)
target_include_directories(hsakmt-thunk-kinds INTERFACE . PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_library(hsakmt-guard MODULE guard.c)
target_link_libraries(hsakmt-guard PRIVATE hsakmt-thunk-kinds ${CMAKE_DL_LIBS})
# It defines open(), which fortified headers would define too.
target_compile_options(hsakmt-guard PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS)
set_target_properties(hsakmt-guard PROPERTIES
	LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt)
install(TARGETS hsakmt-guard LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt COMPONENT tools)
