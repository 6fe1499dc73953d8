# The part that needs neither a recording nor a device.
add_library(visor_controls STATIC controls.cpp hotkeys.cpp keys.cpp)
visor_own_code(visor_controls)
target_link_libraries(visor_controls PUBLIC visor_client visor_imgui)

add_library(visor_plugin_overlay STATIC
    input.cpp
    overlay_calls.cpp
    process_overlay.cpp
    vulkan_overlay.cpp
    vulkan_overlay_calls.cpp
)
if(WIN32)
    target_sources(visor_plugin_overlay PRIVATE d3d12_overlay_calls.cpp)
endif()
visor_own_code(visor_plugin_overlay)
target_link_libraries(visor_plugin_overlay PUBLIC visor_controls visor_overlay visor_renderers)
target_link_libraries(visor PRIVATE visor_plugin_overlay)
# Nothing in the library refers to the C functions, so the linker would leave them in the archive.
target_sources(visor PRIVATE $<TARGET_OBJECTS:visor_plugin_overlay>)
