add_executable(paced_game paced_game.cpp)
visor_own_code(paced_game)
target_link_libraries(paced_game PRIVATE visor::visor)

visor_add_tests(profiler_tests SOURCES compare_test.cpp playtest_test.cpp stats_test.cpp
    LIBRARIES nlohmann_json::nlohmann_json visor_test_process visor_test_recording)
add_dependencies(profiler_tests paced_game scenarios visor_program)
target_compile_definitions(profiler_tests PRIVATE
    VISOR_PROGRAM="$<TARGET_FILE:visor_program>" PACED_GAME="$<TARGET_FILE:paced_game>"
    SCENARIOS="$<TARGET_FILE:scenarios>")

add_subdirectory(desktop)
