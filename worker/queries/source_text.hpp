// A source file as lines that are fit to draw, coloured as C and its relatives would be.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace visor {

enum class Token : std::uint8_t { plain, keyword, number, quoted, comment, directive };

class SourceText {
public:
    static constexpr std::size_t max_lines = 400'000;
    static constexpr std::size_t max_line_bytes = 1000;  // a longer line is cut short
    static constexpr std::size_t tab_columns = 4;

    struct Run {
        std::string_view text;
        Token token{};

        bool operator==(const Run&) const = default;
    };

    SourceText() = default;
    // Takes UTF-8, or UTF-16 that has a byte order mark; other bytes are shown as escapes. Throws
    // std::invalid_argument, with words that follow the file's name, if it is binary or has too many lines.
    explicit SourceText(std::string_view bytes);

    std::size_t lines() const { return ends_.size(); }
    // Counting from 0. Tabs have become spaces.
    std::vector<Run> line(std::size_t index) const;

private:
    std::string text_;
    std::vector<Token> tokens_;        // one for each byte of the text
    std::vector<std::uint32_t> ends_;  // of each line in the text
};

}  // namespace visor
