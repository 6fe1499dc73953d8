# Only their headers: xcb is opened at run time.
find_package(X11 REQUIRED COMPONENTS xcb)

# Objects, since nothing in the library refers to the entry point.
add_library(visor_layer OBJECT
    device.cpp
    device_additions.cpp
    entry.cpp
    fenced_commands.cpp
    first_copy_linux.cpp
    instance.cpp
    painter.cpp
    present.cpp
    queue.cpp
    submit.cpp
    swapchain.cpp
    waits.cpp
    x11/connection_linux.cpp
    x11/keyboard_linux.cpp
    x11/listener_linux.cpp
    x11/shield_linux.cpp
    x11/surfaces_linux.cpp
    x11/window_input_linux.cpp
)
visor_own_code(visor_layer)
target_include_directories(visor_layer SYSTEM PRIVATE ${X11_X11_INCLUDE_PATH} ${X11_xcb_INCLUDE_PATH})
target_link_libraries(visor_layer PRIVATE visor_plugin_overlay visor_worker)
set_source_files_properties(first_copy_linux.cpp PROPERTIES
    COMPILE_DEFINITIONS "VISOR_SONAME=\"$<TARGET_SONAME_FILE_NAME:visor>\"")
target_sources(visor PRIVATE $<TARGET_OBJECTS:visor_layer>)

# Not among the system's implicit layers, which every program loads: `visor run` adds this folder.
set(manifest_dir visor/vulkan/implicit_layer.d)
set(manifest "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/${manifest_dir}/visor_layer.json")
file(RELATIVE_PATH library_dir "${CMAKE_INSTALL_FULL_DATADIR}/${manifest_dir}" "${CMAKE_INSTALL_FULL_LIBDIR}")
configure_file(visor_layer.json.in visor_layer.json.in @ONLY)
file(GENERATE OUTPUT "${manifest}" INPUT "${CMAKE_CURRENT_BINARY_DIR}/visor_layer.json.in")
install(FILES "${manifest}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${manifest_dir}")
