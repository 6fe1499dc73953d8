# Optimised, unlike the tests, since it draws millions of pixels.
add_library(visor_test_screen STATIC draw_data.cpp screen.cpp small_game.cpp)
visor_own_code(visor_test_screen)
if(VISOR_SANITIZE)
    set_source_files_properties(draw_data.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2" SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(visor_test_screen PUBLIC visor_overlay visor_renderers visor_test_recording visor_test_desktop GTest::gtest)

visor_add_tests(view_tests SOURCES analysis_tabs_test.cpp compare_tab_test.cpp frame_search_test.cpp hitch_views_test.cpp
    gpu_views_test.cpp inspect_test.cpp live_test.cpp robustness_test.cpp
    job_views_test.cpp lock_views_test.cpp memory_views_test.cpp panel_test.cpp query_thread_test.cpp
    notes_test.cpp sample_views_test.cpp source_view_test.cpp track_order_test.cpp zone_keys_test.cpp
    LIBRARIES visor_disassembly visor_test_process visor_test_screen)
