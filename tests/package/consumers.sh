#!/usr/bin/env bash
# consumers.sh BUILD_TREE: makes the packages, and builds a game with the overlay in each way that
# a project can get Visor.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cpack --config "$1/CPackConfig.cmake" -B "$work/packages"
cd "$work"
cp -r "$here/overlay_game" game
mkdir unpacked
tar -xf packages/*.tar.gz -C unpacked --strip-components=1
dpkg-deb --extract packages/*.deb installed
dpkg-deb --field packages/*.deb Depends | grep libc6
diff <(cd unpacked && find . | sort) <(cd installed/usr && find . | sort)
for library in apache-2.0 asio capstone cli11 fmt imgui json lz4 roboto sdl simdjson stb volk xxhash zstd; do
  grep -qi 'copyright' "unpacked/share/doc/visor/licences/$library.txt"
done

VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*.json)
export VK_ICD_FILENAMES

# play FOLDER
play() {
  VISOR_OVERLAY=hud VISOR_OUTPUT=$1.visor "$1/game"
  installed/usr/bin/visor stats --csv "$1.visor" | grep '"draw"'
}

cmake -S game -B found -G Ninja -DCMAKE_PREFIX_PATH="$work/unpacked"
cmake --build found
play found
# It must be the overlay that lights the pixels.
VISOR_OVERLAY=hidden found/game && exit 1

PKG_CONFIG_PATH=$(dirname "$(find "$work/unpacked" -name visor.pc)") meson setup meson game
meson compile -C meson
play meson

# The repository has the working tree as it is, committed or not.
git init -q -b main repository
git --git-dir=repository/.git --work-tree="$here/../.." add --all
git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm Visor
cmake -S game -B fetched -G Ninja -DVISOR_REPOSITORY="file://$work/repository"
cmake --build fetched --parallel "$(nproc)" --target game
play fetched
echo "Each consumer drew the overlay."
