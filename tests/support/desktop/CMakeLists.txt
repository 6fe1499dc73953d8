find_package(X11 REQUIRED COMPONENTS xcb)

# Apart, for tests that need no X library.
add_library(visor_test_validation STATIC validation.cpp)
visor_own_code(visor_test_validation)
target_link_libraries(visor_test_validation PUBLIC visor_test_process)

add_library(visor_test_desktop STATIC desktop.cpp picture.cpp sway.cpp)
visor_own_code(visor_test_desktop)
target_link_libraries(visor_test_desktop PUBLIC visor_test_validation PRIVATE X11::xcb)
