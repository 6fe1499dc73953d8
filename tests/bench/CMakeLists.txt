add_executable(zone_load zone_load.cpp)
target_link_libraries(zone_load PRIVATE visor::tracy)

# The same load with its macros compiled out.
add_executable(zone_load_bare zone_load.cpp)
target_include_directories(zone_load_bare PRIVATE "${PROJECT_SOURCE_DIR}/engine_adapters/tracy")

add_executable(named_zones named_zones.cpp)
target_link_libraries(named_zones PRIVATE visor::visor)

add_subdirectory(overlay)

add_executable(figures figures.cpp)
target_link_libraries(figures PRIVATE nlohmann_json::nlohmann_json visor_fmt visor_test_process)
target_compile_definitions(figures PRIVATE
    PROGRAMS="$<TARGET_FILE_DIR:zone_load>" VISOR_PROGRAM="$<TARGET_FILE:visor_program>")
add_dependencies(figures named_zones visor_program zone_load zone_load_bare)

foreach(program IN ITEMS figures named_zones zone_load zone_load_bare)
    visor_own_code(${program})
endforeach()
