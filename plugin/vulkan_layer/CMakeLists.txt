# Objects, since nothing in the library refers to the entry point.
add_library(visor_layer OBJECT
    command_buffer.cpp
    command_hooks.cpp
    command_pools.cpp
    compilation.cpp
    device.cpp
    device_additions.cpp
    device_memory.cpp
    entry.cpp
    fenced_commands.cpp
    first_copy_${VISOR_OS}.cpp
    instance.cpp
    object_hooks.cpp
    objects.cpp
    painter.cpp
    present.cpp
    queue.cpp
    structure_hooks.cpp
    submit.cpp
    surfaces_${VISOR_OS}.cpp
    swapchain.cpp
    waits.cpp
    window.cpp
)
visor_own_code(visor_layer)
target_link_libraries(visor_layer PRIVATE visor_plugin_overlay visor_worker)
if(WIN32)
    set(library_folder "${CMAKE_INSTALL_FULL_BINDIR}")
    set(library_name "$<TARGET_FILE_NAME:visor>")
else()
    set(library_folder "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(library_name "$<TARGET_SONAME_FILE_NAME:visor>")
    # Only their headers: the libraries are opened at run time.
    find_package(X11 REQUIRED COMPONENTS xcb)
    find_path(VISOR_WAYLAND_DIR wayland-client.h REQUIRED PATH_SUFFIXES wayland)
    find_path(VISOR_XKBCOMMON_DIR xkbcommon/xkbcommon.h REQUIRED PATH_SUFFIXES libxkbcommon)
    target_include_directories(visor_layer SYSTEM PRIVATE ${X11_X11_INCLUDE_PATH} ${X11_xcb_INCLUDE_PATH}
        ${VISOR_WAYLAND_DIR} ${VISOR_XKBCOMMON_DIR})
    target_sources(visor_layer PRIVATE
        keys_linux.cpp
        shared_library_linux.cpp
        wayland/keymap_linux.cpp
        wayland/proxy_linux.cpp
        wayland/shield_linux.cpp
        wayland/surface_size_linux.cpp
        wayland/window_input_linux.cpp
        x11/connection_linux.cpp
        x11/listener_linux.cpp
        x11/pointer_lock_linux.cpp
        x11/shield_linux.cpp
        x11/text_linux.cpp
        x11/window_input_linux.cpp
    )
endif()
# The window system's macros would break the sources after it.
set_source_files_properties(surfaces_${VISOR_OS}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(first_copy_${VISOR_OS}.cpp PROPERTIES COMPILE_DEFINITIONS "VISOR_SONAME=\"${library_name}\"")
target_sources(visor PRIVATE $<TARGET_OBJECTS:visor_layer>)

# Not among the system's implicit layers, which every program loads: `visor run` adds this folder.
set(manifest_dir visor/vulkan/implicit_layer.d)
set(manifest "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/${manifest_dir}/visor_layer.json")
file(RELATIVE_PATH library_dir "${CMAKE_INSTALL_FULL_DATADIR}/${manifest_dir}" "${library_folder}")
set(library_path "${library_dir}/${library_name}")
if(WIN32)
    # The loader knows a relative path by its backslashes, which JSON doubles.
    string(REPLACE "/" "\\\\" library_path "${library_path}")
endif()
configure_file(visor_layer.json.in visor_layer.json.in @ONLY)
file(GENERATE OUTPUT "${manifest}" INPUT "${CMAKE_CURRENT_BINARY_DIR}/visor_layer.json.in")
install(FILES "${manifest}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${manifest_dir}")
