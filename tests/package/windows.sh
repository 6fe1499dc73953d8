#!/usr/bin/env bash
# windows.sh BUILD_TREE: makes the .zip, and builds and records a game against it under Wine.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cpack --config "$1/CPackConfig.cmake" -B "$work/packages"
cd "$work"
unzip -q packages/*.zip
mv visor-* unpacked
for library in imgui mingw-w64 roboto sdl zstd; do
  grep -qi 'copyright' "unpacked/share/doc/visor/licences/$library.txt"
done

cmake -S "$here/game" -B . -G Ninja --toolchain "$here/../../cmake/mingw.cmake" -Dvisor_DIR="$work/unpacked/lib/cmake/visor"
cmake --build . --target game
cp unpacked/bin/visor.dll .
VISOR_OUTPUT=game.visor wine game.exe
wine unpacked/bin/visor.exe stats --csv game.visor | grep '"physics"'
