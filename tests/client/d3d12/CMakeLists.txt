visor_add_tests(d3d12_tests
    SOURCES device.cpp fake_device.cpp hazards_test.cpp zones_test.cpp ../../overlay/renderers/d3d12_renderer_test.cpp
        ../gpu/simulation.cpp
    LIBRARIES visor_renderers visor_test_process visor_worker d3d12
    ALONE *LongWork*)
# It sees the interfaces as C does.
set_source_files_properties(fake_device.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
