visor_add_tests(client_tests SOURCES client_test.cpp LIBRARIES visor_client)

add_subdirectory(gpu)
if(NOT VISOR_SANITIZE)
    add_subdirectory(vulkan)
endif()
