add_library(visor_run STATIC launch_${VISOR_OS}.cpp run_command.cpp)
visor_own_code(visor_run)
target_link_libraries(visor_run PUBLIC visor_cli11 PRIVATE visor_worker)

# plugin/vulkan_layer puts its manifest under this folder.
file(RELATIVE_PATH data_from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/visor")
set_source_files_properties(run_command.cpp PROPERTIES
    COMPILE_DEFINITIONS "VISOR_DATA_FROM_PROGRAM=\"${data_from_program}\"")
