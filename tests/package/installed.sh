#!/usr/bin/env bash
# installed.sh BUILD_TREE LIBDIR: installs, moves the result, and builds and records games against it.
set -euo pipefail
game=$(dirname "$(realpath "$0")")/game
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/first"
mv "$work/first" "$work/moved"
cd "$work"

cmake -S "$game" -B . -G Ninja -DCMAKE_PREFIX_PATH="$work/moved"
cmake --build .
export PKG_CONFIG_PATH=$work/moved/$2/pkgconfig
read -ra flags < <(pkg-config --cflags --libs visor)
cc "$game/game.c" "${flags[@]}" -o pc_game
read -ra flags < <(pkg-config --cflags --libs visor-tracy)
c++ -std=c++17 "$game/tracy_game.cpp" "${flags[@]}" -o pc_tracy_game

# expect_zones PROGRAM NAMES
expect_zones() {
  VISOR_OUTPUT=$1.visor "./$1"
  diff <(moved/bin/visor stats --csv "$1.visor" | tail -n +2 | cut -d'"' -f4 | sort | xargs) - <<<"$2"
}
for prefix in "" pc_; do
  expect_zones "${prefix}game" "physics script update wait"
  expect_zones "${prefix}tracy_game" "active coloured named script update wait zone"
done

# tracy_project FOLDER STATUS CMAKE_FLAG...: its status is 30 if it is being recorded.
tracy_project() {
  local status=0
  cmake -S "$game/../tracy_project" -B "$1" -G Ninja "${@:3}"
  cmake --build "$1"
  "$1/game" || status=$?
  [[ $status == "$2" ]]
}
drop_in=$work/moved/include/visor-tracy
tracy_project found 30 -DTracy_DIR="$drop_in"
tracy_project fetched 30 -DFETCH=ON -DFETCHCONTENT_SOURCE_DIR_TRACY="$drop_in"
tracy_project disabled 0 -DFETCH=ON -DFETCHCONTENT_SOURCE_DIR_TRACY="$drop_in" -DTRACY_ENABLE=OFF

rm saved.visor
VISOR_OUTPUT=shipping.visor ./shipping_game
[[ ! -e shipping.visor && ! -e saved.visor ]]

# The installed program finds the installed layer, which records a game that knows nothing of Visor.
xvfb-run -a moved/bin/visor run -o cube.visor -- vkcube --c 5
moved/bin/visor stats cube.visor | grep 'GPU zone'
