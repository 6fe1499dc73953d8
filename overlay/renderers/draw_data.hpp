// Reads Dear ImGui's draw data, for a renderer on any API. The data's coordinates are pixels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include <imgui.h>

namespace visor {

// The geometry is all vertices, then all indices.
std::size_t vertex_bytes(const ImDrawData& data);
std::size_t geometry_bytes(const ImDrawData& data);
void write_geometry(const ImDrawData& data, void* to);
// For a buffer that this and somewhat larger data will fit.
std::size_t geometry_capacity(const ImDrawData& data);

inline bool has_pixels(const ImDrawData& data) {
    return data.TotalIdxCount > 0 && data.DisplaySize.x >= 1 && data.DisplaySize.y >= 1;
}

struct IndexedDraw {
    ImTextureID texture;
    std::int32_t left, top, right, bottom;  // the scissor: within the target, and not empty
    std::uint32_t indices;
    std::uint32_t first_index;
    std::int32_t first_vertex;
};

void for_each_draw(const ImDrawData& data, const std::function<void(const IndexedDraw&)>& draw);

}  // namespace visor
