# The installed library, and the files by which CMake and pkg-config find it wherever the tree is moved.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/visor)
install(TARGETS visor visor_headers visor_tracy EXPORT visor)
install(EXPORT visor NAMESPACE visor:: FILE visor-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(visor-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/visor-config.cmake "${PROJECT_BINARY_DIR}/visor-config-version.cmake" DESTINATION ${package_dir})

foreach(folder IN ITEMS LIBDIR INCLUDEDIR)
    file(RELATIVE_PATH ${folder}_FROM_PC "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${folder}}")
endforeach()
foreach(name IN ITEMS visor visor-tracy)
    configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
