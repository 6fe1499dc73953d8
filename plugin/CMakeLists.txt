# The client's objects are listed, since nothing in the library refers to most of its C functions.
add_library(visor SHARED code_identity_${VISOR_OS}.cpp desktop_launch_${VISOR_OS}.cpp lifetime_${VISOR_OS}.cpp
    log_callback.cpp saved_callback.cpp session.cpp settings.cpp $<TARGET_OBJECTS:visor_client>)
add_library(visor::visor ALIAS visor)
visor_own_code(visor)
target_compile_definitions(visor PUBLIC VISOR_ENABLE)
target_link_libraries(visor PUBLIC visor_headers PRIVATE visor_worker)
if(NOT WIN32)
    target_sources(visor PRIVATE own_heap_linux.cpp)
    set_target_properties(visor PROPERTIES SOVERSION 1 LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    file(RELATIVE_PATH program_from_library "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}/visor")
    set_source_files_properties(desktop_launch_linux.cpp PROPERTIES
        COMPILE_DEFINITIONS "VISOR_PROGRAM_FROM_LIBRARY=\"${program_from_library}\"")
    # nodelete: writers, thread destructors and exit handlers must outlast a host's dlclose.
    target_link_options(visor PRIVATE -static-libstdc++ -static-libgcc LINKER:-z,nodelete LINKER:--no-undefined
        "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
add_subdirectory(overlay)
add_subdirectory(vulkan_layer)
