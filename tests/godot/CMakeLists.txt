# `scripts/test godot` runs these, once it has fetched the engine.
add_executable(godot_tests godot_test.cpp ../plugin/vulkan_layer/on_desktop.cpp)
visor_own_code(godot_tests)
target_compile_options(godot_tests PRIVATE -O0)
target_link_libraries(godot_tests PRIVATE visor_gtest visor_test_desktop visor_test_layer visor_overlay)
target_compile_definitions(godot_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_dependencies(godot_tests visor_program visor_godot visor_godot_library)
