# Its header has a folder of its own, so that it cannot hide Tracy's from a program that wants that.
add_library(visor_tracy INTERFACE)
add_library(visor::tracy ALIAS visor_tracy)
set_target_properties(visor_tracy PROPERTIES EXPORT_NAME tracy)
target_compile_definitions(visor_tracy INTERFACE TRACY_ENABLE)
target_include_directories(visor_tracy INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/visor-tracy>")
target_link_libraries(visor_tracy INTERFACE visor)
install(DIRECTORY tracy DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/visor-tracy)
