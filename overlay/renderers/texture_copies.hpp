// Keeps a device's copies of Dear ImGui's textures in step with them, on any API.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <imgui.h>

namespace visor {

// Shared with the draws that are in flight. A Copy has the member `id`.
template <typename Copy>
using TextureCopies = std::vector<std::shared_ptr<Copy>>;

ImTextureID new_texture_id();

ImTextureRect whole_of(const ImTextureData& texture);
// As RGBA. `to` is the place of the area's first texel, and `pitch` is in texels.
void copy_texels(const ImTextureData& source, ImTextureRect area, ImU32* to, std::size_t pitch);

// Null if there is none.
template <typename Copy>
Copy* find_texture(const TextureCopies<Copy>& copies, ImTextureID id) {
    const auto found = std::ranges::find_if(copies, [&](const auto& copy) { return copy->id == id; });
    return found == copies.end() ? nullptr : found->get();
}

// Answers ImGui's requests and makes `copies` match `sources`: `create` returns a whole copy of a source, and
// `update` takes a copy and a source that has Updates. A texture gets a new id whenever its texels change, so a
// renderer notices what another one answered, and several can serve one context.
template <typename Copy, typename Create, typename Update>
void mirror_textures(const ImVector<ImTextureData*>& sources, TextureCopies<Copy>& copies, Create create,
                     Update update) {
    for (ImTextureData* source : sources) {
        if (source->Status == ImTextureStatus_WantDestroy) {
            source->SetTexID(ImTextureID_Invalid);
            source->SetStatus(ImTextureStatus_Destroyed);
        }
        if (source->Status == ImTextureStatus_Destroyed) continue;
        Copy* copy = source->Status == ImTextureStatus_WantCreate ? nullptr : find_texture(copies, source->TexID);
        if (!copy) {
            copy = copies.emplace_back(create(*source)).get();
        } else if (source->Status == ImTextureStatus_WantUpdates) {
            update(*copy, *source);
        }
        if (source->Status != ImTextureStatus_OK) {
            source->SetTexID(new_texture_id());
            source->SetStatus(ImTextureStatus_OK);
        }
        copy->id = source->TexID;
    }
    std::erase_if(copies, [&](const auto& copy) {
        return std::ranges::none_of(sources, [&](const ImTextureData* source) { return source->TexID == copy->id; });
    });
}

}  // namespace visor
