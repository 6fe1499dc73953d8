visor_add_tests(controls_tests SOURCES controls_test.cpp LIBRARIES visor_controls)

# The system's Dear ImGui stands for a game's own.
find_package(PkgConfig REQUIRED)
pkg_check_modules(host_imgui REQUIRED IMPORTED_TARGET imgui)
visor_add_tests(vulkan_overlay_tests SOURCES host_imgui_test.cpp input_test.cpp vulkan_overlay_test.cpp
    LIBRARIES visor visor_test_swapchain visor_test_vulkan visor_worker PkgConfig::host_imgui)
set_target_properties(vulkan_overlay_tests PROPERTIES ENABLE_EXPORTS ON)
