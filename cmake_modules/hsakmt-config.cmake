include("${CMAKE_CURRENT_LIST_DIR}/hsakmt-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/hsakmt-staticdrm-targets.cmake")
