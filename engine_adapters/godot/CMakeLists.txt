# The folder that a project copies. The Linux and the Windows build each add a subfolder of their own.
set(addons ${CMAKE_INSTALL_DATADIR}/visor/godot/addons)
set(addon "${PROJECT_BINARY_DIR}/${addons}/visor")
foreach(file IN ITEMS functions.gd log.gd runtime.gd visor.gd visor.gdextension)
    configure_file(addon/${file} "${addon}/${file}" COPYONLY)
endforeach()

add_library(visor_godot MODULE engine.c extension.c library_${VISOR_OS}.c)
visor_own_code(visor_godot)
target_compile_definitions(visor_godot PRIVATE _GNU_SOURCE)
target_link_libraries(visor_godot PRIVATE visor_headers ${CMAKE_DL_LIBS})
set_target_properties(visor_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${addon}/${VISOR_OS}>")

if(WIN32)
    set_target_properties(visor_godot PROPERTIES PREFIX "")
else()
    # With its own copy of the library and the layer's manifest, it needs no `visor run`.
    set(library_path ../../libvisor.so.1)
    configure_file("${PROJECT_SOURCE_DIR}/plugin/vulkan_layer/visor_layer.json.in"
        "${addon}/linux/vulkan/implicit_layer.d/visor_layer.json" @ONLY)
    add_custom_command(OUTPUT "${addon}/linux/libvisor.so.1" DEPENDS visor
        COMMAND "${CMAKE_STRIP}" --strip-debug -o "${addon}/linux/libvisor.so.1" "$<TARGET_FILE:visor>")
    add_custom_target(visor_godot_library ALL DEPENDS "${addon}/linux/libvisor.so.1")
endif()
install(DIRECTORY "${addon}" DESTINATION ${addons} USE_SOURCE_PERMISSIONS)
