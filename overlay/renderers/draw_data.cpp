#include "overlay/renderers/draw_data.hpp"

#include <algorithm>
#include <bit>

namespace visor {

std::size_t vertex_bytes(const ImDrawData& data) {
    return data.TotalVtxCount * sizeof(ImDrawVert);
}

std::size_t geometry_bytes(const ImDrawData& data) {
    return vertex_bytes(data) + data.TotalIdxCount * sizeof(ImDrawIdx);
}

std::size_t geometry_capacity(const ImDrawData& data) {
    return std::max<std::size_t>(std::bit_ceil(geometry_bytes(data)), 256 << 10);
}

void write_geometry(const ImDrawData& data, void* to) {
    auto* vertices = static_cast<ImDrawVert*>(to);
    auto* indices = reinterpret_cast<ImDrawIdx*>(vertices + data.TotalVtxCount);
    for (const ImDrawList* list : data.CmdLists) {
        vertices = std::copy(list->VtxBuffer.begin(), list->VtxBuffer.end(), vertices);
        indices = std::copy(list->IdxBuffer.begin(), list->IdxBuffer.end(), indices);
    }
}

void for_each_draw(const ImDrawData& data, const std::function<void(const IndexedDraw&)>& draw) {
    // Written so that NaN gives 0.
    const auto pixel = [](float at, float limit) {
        return at > 0 ? static_cast<std::int32_t>(std::min(at, limit)) : 0;
    };
    const ImVec2 size = data.DisplaySize;
    std::uint32_t first_index = 0;
    std::uint32_t first_vertex = 0;
    for (const ImDrawList* list : data.CmdLists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            if (command.ElemCount == 0) continue;
            const ImVec4& clip = command.ClipRect;
            const IndexedDraw one{command.GetTexID(),
                                  pixel(clip.x, size.x),
                                  pixel(clip.y, size.y),
                                  pixel(clip.z, size.x),
                                  pixel(clip.w, size.y),
                                  command.ElemCount,
                                  first_index + command.IdxOffset,
                                  static_cast<std::int32_t>(first_vertex + command.VtxOffset)};
            if (one.left < one.right && one.top < one.bottom) draw(one);
        }
        first_index += list->IdxBuffer.Size;
        first_vertex += list->VtxBuffer.Size;
    }
}

}  // namespace visor
