visor_add_tests(desktop_tests SOURCES desk.cpp files_test.cpp wayland_test.cpp
    LIBRARIES visor_test_desktop visor_test_layer visor_test_recording)
add_dependencies(desktop_tests visor_program)
if(VISOR_BUILD_SAMPLES)
    target_sources(desktop_tests PRIVATE games_test.cpp)
    add_dependencies(desktop_tests visor-sample)
endif()
