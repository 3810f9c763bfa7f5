file(GLOB sources CONFIGURE_DEPENDS *.c)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

add_executable(hsakmt-cli ${sources})
target_link_libraries(hsakmt-cli PRIVATE hsakmt-machines)
target_compile_definitions(hsakmt-cli PRIVATE VERSION="${PROJECT_VERSION}"
	BIN_TO_LIB="${bin_to_lib}")
set_target_properties(hsakmt-cli PROPERTIES
	OUTPUT_NAME hsakmt
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}
	INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
file(COPY lsmod DESTINATION ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt/bin)

install(TARGETS hsakmt-cli COMPONENT tools)
install(PROGRAMS lsmod DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt/bin COMPONENT tools)
