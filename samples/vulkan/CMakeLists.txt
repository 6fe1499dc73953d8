find_program(VISOR_GLSLANG glslangValidator REQUIRED)

# sample_shaders.h has an array of SPIR-V for each shader: blur.frag gives blur_frag.
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(included shaders/buffers.glsl shaders/constants.glsl shaders/quad.glsl shaders/screen.glsl)
set(headers "")
set(include_lines "")
foreach(shader IN ITEMS
        backdrop.frag blur.frag glow.vert nebula.frag screen.vert spark.vert sparks.comp sprite.frag sprite.vert)
    string(MAKE_C_IDENTIFIER ${shader} name)
    add_custom_command(OUTPUT "${generated}/${name}.h"
        COMMAND "${VISOR_GLSLANG}" --quiet -V --vn ${name} -o "${generated}/${name}.h"
            "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}"
        DEPENDS shaders/${shader} ${included} VERBATIM)
    list(APPEND headers "${generated}/${name}.h")
    string(APPEND include_lines "#include \"${name}.h\"\n")
endforeach()
file(CONFIGURE OUTPUT "${generated}/sample_shaders.h" CONTENT "${include_lines}")

add_executable(visor-sample
    device.cpp frames.cpp main.cpp passes.cpp pipelines.cpp renderer.cpp targets.cpp window.cpp ${headers})
visor_own_code(visor-sample)
target_include_directories(visor-sample SYSTEM PRIVATE "${generated}")
target_link_libraries(visor-sample PRIVATE sample_game visor_volk SDL3::SDL3)
