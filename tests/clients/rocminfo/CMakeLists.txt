add_client_script(rocminfo ${CMAKE_CURRENT_SOURCE_DIR}/compare)
