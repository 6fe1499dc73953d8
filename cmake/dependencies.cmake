# Libraries that are compiled into Visor. Each is downloaded, unless FETCHCONTENT_SOURCE_DIR_VISOR_<NAME> names its
# folder or scripts/setup has unpacked it.

include(FetchContent)
find_package(Threads REQUIRED)

set(cache_home "$ENV{XDG_CACHE_HOME}")
if(NOT cache_home)
    set(cache_home "$ENV{HOME}/.cache")
endif()
set(VISOR_SOURCES_DIR "${cache_home}/visor/sources" CACHE PATH "Where scripts/setup unpacks the libraries")

# Sets NAME_SOURCE_DIR. The content has a name of Visor's own, since a game may fetch the same library.
macro(visor_make_available name)
    string(TOUPPER FETCHCONTENT_SOURCE_DIR_VISOR_${name} given)
    if(NOT ${given} AND IS_DIRECTORY "${VISOR_SOURCES_DIR}/${name}")
        set(${given} "${VISOR_SOURCES_DIR}/${name}")
    endif()
    FetchContent_Declare(visor_${name} ${ARGN})
    FetchContent_MakeAvailable(visor_${name})
    set(${name}_SOURCE_DIR "${visor_${name}_SOURCE_DIR}")
endmacro()

# Gets a library's source without running its own CMake files, whose targets and options could
# collide with those of a game that builds the same library.
macro(visor_fetch name repository tag)
    visor_make_available(${name} URL https://github.com/${repository}/archive/${tag}.tar.gz
        DOWNLOAD_EXTRACT_TIMESTAMP OFF SOURCE_SUBDIR no-cmake)
endmacro()

visor_fetch(fmt fmtlib/fmt 10.1.1)
add_library(visor_fmt STATIC "${fmt_SOURCE_DIR}/src/format.cc")
target_include_directories(visor_fmt SYSTEM PUBLIC "${fmt_SOURCE_DIR}/include")

# The target visor_NAME for a library that is only headers: the system's, or on Windows a download.
function(visor_header_library name header repository tag)
    set(where "")
    if(WIN32)
        visor_fetch(${name} ${repository} ${tag})
        set(where PATHS "${${name}_SOURCE_DIR}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
    endif()
    string(TOUPPER VISOR_${name}_DIR folder)
    find_path(${folder} ${header} REQUIRED ${where} PATH_SUFFIXES include ${name} ${name}/include)
    add_library(visor_${name} INTERFACE)
    target_include_directories(visor_${name} SYSTEM INTERFACE "${${folder}}")
endfunction()

if(VISOR_BUILD_PROFILER OR VISOR_BUILD_SAMPLES OR VISOR_BUILD_TESTS)
    visor_header_library(cli11 CLI/CLI.hpp CLIUtils/CLI11 v2.1.2)
endif()
if(VISOR_BUILD_PROFILER OR VISOR_BUILD_PYTHON OR VISOR_BUILD_TESTS)
    set(VISOR_READS_CAPTURES ON)
    visor_header_library(json nlohmann/json.hpp nlohmann/json v3.11.2)

    visor_fetch(simdjson simdjson/simdjson v3.12.3)
    add_library(visor_simdjson STATIC EXCLUDE_FROM_ALL "${simdjson_SOURCE_DIR}/src/simdjson.cpp")
    target_include_directories(visor_simdjson SYSTEM PUBLIC "${simdjson_SOURCE_DIR}/include" PRIVATE "${simdjson_SOURCE_DIR}/src")
    # It gets one short event at a time, on which the widest vectors gain nothing.
    target_compile_definitions(visor_simdjson PUBLIC SIMDJSON_IMPLEMENTATION_ICELAKE=0 SIMDJSON_IMPLEMENTATION_WESTMERE=0)
endif()
visor_header_library(stb stb_dxt.h nothings/stb 8b5f1f37b5b75829fc72d38e7b5d4bcbf8a26d55)
visor_header_library(xxhash xxhash.h Cyan4973/xxHash v0.8.1)
target_compile_definitions(visor_xxhash INTERFACE XXH_INLINE_ALL)

visor_header_library(asio asio/io_context.hpp chriskohlhoff/asio asio-1-22-1)
target_compile_definitions(visor_asio INTERFACE ASIO_STANDALONE ASIO_NO_DEPRECATED ASIO_DISABLE_VISIBILITY)
if(WIN32)
    target_link_libraries(visor_asio INTERFACE ws2_32 mswsock)
endif()
if(VISOR_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The sanitizer ignores Asio's fences, which can only make it stricter.
    target_compile_options(visor_asio INTERFACE -Wno-tsan)
endif()

visor_fetch(zstd facebook/zstd v1.5.7)
file(GLOB zstd_sources "${zstd_SOURCE_DIR}/lib/common/*.c" "${zstd_SOURCE_DIR}/lib/compress/*.c"
    "${zstd_SOURCE_DIR}/lib/decompress/*.c")
add_library(visor_zstd STATIC ${zstd_sources})
target_include_directories(visor_zstd SYSTEM PUBLIC "${zstd_SOURCE_DIR}/lib")
target_compile_definitions(visor_zstd INTERFACE ZSTD_STATIC_LINKING_ONLY PRIVATE ZSTD_DISABLE_ASM ZSTD_NO_TRACE)

visor_fetch(lz4 lz4/lz4 v1.10.0)
add_library(visor_lz4 STATIC "${lz4_SOURCE_DIR}/lib/lz4.c")
# Its folder also has an old xxhash.h.
file(COPY "${lz4_SOURCE_DIR}/lib/lz4.h" DESTINATION "${PROJECT_BINARY_DIR}/lz4")
target_include_directories(visor_lz4 SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/lz4")
target_compile_definitions(visor_lz4 PUBLIC LZ4LIB_VISIBILITY=)

if(NOT WIN32)
    # Only its headers: the library is loaded when a stack needs names.
    visor_header_library(elfutils elfutils/libdw.h "" "")
endif()

if(VISOR_BUILD_PROFILER OR VISOR_BUILD_TESTS)
    visor_fetch(capstone capstone-engine/capstone 5.0.7)
    file(GLOB capstone_sources "${capstone_SOURCE_DIR}/*.c" "${capstone_SOURCE_DIR}/arch/X86/*.c"
        "${capstone_SOURCE_DIR}/arch/AArch64/*.c")
    add_library(visor_capstone STATIC EXCLUDE_FROM_ALL ${capstone_sources})
    target_include_directories(visor_capstone SYSTEM PUBLIC "${capstone_SOURCE_DIR}/include")
    target_compile_definitions(visor_capstone PRIVATE CAPSTONE_HAS_X86 CAPSTONE_HAS_ARM64 CAPSTONE_X86_ATT_DISABLE
        CAPSTONE_USE_SYS_DYN_MEM)
    # It runs for one function at a click, and takes long to optimise.
    target_compile_options(visor_capstone PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
endif()

visor_fetch(vulkan_headers KhronosGroup/Vulkan-Headers v1.4.309)
# The loader's source, which Debian ships, has the headers one folder down.
find_path(VISOR_VULKAN_HEADERS_DIR vulkan/vulkan_core.h REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS "${vulkan_headers_SOURCE_DIR}" PATH_SUFFIXES include vulkan-headers/include)
add_library(visor_vulkan_headers INTERFACE)
target_include_directories(visor_vulkan_headers SYSTEM INTERFACE "${VISOR_VULKAN_HEADERS_DIR}")

visor_fetch(volk zeux/volk sdk-1.3.239.0)
add_library(visor_volk STATIC "${volk_SOURCE_DIR}/volk.c")
target_include_directories(visor_volk SYSTEM PUBLIC "${volk_SOURCE_DIR}")
target_link_libraries(visor_volk PUBLIC visor_vulkan_headers ${CMAKE_DL_LIBS})

visor_fetch(imgui ocornut/imgui v1.92.2b)
