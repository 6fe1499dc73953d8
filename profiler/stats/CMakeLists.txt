find_package(nlohmann_json REQUIRED)

add_library(visor_stats STATIC csv.cpp json.cpp report.cpp stats_command.cpp table.cpp)
visor_own_code(visor_stats)
target_link_libraries(visor_stats PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json visor_worker)
