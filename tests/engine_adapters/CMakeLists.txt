include("${PROJECT_SOURCE_DIR}/cmake/sdl3.cmake")
find_package(glfw3 3.3 REQUIRED)

visor_add_tests(adapter_tests SOURCES adapters_test.cpp
    LIBRARIES visor visor_test_desktop visor_test_vulkan SDL3::SDL3 glfw)

foreach(library visor visor_headers)
    add_executable(c_game_with_${library} c_game.c)
    visor_own_code(c_game_with_${library})
    target_compile_definitions(c_game_with_${library} PRIVATE GLFW_INCLUDE_NONE)
    target_link_libraries(c_game_with_${library} PRIVATE ${library} visor_vulkan_headers SDL3::SDL3 glfw)
    add_test(NAME OverlayMacros.WorkInC99With_${library} COMMAND c_game_with_${library})
endforeach()

add_subdirectory(tracy)
