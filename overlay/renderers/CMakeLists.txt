find_program(VISOR_GLSLANG glslangValidator REQUIRED)

add_library(visor_vulkan_renderer STATIC
    color_encoding.cpp
    mapped_buffer.cpp
    vulkan_pipeline.cpp
    vulkan_renderer.cpp
    vulkan_textures.cpp
)
visor_own_code(visor_vulkan_renderer)
target_link_libraries(visor_vulkan_renderer PUBLIC visor_client visor_imgui visor_volk)

foreach(stage vert frag)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/overlay.${stage}")
    set(words "${CMAKE_CURRENT_BINARY_DIR}/overlay.${stage}.inc")
    add_custom_command(OUTPUT "${words}" DEPENDS "${source}" VERBATIM
        COMMAND "${VISOR_GLSLANG}" --quiet -V -x -o "${words}" "${source}")
    target_sources(visor_vulkan_renderer PRIVATE "${words}")
endforeach()
target_include_directories(visor_vulkan_renderer PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
