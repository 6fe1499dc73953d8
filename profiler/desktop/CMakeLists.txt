include("${PROJECT_SOURCE_DIR}/cmake/sdl3.cmake")

add_library(visor_imgui_sdl3 STATIC "${imgui_SOURCE_DIR}/backends/imgui_impl_sdl3.cpp")
target_link_libraries(visor_imgui_sdl3 PUBLIC visor_imgui SDL3::SDL3)

add_library(visor_desktop STATIC
    command.cpp
    document.cpp
    main_loop.cpp
    pages.cpp
    preferences.cpp
    presenter.cpp
    window.cpp
    workbench.cpp
    workbench_files.cpp
)
visor_own_code(visor_desktop)
target_link_libraries(visor_desktop PUBLIC visor_cli11
    PRIVATE visor_disassembly visor_foreign visor_json visor_imgui_sdl3 visor_overlay visor_renderers visor_xxhash)
