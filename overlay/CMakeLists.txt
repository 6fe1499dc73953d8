add_library(visor_imgui STATIC imgui_config.cpp "${imgui_SOURCE_DIR}/imgui.cpp" "${imgui_SOURCE_DIR}/imgui_draw.cpp"
    "${imgui_SOURCE_DIR}/imgui_tables.cpp" "${imgui_SOURCE_DIR}/imgui_widgets.cpp")
target_include_directories(visor_imgui SYSTEM PUBLIC "${imgui_SOURCE_DIR}")
target_include_directories(visor_imgui PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(visor_imgui PUBLIC IMGUI_USER_CONFIG="overlay/imgui_config.hpp")

if(CMAKE_HOST_WIN32 AND NOT VISOR_FONT)
    FetchContent_Declare(roboto DOWNLOAD_EXTRACT_TIMESTAMP OFF
        URL https://github.com/googlefonts/roboto-2/releases/download/v2.138/roboto-unhinted.zip)
    FetchContent_MakeAvailable(roboto)
endif()
find_file(VISOR_FONT Roboto-Regular.ttf NO_CMAKE_FIND_ROOT_PATH DOC "The font that is embedded in the overlay"
    PATHS /usr/share/fonts /usr/local/share/fonts ${roboto_SOURCE_DIR}
    PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto roboto TTF truetype)
if(NOT VISOR_FONT)
    message(FATAL_ERROR "Roboto-Regular.ttf was not found. Run scripts/setup, or set VISOR_FONT to a TrueType file.")
endif()
set(font_source "${CMAKE_CURRENT_BINARY_DIR}/font.c")
add_custom_command(OUTPUT "${font_source}" DEPENDS "${VISOR_FONT}" embed_font.cmake VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFONT=${VISOR_FONT}" "-DSOURCE=${font_source}"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_font.cmake")

add_library(visor_overlay STATIC)
visor_own_code(visor_overlay)
target_link_libraries(visor_overlay PUBLIC visor_imgui visor_worker)
target_sources(visor_overlay PRIVATE
    "${font_source}"
    analysis/analysis_tabs.cpp
    analysis/assembly_listing.cpp
    analysis/call_table.cpp
    analysis/call_tabs.cpp
    analysis/compare_chart.cpp
    analysis/compare_sides.cpp
    analysis/compare_tab.cpp
    analysis/find_zone_tab.cpp
    analysis/flame_graph.cpp
    analysis/frame_stats_tab.cpp
    analysis/memory_stacks.cpp
    analysis/samples_tab.cpp
    analysis/stack_views.cpp
    analysis/symbol_tab.cpp
    analysis/widgets.cpp
    new_frame.cpp
    overlay.cpp
    views/activity_details.cpp
    views/activity_rows.cpp
    views/activity_tabs.cpp
    views/canvas.cpp
    views/fact_tabs.cpp
    views/frame_browser.cpp
    views/frame_graph.cpp
    views/frame_picture.cpp
    views/gpu_marks.cpp
    views/gpu_track.cpp
    views/help.cpp
    views/history_bar.cpp
    views/hitch_list.cpp
    views/hud.cpp
    views/inspection.cpp
    views/inspector.cpp
    views/inspector_following.cpp
    views/inspector_keys.cpp
    views/inspector_toolbar.cpp
    views/live_status.cpp
    views/live_timeline.cpp
    views/memory_tab.cpp
    views/message_list.cpp
    views/note_edits.cpp
    views/note_views.cpp
    views/notice.cpp
    views/query_thread.cpp
    views/run_tabs.cpp
    views/sample_rows.cpp
    views/scope_line.cpp
    views/selection_marks.cpp
    views/source_view.cpp
    views/statistics_table.cpp
    views/tab_strip.cpp
    views/tabbed_panel.cpp
    views/table.cpp
    views/theme.cpp
    views/time_axis.cpp
    views/timeline.cpp
    views/totals_tab.cpp
    views/track_data.cpp
    views/track_drawing.cpp
    views/track_layout.cpp
    views/track_order.cpp
    views/track_tips.cpp
    views/zone_details.cpp
    views/zone_keys.cpp
)
add_subdirectory(renderers)
