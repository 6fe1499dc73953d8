// Each code block of docs/integrating.md opens with a comment that names a file of the sample, and
// the rest is consecutive lines of that file. A line "// ..." stands for any number of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "tests/support/process.hpp"

namespace visor {
namespace {

using Lines = std::vector<std::string>;

// Without their indentation.
Lines lines_of(const std::string& file) {
    Lines lines;
    std::istringstream text(read_file(std::filesystem::path(SOURCE_FOLDER) / file));
    for (std::string line; std::getline(text, line);) {
        lines.push_back(line.erase(0, line.find_first_not_of(' ')));
    }
    return lines;
}

// Shell commands are left out.
std::vector<Lines> code_blocks(const Lines& page) {
    const auto is_fence = [](const std::string& line) { return line.starts_with("```"); };
    std::vector<Lines> blocks;
    for (auto open = std::ranges::find_if(page, is_fence); open != page.end();) {
        const auto close = std::find_if(open + 1, page.end(), is_fence);
        if (close == page.end()) throw std::runtime_error("a code block is not closed");
        if (*open != "```sh") blocks.emplace_back(open + 1, close);
        open = std::find_if(close + 1, page.end(), is_fence);
    }
    return blocks;
}

bool is_excerpt(std::span<const std::string> quoted, std::span<const std::string> source) {
    const auto gap = std::ranges::find(quoted, "// ...");
    const auto found = std::search(source.begin(), source.end(), quoted.begin(), gap);
    if (gap == quoted.begin() || found == source.end()) return false;
    return gap == quoted.end() || is_excerpt({gap + 1, quoted.end()}, {found + (gap - quoted.begin()), source.end()});
}

TEST(IntegrationGuide, AnExcerptKeepsTheLinesAndTheirOrder) {
    const Lines source = {"a", "b", "c", "d"};
    EXPECT_TRUE(is_excerpt(Lines{"b", "c"}, source));
    EXPECT_TRUE(is_excerpt(Lines{"a", "// ...", "d"}, source));
    EXPECT_FALSE(is_excerpt(Lines{"a", "c"}, source));
    EXPECT_FALSE(is_excerpt(Lines{"c", "// ...", "a"}, source));
    EXPECT_FALSE(is_excerpt(Lines{}, source));
}

TEST(IntegrationGuide, AllItsCodeIsTheSamples) {
    std::vector<Lines> blocks;
    for (const char* page : {"docs/integrating.md", "docs/d3d12.md", "docs/windows.md"}) {
        const std::vector<Lines> of_page = code_blocks(lines_of(page));
        ASSERT_FALSE(of_page.empty()) << page;
        blocks.insert(blocks.end(), of_page.begin(), of_page.end());
    }
    for (const Lines& block : blocks) {
        ASSERT_FALSE(block.empty());
        const std::string file = block.front().substr(block.front().find(' ') + 1);
        ASSERT_TRUE(file.starts_with("samples/")) << "this names no file of the sample: " << block.front();
        EXPECT_TRUE(is_excerpt(std::span(block).subspan(1), lines_of(file)))
            << file << " does not have " << testing::PrintToString(block);
    }
}

}  // namespace
}  // namespace visor
