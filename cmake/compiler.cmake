# How everything in this tree is compiled, and where the results go.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installed one, so that bin/visor finds its layer in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")

# The ending of platform sources.
if(WIN32)
    set(VISOR_OS windows)
    # Windows 10. MinGW's methods that return a struct need the last to have Microsoft's calling convention.
    add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS
        WIDL_EXPLICIT_AGGREGATE_RETURNS)
    set(CMAKE_SHARED_LIBRARY_PREFIX "")
    set(CMAKE_SHARED_MODULE_PREFIX "")
else()
    set(VISOR_OS linux)
endif()

if(MSVC)
    # 5030 is about attributes such as gnu::always_inline, which are hints that a compiler may pass over.
    add_compile_options(/utf-8 /bigobj /wd5030)
    set(visor_warnings /W3 /permissive-)
    set(visor_unoptimised /Od)
    set(visor_lightly_optimised /O1)
else()
    set(visor_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
    set(visor_unoptimised -O0)
    set(visor_lightly_optimised -O1)
    add_link_options(LINKER:--gc-sections)
endif()
if(MINGW)
    add_link_options(-static)
    # Each function that is not inlined gets a section, and the assembler's time grows with their square.
    set(visor_unoptimised -Og -Wno-maybe-uninitialized -Wa,-mbig-obj)
elseif(NOT MSVC)
    add_compile_options(-ffunction-sections -fdata-sections)
endif()
if(VISOR_SANITIZE)
    add_compile_options(-fsanitize=${VISOR_SANITIZE} -fno-sanitize-recover=all -Og -g1 -fno-omit-frame-pointer
        $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    add_link_options(-fsanitize=${VISOR_SANITIZE})
endif()

# Marks a target as Visor's own code, as opposed to a dependency's.
function(visor_own_code target)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_options(${target} PRIVATE ${visor_warnings})
    if(VISOR_FUZZ AND NOT CMAKE_CURRENT_SOURCE_DIR MATCHES "^${PROJECT_SOURCE_DIR}/tests")
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${VISOR_WARNINGS_AS_ERRORS})
    # Most of a source's compile time goes on the standard library's headers, so sources are compiled in
    # batches. Names in unnamed namespaces must therefore differ within a target. -DCMAKE_UNITY_BUILD=OFF
    # gives an editor a compile command for each.
    if(NOT DEFINED CMAKE_UNITY_BUILD)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
    endif()
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()
