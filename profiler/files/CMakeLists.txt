add_library(visor_files STATIC capture.cpp commands.cpp terminal_linux.cpp)
visor_own_code(visor_files)
target_link_libraries(visor_files PUBLIC CLI11::CLI11 PRIVATE visor_reports visor_worker)
