add_library(visor_test_process STATIC process_${VISOR_OS}.cpp scratch.cpp wire.cpp)
visor_own_code(visor_test_process)

add_library(visor_test_recording STATIC synthetic_recording.cpp)
visor_own_code(visor_test_recording)
target_link_libraries(visor_test_recording PUBLIC visor_worker)

if(WIN32)
    target_link_libraries(visor_test_process PRIVATE visor_client ws2_32)
elseif(NOT VISOR_CORE_ONLY)
    add_subdirectory(desktop)
    add_subdirectory(vulkan)
endif()
