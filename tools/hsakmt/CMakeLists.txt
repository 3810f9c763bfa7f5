add_subdirectory(../guard guard)

file(GLOB sources CONFIGURE_DEPENDS *.c)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

add_executable(count-gpus probe/count_gpus.c)
target_link_libraries(count-gpus PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(count-gpus PROPERTIES
	RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt)

# It reads properties and variables with the library's own parsers, which are not exported.
add_executable(hsakmt-cli ${sources} ${PROJECT_SOURCE_DIR}/src/topology/props.c
	${PROJECT_SOURCE_DIR}/src/util/config_value.c)
target_link_libraries(hsakmt-cli PRIVATE hsakmt hsakmt_virtio hsakmt-guests hsakmt-thunk-kinds
	Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(hsakmt-cli PRIVATE ${PROJECT_SOURCE_DIR}/src ${DRM_INCLUDE_DIRS})
# An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that leads to AMD's library.
target_link_options(hsakmt-cli PRIVATE LINKER:--disable-new-dtags)
add_dependencies(hsakmt-cli count-gpus hsakmt-dtif hsakmt-guard hsakmt-sim hsakmt-virtio-host)
target_compile_definitions(hsakmt-cli PRIVATE VERSION="${PROJECT_VERSION}"
	BIN_TO_LIB="${bin_to_lib}")
set_target_properties(hsakmt-cli PROPERTIES
	OUTPUT_NAME hsakmt
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}
	INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
file(COPY lsmod DESTINATION ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt/bin)
configure_file(hsakmt.1.in hsakmt.1 @ONLY)

install(TARGETS hsakmt-cli COMPONENT tools)
install(TARGETS count-gpus DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt COMPONENT tools)
install(PROGRAMS lsmod DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt/bin COMPONENT tools)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hsakmt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
	COMPONENT tools)

# The doctor's fences order writes for a GPU, which is no thread that the sanitizer would follow.
if(HSAKMT_SANITIZE MATCHES thread AND CMAKE_C_COMPILER_ID STREQUAL GNU)
	target_compile_options(hsakmt-cli PRIVATE -Wno-tsan)
endif()
