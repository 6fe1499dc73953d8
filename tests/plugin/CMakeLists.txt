# Optimised, as a game's code is: that is where a compiler would keep a thread-local's address.
add_executable(scenarios programs/scenarios.cpp)
add_executable(dormant_game programs/dormant_game.c)
add_library(engine_library SHARED programs/engine_library.c)
add_library(game_module MODULE programs/game_module.c)
add_executable(module_host programs/module_host.c)
foreach(program IN ITEMS scenarios dormant_game engine_library game_module module_host)
    visor_own_code(${program})
endforeach()
target_link_libraries(scenarios PRIVATE visor::visor Threads::Threads)
target_link_libraries(engine_library PUBLIC visor::visor)
target_link_libraries(dormant_game PRIVATE engine_library)
target_link_libraries(game_module PRIVATE visor::visor)
target_link_libraries(module_host PRIVATE ${CMAKE_DL_LIBS})

visor_add_tests(plugin_tests SOURCES lifetime_test.cpp LIBRARIES visor_test_process visor_worker)
add_dependencies(plugin_tests scenarios dormant_game game_module module_host zone_load)
target_compile_definitions(plugin_tests PRIVATE
    PROGRAMS="$<TARGET_FILE_DIR:scenarios>" LIBRARY="$<TARGET_FILE:visor>")

add_subdirectory(vulkan_layer)
add_subdirectory(overlay)
