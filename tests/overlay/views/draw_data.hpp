// What a frame of ImGui draw data looks like, and what it says, found with no GPU.
#pragma once

#include <string>
#include <vector>

#include <imgui.h>

#include "overlay/renderers/texture_copies.hpp"
#include "tests/support/desktop/picture.hpp"

namespace visor::test {

// Keeps its own copies of textures and heeds only what it is asked to do to them, like a real renderer.
class SoftwareRenderer {
public:
    // Call with every frame.
    void update_textures(const ImDrawData& data);
    // Throws if the data uses a texture that it was never asked to create.
    Picture draw(const ImDrawData& data, std::uint32_t background) const;

private:
    struct Texture {
        int width = 0;
        int height = 0;
        std::vector<ImU32> texels;
        bool has_colors = false;  // if so, it is drawn unfiltered and untinted
        ImTextureID id = ImTextureID_Invalid;
    };

    static void draw_triangle(Picture& picture, const Texture& texture, const ImVec4& clip, const ImDrawVert& a,
                              const ImDrawVert& b, const ImDrawVert& c);

    TextureCopies<Texture> textures_;
};

struct DrawnText {
    std::string text;
    ImVec2 min;
    ImVec2 max;
    ImU32 color = 0;
    int layer = 0;  // its draw list

    ImVec2 centre() const { return (min + max) / 2; }
};

// Reads the text back from the glyphs' triangles. Glyphs that are clipped are left out.
std::vector<DrawnText> read_text(const ImDrawData& data);
// As one would read it: each layer from the top, with what is on one line joined by spaces.
std::string in_reading_order(std::vector<DrawnText> texts);

}  // namespace visor::test
