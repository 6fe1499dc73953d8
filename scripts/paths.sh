# Sourced by the other scripts: where things are, and how a build tree is made.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
sources_dir=${XDG_CACHE_HOME:-$HOME/.cache}/visor/sources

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
