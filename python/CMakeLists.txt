find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# Two modules, since the worker's library has a recorder of its own, which must not meet the plugin's.
nanobind_add_module(_reading NB_SUPPRESS_WARNINGS bindings/reading.cpp bindings/records.cpp bindings/zones.cpp)
target_link_libraries(_reading PRIVATE visor_foreign visor_reports)
nanobind_add_module(_recording NB_SUPPRESS_WARNINGS bindings/recording.cpp)
target_link_libraries(_recording PRIVATE visor::visor)
set_target_properties(_recording PROPERTIES INSTALL_RPATH $ORIGIN)
visor_own_code(_reading)
visor_own_code(_recording)
add_custom_target(visor_python DEPENDS _reading _recording)

install(TARGETS _reading _recording DESTINATION visor COMPONENT python)
# A wheel holds no links, so the library has the name that it is loaded by.
install(PROGRAMS $<TARGET_FILE:visor> DESTINATION visor COMPONENT python)
