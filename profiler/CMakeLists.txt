# The work is the worker's and the overlay's, and CLI11 and the JSON library are slow to optimise.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:${visor_lightly_optimised}>)

add_subdirectory(run)
add_subdirectory(files)
add_subdirectory(desktop)

add_executable(visor_program main.cpp report_commands.cpp)
if(WIN32)
    # MSVC's linker takes a manifest itself.
    target_sources(visor_program PRIVATE $<IF:$<BOOL:${MSVC}>,visor.manifest,visor.rc>)
endif()
visor_own_code(visor_program)
# The other names keep MSVC's by-products apart from those of visor.dll.
set_target_properties(visor_program PROPERTIES OUTPUT_NAME visor ARCHIVE_OUTPUT_NAME visor-program PDB_NAME visor-program)
target_compile_definitions(visor_program PRIVATE VISOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(visor_program PRIVATE visor_desktop visor_files visor_reports visor_run visor_worker)
# `visor run` needs the layer.
add_dependencies(visor_program visor)
install(TARGETS visor_program)
