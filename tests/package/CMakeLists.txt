add_test(NAME Package.WorksThroughCMakeAndPkgConfigAfterItIsMoved
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${PROJECT_BINARY_DIR}" ${CMAKE_INSTALL_LIBDIR})
add_test(NAME Package.HeadersCompileAsCAndCppAndVanishWhenDisabled
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/headers.sh" "${VISOR_VULKAN_HEADERS_DIR}")

# Here it is only for the linters: installed.sh builds it as a project of its own.
add_library(package_game OBJECT game/game.c game/tracy_game.cpp)
visor_own_code(package_game)
target_link_libraries(package_game PRIVATE visor::tracy)
