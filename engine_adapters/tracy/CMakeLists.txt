# Tracy's headers have a folder of their own, so that they cannot hide Tracy's from a program that wants those.
set(drop_in ${CMAKE_INSTALL_INCLUDEDIR}/visor-tracy)

# A library of Tracy's C functions, in the form that the definitions choose.
function(add_tracy_library target file_name)
    add_library(${target} SHARED public/visor_tracy/frames.cpp public/visor_tracy/gpu.cpp public/visor_tracy/locks.cpp public/visor_tracy/memory.cpp public/visor_tracy/plots.cpp public/visor_tracy/sections.cpp public/visor_tracy/zones.cpp)
    visor_own_code(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} INSTALL_RPATH "$ORIGIN" CXX_STANDARD 17)
    target_compile_definitions(${target} PUBLIC TRACY_ENABLE ${ARGN} PRIVATE VISOR_TRACY_LIBRARY)
    target_include_directories(${target} INTERFACE
        "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/public>" "$<INSTALL_INTERFACE:${drop_in}/public>")
    target_link_libraries(${target} PUBLIC visor)
    if(NOT WIN32)
        target_link_options(${target} PRIVATE LINKER:-z,nodelete)
    endif()
endfunction()

add_tracy_library(visor_tracy visor-tracy)
add_library(visor::tracy ALIAS visor_tracy)
set_target_properties(visor_tracy PROPERTIES EXPORT_NAME tracy)
# These two are only for bindings, which link by a file's name.
add_tracy_library(visor_tracy_13 visor-tracy-0.13 VISOR_TRACY_VERSION=13)
add_tracy_library(visor_tracy_on_demand visor-tracy-on-demand VISOR_TRACY_WIDE_CONTEXT)
install(TARGETS visor_tracy_13 visor_tracy_on_demand)

# The installed folder stands in for a checkout or an installation of Tracy.
file(RELATIVE_PATH package_from_drop_in "${CMAKE_INSTALL_FULL_INCLUDEDIR}/visor-tracy" "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/visor")
configure_file(TracyConfig.cmake.in TracyConfig.cmake @ONLY)
install(DIRECTORY public DESTINATION ${drop_in})
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/TracyConfig.cmake" DESTINATION ${drop_in})
install(FILES drop_in.cmake DESTINATION ${drop_in} RENAME CMakeLists.txt)
