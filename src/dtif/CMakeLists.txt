# ROCr loads this by name when HSA_ENABLE_DTIF is 1. It stays off the loader's default path, where
# it would take the place of any other library of that name.
add_library(hsakmt-dtif SHARED dtif.c faults.c)
target_include_directories(hsakmt-dtif PRIVATE ..)
target_link_libraries(hsakmt-dtif PRIVATE hsakmt Threads::Threads ${CMAKE_DL_LIBS})
# An RPATH, unlike a RUNPATH, wins over an LD_LIBRARY_PATH that leads to AMD's library.
target_link_options(hsakmt-dtif PRIVATE LINKER:--disable-new-dtags,-z,nodelete)
set_target_properties(hsakmt-dtif PROPERTIES OUTPUT_NAME dtif
	LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hsakmt/dtif
	INSTALL_RPATH "$ORIGIN/../.." BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS hsakmt-dtif LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/hsakmt/dtif
	COMPONENT runtime)
