find_package(X11 REQUIRED COMPONENTS xcb)
find_program(VISOR_GLSLANG glslangValidator REQUIRED)
include("${PROJECT_SOURCE_DIR}/cmake/sdl3.cmake")

function(add_layer_game name window)
    add_executable(${name} game/device.cpp game/main.cpp game/screen.cpp game/submitter.cpp game/${window})
    visor_own_code(${name})
    target_compile_options(${name} PRIVATE -O0)
    target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
    add_dependencies(${name} visor_test_stage) # for a shader
    target_link_libraries(${name} PRIVATE visor_headers visor_volk ${ARGN})
endfunction()

add_layer_game(layer_game_headless window_headless.cpp)
add_layer_game(layer_game window_x11.cpp X11::X11 X11::X11_xcb X11::xcb)
add_layer_game(layer_game_with_plugin window_x11.cpp X11::X11 X11::X11_xcb X11::xcb visor)

add_executable(sdl_gpu_game sdl_gpu_game.cpp)
visor_own_code(sdl_gpu_game)
target_link_libraries(sdl_gpu_game PRIVATE SDL3::SDL3)

add_library(visor_test_stage STATIC scenes/stage.cpp)
visor_own_code(visor_test_stage)
target_link_libraries(visor_test_stage PUBLIC visor_test_vulkan)
target_include_directories(visor_test_stage PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
foreach(shader IN ITEMS nothing.comp pattern.frag screen.vert)
    add_custom_command(OUTPUT ${shader}.inc DEPENDS scenes/${shader} VERBATIM
        COMMAND "${VISOR_GLSLANG}" --quiet -V -x -o ${shader}.inc "${CMAKE_CURRENT_SOURCE_DIR}/scenes/${shader}")
    target_sources(visor_test_stage PRIVATE ${shader}.inc)
endforeach()

add_executable(layer_scenes scenes/main.cpp)
visor_own_code(layer_scenes)
target_compile_options(layer_scenes PRIVATE -O0)
target_link_libraries(layer_scenes PRIVATE visor_test_stage)

add_library(faulty_layer MODULE faulty_layer.cpp)
visor_own_code(faulty_layer)
target_link_libraries(faulty_layer PRIVATE visor_volk)

add_library(visor_test_layer STATIC layer_run.cpp)
visor_own_code(visor_test_layer)
target_link_libraries(visor_test_layer PUBLIC visor_test_validation visor_worker)

# Apart, so that it can be taken to a machine with a GPU and no X libraries.
visor_add_tests(layer_headless_tests SOURCES headless_test.cpp scenes_test.cpp LIBRARIES visor_test_layer
    ALONE *FourTimes*)
add_dependencies(layer_headless_tests visor_program layer_game_headless layer_scenes faulty_layer)

visor_add_tests(layer_tests
    SOURCES declining_test.cpp input_test.cpp love_test.cpp on_desktop.cpp programs_test.cpp run_command_test.cpp
        swapchain_test.cpp vkcube_test.cpp wayland_test.cpp with_plugin_test.cpp
    LIBRARIES visor_test_layer visor_test_desktop visor_overlay)
target_compile_definitions(layer_tests PRIVATE LOVE_GAME="${PROJECT_SOURCE_DIR}/samples/lua")
add_dependencies(layer_tests visor_program layer_game_headless layer_game layer_game_with_plugin faulty_layer
    sdl_gpu_game)
