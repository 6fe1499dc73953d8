#include "tests/overlay/views/draw_data.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <stdexcept>
#include <tuple>

#include <imgui_internal.h>

namespace visor::test {
namespace {

float channel(ImU32 color, int shift) {
    return static_cast<float>(color >> shift & 255) / 255;
}

void blend(std::uint32_t& pixel, ImU32 color, float alpha) {
    const auto mix = [&](int to, int from) {
        const float value = channel(color, from) * alpha + channel(pixel, to) * (1 - alpha);
        return static_cast<std::uint32_t>(std::lrint(value * 255)) << to;
    };
    pixel = mix(16, IM_COL32_R_SHIFT) | mix(8, IM_COL32_G_SHIFT) | mix(0, IM_COL32_B_SHIFT);
}

struct Glyph {
    ImFontGlyph shape;
    float font_size = 0;
    float space = 0;
};

using GlyphKey = std::tuple<float, float, float, float>;

std::map<GlyphKey, Glyph> glyphs_of(ImFontAtlas& atlas) {
    std::map<GlyphKey, Glyph> glyphs;
    for (int index = 0; index < atlas.Builder->BakedPool.Size; ++index) {
        const ImFontBaked& baked = atlas.Builder->BakedPool[index];
        const auto space =
            std::ranges::find_if(baked.Glyphs, [](const ImFontGlyph& at) { return at.Codepoint == ' '; });
        for (const ImFontGlyph& glyph : baked.Glyphs) {
            if (!glyph.Visible || baked.WantDestroy) continue;
            glyphs[{glyph.U0, glyph.V0, glyph.U1, glyph.V1}] = {glyph, baked.Size,
                                                                space == baked.Glyphs.end() ? 0 : space->AdvanceX};
        }
    }
    return glyphs;
}

void add_glyph(std::vector<DrawnText>& texts, const Glyph& glyph, const ImDrawVert& corner, int layer) {
    const ImVec2 pen = corner.pos - ImVec2(glyph.shape.X0, glyph.shape.Y0);
    const auto follows_by = [&](float gap) {
        return !texts.empty() && texts.back().layer == layer && texts.back().color == corner.col &&
               std::abs(texts.back().min.y - pen.y) < 0.01F && std::abs(texts.back().max.x + gap - pen.x) < 0.01F;
    };
    if (!follows_by(0)) {
        if (follows_by(glyph.space)) {
            texts.back().text += ' ';
        } else {
            texts.push_back({"", pen, pen, corner.col, layer});
        }
    }
    char utf8[5] = {};
    ImTextCharToUtf8(utf8, glyph.shape.Codepoint);
    texts.back().text += utf8;
    texts.back().max = pen + ImVec2(glyph.shape.AdvanceX, glyph.font_size);
}

}  // namespace

void SoftwareRenderer::update_textures(const ImDrawData& data) {
    const auto copy_of = [](const ImTextureData& source) {
        const auto* texels = reinterpret_cast<const ImU32*>(source.Pixels);
        return Texture{source.Width, source.Height, {texels, texels + source.Width * source.Height}, source.UseColors};
    };
    mirror_textures(
        *data.Textures, textures_,
        [&](const ImTextureData& source) { return std::make_shared<Texture>(copy_of(source)); },
        [&](Texture& copy, const ImTextureData& source) { copy = copy_of(source); });
}

void SoftwareRenderer::draw_triangle(Picture& picture, const Texture& texture, const ImVec4& clip, const ImDrawVert& a,
                                     const ImDrawVert& b, const ImDrawVert& c) {
    const auto cross = [](ImVec2 from, ImVec2 to, double x, double y) {
        return (double{to.x} - from.x) * (y - from.y) - (double{to.y} - from.y) * (x - from.x);
    };
    const double area = cross(a.pos, b.pos, c.pos.x, c.pos.y);
    if (area == 0) return;
    const ImVec2 size{static_cast<float>(picture.width), static_cast<float>(picture.height)};
    const ImVec2 min = ImMax(ImMax(ImMin(a.pos, ImMin(b.pos, c.pos)), {clip.x, clip.y}), {0, 0});
    const ImVec2 max = ImMin(ImMin(ImMax(a.pos, ImMax(b.pos, c.pos)), {clip.z, clip.w}), size);
    const auto texel_at = [&](int x, int y) {
        x = std::clamp(x, 0, texture.width - 1);
        y = std::clamp(y, 0, texture.height - 1);
        return texture.texels[y * texture.width + x];
    };
    const auto alpha_at = [&](int x, int y) { return channel(texel_at(x, y), IM_COL32_A_SHIFT); };
    for (int y = static_cast<int>(min.y); static_cast<float>(y) < max.y; ++y) {
        for (int x = static_cast<int>(min.x); static_cast<float>(x) < max.x; ++x) {
            // Just off the centre, so that no pixel lies on the edge between two triangles.
            const double at_x = x + 0.50013;
            const double at_y = y + 0.50007;
            const double share_a = cross(b.pos, c.pos, at_x, at_y) / area;
            const double share_b = cross(c.pos, a.pos, at_x, at_y) / area;
            if (share_a < 0 || share_b < 0 || share_a + share_b > 1) continue;
            const auto mix = [&](float of_a, float of_b, float of_c) {
                return static_cast<float>(of_c + share_a * (of_a - of_c) + share_b * (of_b - of_c));
            };
            const float u = mix(a.uv.x, b.uv.x, c.uv.x) * static_cast<float>(texture.width) - 0.5F;
            const float v = mix(a.uv.y, b.uv.y, c.uv.y) * static_cast<float>(texture.height) - 0.5F;
            const int column = static_cast<int>(std::floor(u));
            const int row = static_cast<int>(std::floor(v));
            const float across = u - std::floor(u);
            const float cover =
                ImLerp(ImLerp(alpha_at(column, row), alpha_at(column + 1, row), across),
                       ImLerp(alpha_at(column, row + 1), alpha_at(column + 1, row + 1), across), v - std::floor(v));
            const float alpha = mix(channel(a.col, IM_COL32_A_SHIFT), channel(b.col, IM_COL32_A_SHIFT),
                                    channel(c.col, IM_COL32_A_SHIFT));
            const ImU32 color = texture.has_colors ? texel_at(column, row) : a.col;
            blend(picture.pixels[y * picture.width + x], color, cover * alpha);
        }
    }
}

Picture SoftwareRenderer::draw(const ImDrawData& data, std::uint32_t background) const {
    Picture picture{static_cast<int>(data.DisplaySize.x), static_cast<int>(data.DisplaySize.y)};
    picture.pixels.assign(picture.width * picture.height, background);
    for (const ImDrawList* list : data.CmdLists) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const ImDrawVert* vertices = list->VtxBuffer.Data + command.VtxOffset;
            const ImDrawIdx* index = list->IdxBuffer.Data + command.IdxOffset;
            for (unsigned left = command.ElemCount; left > 0; left -= 3, index += 3) {
                const Texture* texture = find_texture(textures_, command.GetTexID());
                if (!texture) throw std::runtime_error("a draw uses a texture that does not exist");
                draw_triangle(picture, *texture, command.ClipRect, vertices[index[0]], vertices[index[1]],
                              vertices[index[2]]);
            }
        }
    }
    return picture;
}

std::vector<DrawnText> read_text(const ImDrawData& data) {
    std::vector<DrawnText> texts;
    const std::map<GlyphKey, Glyph> glyphs = glyphs_of(*data.CmdLists[0]->_Data->FontAtlas);
    for (int layer = 0; layer < data.CmdLists.Size; ++layer) {
        const ImDrawList& list = *data.CmdLists[layer];
        for (const ImDrawCmd& command : list.CmdBuffer) {
            const ImRect clip(command.ClipRect);
            for (unsigned first = 0; first < command.ElemCount; first += 3) {
                const ImDrawIdx* index = &list.IdxBuffer[static_cast<int>(command.IdxOffset + first)];
                const ImDrawVert& a = list.VtxBuffer[static_cast<int>(command.VtxOffset + index[0])];
                const ImDrawVert& c = list.VtxBuffer[static_cast<int>(command.VtxOffset + index[2])];
                const auto glyph = glyphs.find({a.uv.x, a.uv.y, c.uv.x, c.uv.y});
                if (glyph == glyphs.end() || !clip.Contains((a.pos + c.pos) / 2)) continue;
                add_glyph(texts, glyph->second, a, layer);
            }
        }
    }
    return texts;
}

std::string in_reading_order(std::vector<DrawnText> texts) {
    std::ranges::stable_sort(texts, {}, [](const DrawnText& at) { return std::pair(at.layer, at.centre().y); });
    std::string page;
    for (auto first = texts.begin(); first != texts.end();) {
        const auto end = std::find_if(first, texts.end(), [&](const DrawnText& at) {
            return at.layer != first->layer || at.centre().y > first->centre().y + 3;
        });
        std::ranges::stable_sort(first, end, {}, [](const DrawnText& at) { return at.min.x; });
        for (; first != end; ++first) {
            page += first->text + (first + 1 == end ? "\n" : " ");
        }
    }
    return page;
}

}  // namespace visor::test
