add_library(visor_files STATIC capture.cpp commands.cpp symbolize.cpp terminal_${VISOR_OS}.cpp)
visor_own_code(visor_files)
target_link_libraries(visor_files PUBLIC visor_cli11 PRIVATE visor_reports visor_worker)
