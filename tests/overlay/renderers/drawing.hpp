// Input for a renderer, on any API.
#pragma once

#include <cstdint>
#include <cstring>

#include <imgui_internal.h>

namespace visor {

// Draw data as Dear ImGui makes it, with one 8x8 texture whose first texel is white.
class Drawing {
public:
    Drawing() {
        shared_.InitialFlags = ImDrawListFlags_AllowVtxOffset;
        make_texture(ImTextureFormat_RGBA32);
        textures_.push_back(&texture);
    }

    void make_texture(ImTextureFormat format) {
        texture.SetStatus(ImTextureStatus_Destroyed);
        texture.Create(format, 8, 8);
        std::memset(texture.Pixels, 255, texture.BytesPerPixel);
        texture.SetTexID(ImTextureID_Invalid);
        texture.SetStatus(ImTextureStatus_WantCreate);
    }

    void begin(std::uint32_t width, std::uint32_t height) {
        size_ = {static_cast<float>(width), static_cast<float>(height)};
        for (ImDrawList* list : {&back, &front}) {
            list->_ResetForNewFrame();
            list->PushTexture(texture.GetTexRef());
            list->PushClipRect({}, size_);
        }
    }

    static void fill(ImDrawList& list, ImVec2 at, ImVec2 size, ImU32 color, ImVec2 uv_from = {1.F / 16, 1.F / 16},
                     ImVec2 uv_to = {1.F / 16, 1.F / 16}) {
        list.PrimReserve(6, 4);
        list.PrimRectUV(at, at + size, uv_from, uv_to, color);
    }

    const ImDrawData& data() {
        data_.Clear();
        data_.DisplaySize = size_;
        data_.Textures = &textures_;
        data_.AddDrawList(&back);
        data_.AddDrawList(&front);
        return data_;
    }

private:
    ImDrawListSharedData shared_;
    ImVector<ImTextureData*> textures_;
    ImDrawData data_;
    ImVec2 size_;

public:
    ImTextureData texture;
    ImDrawList back{&shared_};
    ImDrawList front{&shared_};
};

}  // namespace visor
