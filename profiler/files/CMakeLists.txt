add_library(visor_files STATIC capture.cpp commands.cpp input.cpp symbolize.cpp terminal_${VISOR_OS}.cpp)
visor_own_code(visor_files)
target_link_libraries(visor_files PUBLIC visor_cli11 visor_foreign PRIVATE visor_reports)
