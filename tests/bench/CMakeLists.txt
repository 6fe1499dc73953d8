add_executable(zone_load zone_load.cpp)
visor_own_code(zone_load)
target_link_libraries(zone_load PRIVATE visor::tracy)

add_subdirectory(overlay)
