visor_add_tests(sample_tests SOURCES game_test.cpp guide_test.cpp markup_test.cpp profiling_test.cpp sample_run.cpp
    LIBRARIES nlohmann_json::nlohmann_json visor_test_desktop visor_test_layer)
add_dependencies(sample_tests visor-sample visor_program)
target_compile_definitions(sample_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
