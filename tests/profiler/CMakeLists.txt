foreach(game IN ITEMS paced_game served_game)
    add_executable(${game} ${game}.cpp)
    visor_own_code(${game})
    target_link_libraries(${game} PRIVATE visor::visor)
endforeach()

visor_add_tests(profiler_tests SOURCES capture_trim_test.cpp compare_test.cpp playtest_test.cpp stats_test.cpp
    LIBRARIES visor_json visor_test_process visor_test_recording)
add_dependencies(profiler_tests paced_game scenarios served_game visor_program)
target_compile_definitions(profiler_tests PRIVATE
    VISOR_PROGRAM="$<TARGET_FILE:visor_program>" PACED_GAME="$<TARGET_FILE:paced_game>"
    SCENARIOS="$<TARGET_FILE:scenarios>" SERVED_GAME="$<TARGET_FILE:served_game>")

add_subdirectory(desktop)
