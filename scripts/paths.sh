# Sourced by the other scripts: where things are, and how a build tree is made.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sources_dir=${XDG_CACHE_HOME:-$HOME/.cache}/visor/sources
tools_dir=${XDG_CACHE_HOME:-$HOME/.cache}/visor/tools

# configure TREE [CMAKE_FLAG...]
configure() {
  local tree=$1 source name flags=()
  shift
  for source in "$sources_dir"/*/; do
    [ -d "$source" ] || continue
    name=$(basename "$source")
    flags+=("-DFETCHCONTENT_SOURCE_DIR_${name^^}=${source%/}")
  done
  if command -v ccache >/dev/null; then
    flags+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
  fi
  cmake -S "$root" -B "$root/$tree" -G Ninja --log-level=WARNING --no-warn-unused-cli "${flags[@]}" "$@"
}

configure_windows() {
  configure build-windows --toolchain "$root/cmake/mingw.cmake" -DVISOR_BUILD_TESTS=ON -DVISOR_WARNINGS_AS_ERRORS=ON
}

# Gives Wine a prefix of its own in the Windows tree, and software Vulkan for its Direct3D 12.
use_wine() {
  export WINEPREFIX=$root/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
  export WINE_D3D_CONFIG=renderer=vulkan LC_ALL=C.UTF-8
  export VK_ICD_FILENAMES=$tools_dir/mesa-lavapipe/share/vulkan/icd.d/lvp_icd.x86_64.json
}
