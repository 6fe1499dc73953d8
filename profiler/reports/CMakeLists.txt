add_library(visor_reports STATIC commands.cpp csv.cpp gate.cpp hitches.cpp json.cpp scope.cpp stats.cpp stats_text.cpp text.cpp)
visor_own_code(visor_reports)
target_link_libraries(visor_reports PRIVATE visor_cli11 visor_json visor_worker)
