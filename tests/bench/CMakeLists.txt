add_executable(zone_load zone_load.cpp)
target_link_libraries(zone_load PRIVATE visor::tracy)

# The same load with its macros compiled out.
add_executable(zone_load_bare zone_load.cpp)
target_include_directories(zone_load_bare PRIVATE "${PROJECT_SOURCE_DIR}/engine_adapters/tracy/public")

add_executable(call_costs call_costs.cpp)
target_link_libraries(call_costs PRIVATE visor::visor)

add_executable(call_costs_with_frame_pointers call_costs.cpp)
target_link_libraries(call_costs_with_frame_pointers PRIVATE visor::visor)
target_compile_options(call_costs_with_frame_pointers PRIVATE -fno-omit-frame-pointer)

add_executable(hard_loads hard_loads.cpp)
target_link_libraries(hard_loads PRIVATE visor::visor)

add_executable(analysis_times analysis_times.cpp)
target_link_libraries(analysis_times PRIVATE visor_worker)

add_executable(stream_costs stream_costs.cpp)
target_link_libraries(stream_costs PRIVATE visor_test_process visor_worker)
target_compile_definitions(stream_costs PRIVATE ZONE_LOAD="$<TARGET_FILE:zone_load>")
add_dependencies(stream_costs zone_load)

find_package(X11 REQUIRED COMPONENTS xcb)
set(game ../plugin/vulkan_layer/game)
add_executable(layer_load layer_load.cpp ${game}/device.cpp ${game}/screen.cpp ${game}/submitter.cpp ${game}/window_x11.cpp)
target_link_libraries(layer_load PRIVATE visor_test_stage X11::X11 X11::X11_xcb X11::xcb)

add_subdirectory(overlay)

add_executable(figures figures.cpp peer.cpp)
target_link_libraries(figures PRIVATE visor_json visor_fmt visor_test_desktop)
target_compile_definitions(figures PRIVATE
    PROGRAMS="$<TARGET_FILE_DIR:zone_load>" VISOR_PROGRAM="$<TARGET_FILE:visor_program>")
add_dependencies(figures call_costs call_costs_with_frame_pointers hard_loads layer_load stream_costs visor_program zone_load zone_load_bare)

foreach(program IN ITEMS analysis_times figures call_costs call_costs_with_frame_pointers hard_loads layer_load stream_costs zone_load zone_load_bare)
    visor_own_code(${program})
endforeach()
