set(public "${PROJECT_SOURCE_DIR}/engine_adapters/tracy/public")
configure_file(c_macros.c c_macros_as_cpp.cpp COPYONLY)

# add_tracy_program(NAME SOURCE LIBRARY [DEFINITION...])
function(add_tracy_program name source library)
    add_executable(${name} ${source})
    visor_own_code(${name})
    set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
    target_compile_options(${name} PRIVATE -O0)
    target_compile_definitions(${name} PRIVATE ${ARGN})
    target_include_directories(${name} PRIVATE "${public}")
    target_link_libraries(${name} PRIVATE ${library})
    add_dependencies(tracy_tests ${name})
endfunction()

visor_add_tests(tracy_tests SOURCES tracy_test.cpp LIBRARIES visor_test_layer)
target_compile_definitions(tracy_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

foreach(name IN ITEMS c_macros.c c_macros_as_cpp.cpp cpp_macros.cpp)
    cmake_path(GET name STEM stem)
    add_tracy_program(tracy_${stem} ${name} visor::tracy)
    add_tracy_program(tracy_${stem}_off ${name} "")
endforeach()
# As Godot builds it.
add_tracy_program(tracy_in_one_file "cpp_macros.cpp;${public}/TracyClient.cpp" visor::visor TRACY_ENABLE TRACY_ON_DEMAND)

add_tracy_program(tracy_binding_13 binding.c visor_tracy_13 OLD)
add_tracy_program(tracy_binding_14 binding.c visor_tracy)
add_tracy_program(tracy_binding_on_demand binding.c visor_tracy_on_demand ON_DEMAND)

add_tracy_program(tracy_vulkan vulkan_macros.cpp "visor::tracy;visor_test_vulkan")
add_tracy_program(tracy_vulkan_by_table vulkan_macros.cpp "visor::tracy;visor_test_vulkan" TRACY_VK_USE_SYMBOL_TABLE)
add_tracy_program(tracy_vulkan_off vulkan_macros.cpp visor_test_vulkan)
