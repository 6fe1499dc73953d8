find_package(X11 REQUIRED COMPONENTS xcb)

add_library(visor_test_desktop STATIC desktop.cpp picture.cpp validation.cpp)
visor_own_code(visor_test_desktop)
target_link_libraries(visor_test_desktop PUBLIC visor_test_process PRIVATE X11::xcb)
