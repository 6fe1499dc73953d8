find_program(VISOR_GLSLANG glslangValidator REQUIRED)

add_library(visor_renderers STATIC
    draw_data.cpp
    mapped_buffer.cpp
    texture_copies.cpp
    vulkan_pipeline.cpp
    vulkan_renderer.cpp
    vulkan_textures.cpp
)
visor_own_code(visor_renderers)
target_link_libraries(visor_renderers PUBLIC visor_client visor_imgui visor_volk)

foreach(stage vert frag)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/overlay.${stage}")
    set(words "${CMAKE_CURRENT_BINARY_DIR}/overlay.${stage}.inc")
    add_custom_command(OUTPUT "${words}" DEPENDS "${source}" VERBATIM
        COMMAND "${VISOR_GLSLANG}" --quiet -V -x -o "${words}" "${source}")
    target_sources(visor_renderers PRIVATE "${words}")
endforeach()
target_include_directories(visor_renderers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(WIN32)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS overlay.hlsl)
    file(READ overlay.hlsl shader)
    file(CONFIGURE OUTPUT overlay.hlsl.inc CONTENT "R\"hlsl(@shader@)hlsl\"" @ONLY)
    target_sources(visor_renderers PRIVATE d3d12_pipeline.cpp d3d12_renderer.cpp d3d12_textures.cpp)
endif()
