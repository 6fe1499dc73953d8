target_include_directories(visor_headers INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
install(DIRECTORY visor DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# A Windows module must name its host's Lua DLL, so there the host uses the header.
find_package(PkgConfig QUIET)
if(WIN32 OR NOT PKG_CONFIG_FOUND)
    return()
endif()

# A module for each Lua whose headers are installed. LuaJIT loads that of 5.1.
foreach(version IN ITEMS 5.1 5.2 5.3 5.4)
    pkg_check_modules(visor_lua${version} QUIET lua${version})
    if(visor_lua${version}_FOUND)
        set(target visor_lua_${version})
        add_library(${target} MODULE module.c)
        visor_own_code(${target})
        target_include_directories(${target} SYSTEM PRIVATE ${visor_lua${version}_INCLUDE_DIRS})
        target_link_libraries(${target} PRIVATE visor)
        set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME visor INSTALL_RPATH "$ORIGIN/../.."
            LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/lua/${version}")
        install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/${version})
    endif()
endforeach()
