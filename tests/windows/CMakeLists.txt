# The plugin, its adapter and the visor program, as only Windows has them.
set(copies "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/visor.dll" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/visor-tracy.dll")
add_custom_command(OUTPUT ${copies} DEPENDS visor visor_tracy VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:visor>" "$<TARGET_FILE:visor_tracy>" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_custom_target(visor_beside_tests ALL DEPENDS ${copies})

set(helpers ../client/d3d12/device.cpp ../../client/d3d12/com.cpp ../../client/windows.cpp)
add_executable(tracy_game programs/tracy_game.cpp ${helpers})
target_link_libraries(tracy_game PRIVATE visor::tracy visor_fmt d3d12)
add_library(tracy_game_off OBJECT programs/tracy_game.cpp)
target_include_directories(tracy_game_off PRIVATE "${PROJECT_SOURCE_DIR}/engine_adapters/tracy/public")
target_compile_definitions(tracy_game_off PRIVATE VISOR_ENABLE)
target_link_libraries(tracy_game_off PRIVATE visor::headers)
foreach(program IN ITEMS tracy_game tracy_game_off)
    visor_own_code(${program})
    target_compile_options(${program} PRIVATE ${visor_unoptimised})
endforeach()

add_library(engine SHARED programs/module.c)
add_library(physics SHARED programs/module.c)
add_executable(scenarios programs/scenarios.cpp)
add_executable(dormant_game programs/dormant_game.c)
add_executable(module_host programs/module_host.c)
foreach(program IN ITEMS engine physics scenarios dormant_game module_host)
    visor_own_code(${program})
    if(NOT program STREQUAL module_host)
        target_link_libraries(${program} PRIVATE visor::visor)
    endif()
    target_compile_definitions(${program} PRIVATE PROGRAM="${program}")
endforeach()

visor_add_tests(plugin_tests SOURCES layer_test.cpp plugin_test.cpp LIBRARIES visor_json visor_test_process visor_worker)
add_dependencies(plugin_tests engine physics scenarios dormant_game module_host tracy_game visor_beside_tests visor_program)

if(MINGW)
    # Wine's DbgHelp reads DWARF up to version 4.
    add_executable(hot_loops programs/hot_loops.cpp)
    visor_own_code(hot_loops)
    target_compile_options(hot_loops PRIVATE -gdwarf-4)
    target_link_options(hot_loops PRIVATE LINKER:--build-id)
    target_link_libraries(hot_loops PRIVATE visor::visor)
    add_custom_command(TARGET hot_loops POST_BUILD VERBATIM
        COMMAND "${CMAKE_STRIP}" "$<TARGET_FILE:hot_loops>" -o "$<TARGET_FILE_DIR:hot_loops>/stripped_loops.exe")
    visor_add_tests(sampling_tests SOURCES sampling_test.cpp LIBRARIES visor_test_process visor_worker ALONE *)
    add_dependencies(sampling_tests hot_loops scenarios visor_beside_tests visor_program)
endif()

# One at a time, since there is one keyboard.
visor_add_tests(adapter_tests SOURCES adapter_test.cpp LIBRARIES visor d3d12 ALONE *)
add_dependencies(adapter_tests visor_beside_tests)

# The macros in C, with and without the library.
foreach(library visor visor_headers)
    add_executable(c_game_with_${library} programs/c_game.c)
    visor_own_code(c_game_with_${library})
    target_link_libraries(c_game_with_${library} PRIVATE ${library} d3d12)
    add_dependencies(c_game_with_${library} visor_beside_tests)
    add_test(NAME D3D12Macros.WorkInC99With_${library} COMMAND c_game_with_${library})
endforeach()

# It only has to compile and link.
add_executable(released_d3d12_interface ../package/released_d3d12_interface.c)
visor_own_code(released_d3d12_interface)
target_link_libraries(released_d3d12_interface PRIVATE visor::visor)
target_compile_options(released_d3d12_interface PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Werror=incompatible-pointer-types>)

# The sample also builds without the profiler.
file(GLOB sample_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/samples/d3d12/*.cpp")
add_library(sample_without_visor OBJECT ${sample_sources})
visor_own_code(sample_without_visor)
set_target_properties(sample_without_visor PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(sample_without_visor PRIVATE ${visor_unoptimised})
target_link_libraries(sample_without_visor PRIVATE visor::headers)

add_executable(call_costs programs/call_costs.cpp)
visor_own_code(call_costs)
target_link_libraries(call_costs PRIVATE visor::visor)
