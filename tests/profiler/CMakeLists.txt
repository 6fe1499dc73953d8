visor_add_tests(profiler_tests SOURCES playtest_test.cpp stats_test.cpp
    LIBRARIES nlohmann_json::nlohmann_json visor_test_process visor_test_recording)
add_dependencies(profiler_tests scenarios visor_program)
target_compile_definitions(profiler_tests PRIVATE
    VISOR_PROGRAM="$<TARGET_FILE:visor_program>" SCENARIOS="$<TARGET_FILE:scenarios>")
