visor_add_tests(client_tests SOURCES client_test.cpp LIBRARIES visor_client)

add_subdirectory(gpu)
if(WIN32)
    add_subdirectory(d3d12)
elseif(NOT VISOR_CORE_ONLY)
    add_subdirectory(vulkan)
endif()
