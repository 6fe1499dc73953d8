visor_add_tests(visor_gpu_tests
    SOURCES context_test.cpp simulation.cpp stream_reader.cpp timer_test.cpp
    LIBRARIES visor_client)
