visor_add_tests(worker_tests
    SOURCES
        blocks/zones_test.cpp
        collector/collector_test.cpp
        collector/cross_thread_test.cpp
        compare/comparison_test.cpp
        compare/estimate_test.cpp
        file/capture_test.cpp
        file/mapping_test.cpp
        file/markup_test.cpp
        file/writing_test.cpp
        history/history_test.cpp
        hitches/hitches_test.cpp
        queries/analysis_test.cpp
        queries/intervals_test.cpp
        queries/records_test.cpp
        queries/source_test.cpp
        queries/zone_steps_test.cpp
        recording_test.cpp
        rig.cpp
        stream/distrust_test.cpp
        stream/following_test.cpp
    LIBRARIES visor_test_process visor_test_recording
)
target_compile_definitions(worker_tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/file")
