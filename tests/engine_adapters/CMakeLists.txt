include("${PROJECT_SOURCE_DIR}/cmake/sdl3.cmake")
find_package(glfw3 3.3 REQUIRED)

visor_add_tests(adapter_tests SOURCES adapters_test.cpp
    LIBRARIES visor visor_test_desktop visor_test_vulkan SDL3::SDL3 glfw)

foreach(library visor visor_headers)
    add_executable(c_game_with_${library} c_game.c)
    visor_own_code(c_game_with_${library})
    target_compile_definitions(c_game_with_${library} PRIVATE GLFW_INCLUDE_NONE)
    target_link_libraries(c_game_with_${library} PRIVATE ${library} visor_vulkan_headers SDL3::SDL3 glfw)
    add_test(NAME OverlayMacros.WorkInC99With_${library} COMMAND c_game_with_${library})
endforeach()

add_subdirectory(tracy)

visor_add_tests(host_tests SOURCES hosts_test.cpp lua_test.cpp LIBRARIES visor_test_layer)

add_executable(loading_host loading_host.c)
target_link_libraries(loading_host PRIVATE visor::headers ${CMAKE_DL_LIBS})

find_package(PkgConfig REQUIRED)
pkg_check_modules(test_lua REQUIRED IMPORTED_TARGET lua5.4)
add_executable(lua_host lua_host.cpp)
target_link_libraries(lua_host PRIVATE visor::tracy PkgConfig::test_lua)
add_executable(lua_host_off lua_host.cpp)
target_include_directories(lua_host_off PRIVATE "${PROJECT_SOURCE_DIR}/engine_adapters/tracy/public")
target_link_libraries(lua_host_off PRIVATE visor::headers PkgConfig::test_lua)

foreach(program IN ITEMS loading_host lua_host lua_host_off)
    visor_own_code(${program})
    add_dependencies(host_tests ${program})
endforeach()
