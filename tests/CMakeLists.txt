find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# Test programs stay out of bin/, which holds what users run.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

# visor_add_tests(NAME SOURCES file... LIBRARIES target...)
# Each test runs in a process of its own.
function(visor_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    visor_own_code(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    # Tests are many and run once: compile time matters more than their speed.
    target_compile_options(${name} PRIVATE -O0)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 180)
endfunction()

add_subdirectory(support)
add_subdirectory(client)
add_subdirectory(worker)
if(NOT VISOR_SANITIZE)
    add_subdirectory(overlay)
    add_subdirectory(plugin)
    add_subdirectory(engine_adapters)
    add_subdirectory(profiler)
    add_subdirectory(package)
    add_subdirectory(bench)
    if(VISOR_BUILD_SAMPLES)
        add_subdirectory(samples)
    endif()
endif()
