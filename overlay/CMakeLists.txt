add_library(visor_imgui STATIC imgui_config.cpp "${imgui_SOURCE_DIR}/imgui.cpp" "${imgui_SOURCE_DIR}/imgui_draw.cpp"
    "${imgui_SOURCE_DIR}/imgui_tables.cpp" "${imgui_SOURCE_DIR}/imgui_widgets.cpp")
target_include_directories(visor_imgui SYSTEM PUBLIC "${imgui_SOURCE_DIR}")
target_include_directories(visor_imgui PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(visor_imgui PUBLIC IMGUI_USER_CONFIG="overlay/imgui_config.hpp")

# Apart, since the command line writes numbers as the views do.
add_library(visor_format STATIC views/format.cpp)
visor_own_code(visor_format)
target_link_libraries(visor_format PUBLIC visor_client)

add_library(visor_overlay STATIC)
visor_own_code(visor_overlay)
target_link_libraries(visor_overlay PUBLIC visor_format visor_imgui visor_worker)
target_sources(visor_overlay PRIVATE
    overlay.cpp
)
add_subdirectory(renderers)
