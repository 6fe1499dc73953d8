find_package(X11 REQUIRED COMPONENTS xcb)

function(add_layer_game name window)
    add_executable(${name} game/device.cpp game/main.cpp game/screen.cpp game/submitter.cpp game/${window})
    visor_own_code(${name})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE visor_headers visor_volk ${ARGN})
endfunction()

add_layer_game(layer_game_headless window_headless.cpp)
add_layer_game(layer_game window_x11.cpp X11::X11 X11::xcb)
add_layer_game(layer_game_with_plugin window_x11.cpp X11::X11 X11::xcb visor)

add_library(faulty_layer MODULE faulty_layer.cpp)
visor_own_code(faulty_layer)
target_link_libraries(faulty_layer PRIVATE visor_volk)

add_library(visor_test_layer STATIC layer_run.cpp)
visor_own_code(visor_test_layer)
target_link_libraries(visor_test_layer PUBLIC visor_test_validation visor_worker)

# Apart, so that it can be taken to a machine with a GPU and no X libraries.
visor_add_tests(layer_headless_tests SOURCES headless_test.cpp LIBRARIES visor_test_layer)
add_dependencies(layer_headless_tests visor_program layer_game_headless)

visor_add_tests(layer_tests
    SOURCES declining_test.cpp input_test.cpp on_desktop.cpp run_command_test.cpp swapchain_test.cpp vkcube_test.cpp
        with_plugin_test.cpp
    LIBRARIES visor_test_layer visor_test_desktop visor_overlay)
add_dependencies(layer_tests visor_program layer_game_headless layer_game layer_game_with_plugin faulty_layer)
