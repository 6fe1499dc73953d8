add_library(visor_headers INTERFACE)
add_library(visor::headers ALIAS visor_headers)
set_target_properties(visor_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(visor_headers INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
install(DIRECTORY visor DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
