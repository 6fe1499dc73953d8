# Sourced by the other scripts: where things are, and how a build tree is made.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools_dir=${XDG_CACHE_HOME:-$HOME/.cache}/visor/tools

# With relative paths, the wheel's tree finds what build/ has compiled.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root}

# Call it after scripts/setup.
use_ccache() {
  ! command -v ccache >/dev/null || export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
}

# configure TREE [CMAKE_FLAG...]
configure() {
  use_ccache
  cmake -S "$root" -B "$root/$1" -G Ninja --log-level=WARNING "${@:2}"
}

build_wheel() {
  use_ccache
  rm -rf "$root/build-python/wheel"
  CC=${CC:-cc} CXX=${CXX:-c++} CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) "$tools_dir/python/bin/python" -m pip wheel --quiet \
    --no-index --no-deps --no-build-isolation --wheel-dir "$root/build-python/wheel" -Cbuild-dir=build-python \
    -Ccmake.define.VISOR_WARNINGS_AS_ERRORS=ON "$root"
}

# configure_tests TREE
configure_tests() {
  local flags=()
  case $1 in
    build-address)
      flags=("-DVISOR_SANITIZE=address,undefined" -DVISOR_CORE_ONLY=ON -DVISOR_FUZZ=ON
        -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++)
      ;;
    build-thread) flags=(-DVISOR_SANITIZE=thread -DVISOR_CORE_ONLY=OFF) ;;
    build-aarch64) flags=(--toolchain "$root/cmake/aarch64.cmake" -DVISOR_CORE_ONLY=ON -DCMAKE_CXX_FLAGS_RELEASE=-O1) ;;
    build-windows) flags=(--toolchain "$root/cmake/mingw.cmake") ;;
  esac
  configure "$1" -DVISOR_BUILD_TESTS=ON -DVISOR_WARNINGS_AS_ERRORS=ON "${flags[@]}"
}

# Gives Wine a prefix of its own in the Windows tree, and software Vulkan for its Direct3D 12.
use_wine() {
  export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
  # Without one, processes that start together race to make Mesa's, and the loser fails.
  export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$root/build-windows}
  export WINE_D3D_CONFIG=renderer=vulkan LC_ALL=C.UTF-8
  export VK_ICD_FILENAMES=$tools_dir/mesa-lavapipe/share/vulkan/icd.d/lvp_icd.x86_64.json
}
