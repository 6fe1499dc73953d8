# Libraries that are compiled into Visor. FETCHCONTENT_SOURCE_DIR_<NAME> replaces a download.

include(FetchContent)
find_package(Threads REQUIRED)
find_path(VISOR_XXHASH_DIR xxhash.h REQUIRED)
find_path(VISOR_STB_DIR stb_dxt.h PATH_SUFFIXES stb REQUIRED)
find_path(VISOR_ASIO_DIR asio/io_context.hpp REQUIRED)

# Gets a library's source without running its own CMake files, whose targets and options could
# collide with those of a game that builds the same library.
macro(visor_fetch name repository tag)
    FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
        GIT_SHALLOW ON SOURCE_SUBDIR no-cmake)
    FetchContent_MakeAvailable(${name})
endmacro()

visor_fetch(fmt fmtlib/fmt 10.1.1)
add_library(visor_fmt STATIC "${fmt_SOURCE_DIR}/src/format.cc")
target_include_directories(visor_fmt SYSTEM PUBLIC "${fmt_SOURCE_DIR}/include")

add_library(visor_xxhash INTERFACE)
target_include_directories(visor_xxhash SYSTEM INTERFACE "${VISOR_XXHASH_DIR}")
target_compile_definitions(visor_xxhash INTERFACE XXH_INLINE_ALL)

add_library(visor_stb INTERFACE)
target_include_directories(visor_stb SYSTEM INTERFACE "${VISOR_STB_DIR}")

add_library(visor_asio INTERFACE)
target_include_directories(visor_asio SYSTEM INTERFACE "${VISOR_ASIO_DIR}")
target_compile_definitions(visor_asio INTERFACE ASIO_STANDALONE ASIO_NO_DEPRECATED ASIO_DISABLE_VISIBILITY)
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
