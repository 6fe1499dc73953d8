# Optimised, unlike the tests, since it draws millions of pixels.
add_library(visor_test_screen STATIC draw_data.cpp screen.cpp small_game.cpp)
visor_own_code(visor_test_screen)
target_link_libraries(visor_test_screen PUBLIC visor_overlay visor_test_recording visor_test_desktop GTest::gtest)

visor_add_tests(view_tests SOURCES activity_test.cpp frame_search_test.cpp hitch_views_test.cpp
    inspect_test.cpp live_test.cpp robustness_test.cpp
    LIBRARIES visor_test_screen)
