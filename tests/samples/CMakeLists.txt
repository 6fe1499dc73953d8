visor_add_tests(sample_tests SOURCES game_test.cpp guide_test.cpp markup_test.cpp profiling_test.cpp sample_run.cpp
    LIBRARIES visor_json visor_test_desktop visor_test_layer)
add_dependencies(sample_tests visor-sample visor_program)
target_compile_definitions(sample_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# The sample also builds without the profiler and its library. As one file, this takes a few seconds.
file(GLOB sample_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/samples/game/*.cpp"
    "${PROJECT_SOURCE_DIR}/samples/vulkan/*.cpp")
list(FILTER sample_sources EXCLUDE REGEX "_windows")
add_executable(sample_without_visor ${sample_sources})
visor_own_code(sample_without_visor)
set_target_properties(sample_without_visor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(sample_without_visor PRIVATE -O0)
target_include_directories(sample_without_visor SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/samples/vulkan/generated")
target_link_libraries(sample_without_visor PRIVATE visor_cli11 SDL3::SDL3 Threads::Threads visor::headers visor_volk)
add_dependencies(sample_without_visor visor-sample) # for its shaders
add_dependencies(sample_tests sample_without_visor)
