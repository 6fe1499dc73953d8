add_library(visor_reports STATIC EXCLUDE_FROM_ALL csv.cpp gate.cpp hitches.cpp json.cpp scope.cpp stats.cpp stats_text.cpp text.cpp)
visor_own_code(visor_reports)
target_link_libraries(visor_reports PUBLIC visor_worker PRIVATE visor_json)
# The work is the queries', and the JSON library is slow to optimise.
target_compile_options(visor_reports PRIVATE $<$<CONFIG:Release>:${visor_lightly_optimised}>)
