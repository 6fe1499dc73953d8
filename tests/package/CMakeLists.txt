add_test(NAME Package.WorksThroughCMakeAndPkgConfigAfterItIsMoved
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${PROJECT_BINARY_DIR}" ${CMAKE_INSTALL_LIBDIR})
add_test(NAME Package.HeadersCompileAsCAndCppAndVanishWhenDisabled
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/headers.sh" "${VISOR_VULKAN_HEADERS_DIR}")

# It only has to compile and link.
add_executable(released_interface released_interface.c)
visor_own_code(released_interface)
target_link_libraries(released_interface PRIVATE visor::visor visor_vulkan_headers)
target_compile_options(released_interface PRIVATE -Werror=incompatible-pointer-types)

# Here they are only for the linters: the scripts build them as projects of their own.
add_library(package_game OBJECT game/game.c game/tracy_game.cpp overlay_game/game.c)
visor_own_code(package_game)
target_link_libraries(package_game PRIVATE visor::tracy visor_vulkan_headers)
set_target_properties(package_game PROPERTIES UNITY_BUILD OFF)
