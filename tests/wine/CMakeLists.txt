# Linux programs that play the user of the Windows build. `scripts/test d3d12` runs them, once it has made that.
add_executable(wine_tests wine_test.cpp ../profiler/desktop/desk.cpp)
visor_own_code(wine_tests)
target_compile_options(wine_tests PRIVATE -O0)
target_link_libraries(wine_tests PRIVATE visor_gtest visor_json visor_test_desktop visor_test_layer visor_test_recording)
target_compile_definitions(wine_tests PRIVATE WINDOWS_PROGRAMS="${PROJECT_SOURCE_DIR}/build-windows/bin")
add_dependencies(wine_tests visor_program)
