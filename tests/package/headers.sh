#!/usr/bin/env bash
# headers.sh VULKAN_HEADERS: compiles each public header alone, and games with Visor disabled.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(-Iinclude -Iengine_adapters/tracy/public -isystem "$1" -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Werror)

# The lines that are for MSVC, as far as Clang can stand in for it with none of its library.
for language in c c++; do
  clang -x "$language" --target=x86_64-pc-windows-msvc -ffreestanding -Iinclude -DVISOR_ENABLE -Wall -Wextra -Werror \
    -Wno-deprecated-declarations -O2 -S -o "$work/msvc.s" - <<<'#include <visor/visor.h>
    VISOR_STAY_DORMANT();
    void job(void) { VISOR_ZONE_BEGIN(zone, "job"); VISOR_ZONE_END(zone); }'
  grep -q rdtsc "$work/msvc.s"
  grep -qF "CRT\$XCT" "$work/msvc.s"
done

for compiler in gcc clang; do
  for switch in -DVISOR_ENABLE -UVISOR_ENABLE; do
    for header in include/visor/*.h; do
      [[ $header != *d3d12* ]] || continue
      "$compiler" -x c -std=c99 "${flags[@]}" "$switch" -fsyntax-only - <<<"#include \"$header\""
    done
    for header in include/visor/*.h*; do
      [[ $header != *d3d12* ]] || continue
      "$compiler" -x c++ -std=c++17 "${flags[@]}" "$switch" -fsyntax-only - <<<"#include \"$header\""
    done
  done
  varying='#include <visor/visor.hpp>
    void job(const char* name) { VISOR_ZONE(NAME); (void)name; }'
  "$compiler" -x c++ -std=c++17 "${flags[@]}" -DVISOR_ENABLE -DNAME=nullptr -fsyntax-only - <<<"$varying"
  if "$compiler" -x c++ -std=c++17 -Iinclude -DVISOR_ENABLE -DNAME=name -fsyntax-only - <<<"$varying" 2>/dev/null; then
    echo "$compiler accepts a static zone whose name varies"
    exit 1
  fi
  for enabled in "-DVISOR_ENABLE -DTRACY_ENABLE -fsyntax-only" "-o $work/game -Wl,--no-as-needed -lstdc++"; do
    read -ra more <<<"$enabled"
    "$compiler" -std=c99 "${flags[@]}" "${more[@]}" tests/package/game/game.c
    "$compiler" -std=c++17 "${flags[@]}" "${more[@]}" tests/package/game/tracy_game.cpp
  done
done
