add_library(visor_test_process STATIC process.cpp)
visor_own_code(visor_test_process)

if(NOT VISOR_SANITIZE)
    add_subdirectory(desktop)
    add_subdirectory(vulkan)
endif()
