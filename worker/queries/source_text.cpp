#include "worker/queries/source_text.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

// clang-format off
constexpr auto c_keywords = std::to_array<std::string_view>({
    "alignas", "auto", "bool", "break", "case", "catch", "char", "class", "co_await", "co_return", "co_yield",
    "concept", "const", "const_cast", "consteval", "constexpr", "constinit", "continue", "decltype", "default",
    "delete", "do", "double", "dynamic_cast", "else", "enum", "explicit", "extern", "false", "final", "float", "for",
    "friend", "goto", "if", "inline", "int", "long", "mutable", "namespace", "new", "noexcept", "nullptr", "operator",
    "override", "private", "protected", "public", "reinterpret_cast", "requires", "return", "short", "signed",
    "sizeof", "static", "static_assert", "static_cast", "struct", "switch", "template", "this", "thread_local",
    "throw", "true", "try", "typedef", "typename", "union", "unsigned", "using", "virtual", "void", "volatile",
    "while"});
// clang-format on
static_assert(std::ranges::is_sorted(c_keywords));

bool is_decimal(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_byte(char c) {
    return is_decimal(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
    const auto unit = [&](std::size_t at) -> std::uint32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto next = static_cast<unsigned char>(bytes[at + 1]);
        return is_big_endian ? first << 8 | next : next << 8 | first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        int following = int{code >= 0x80} + int{code >= 0x800} + int{code >= 0x10000};
        constexpr std::uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
        text += static_cast<char>(leads[following] | code >> 6 * following);
        while (following-- > 0) {
            text += static_cast<char>(0x80 | (code >> 6 * following & 0x3F));
        }
    }
    return text;
}

std::string fit_to_draw(std::string_view line) {
    std::string spaced;
    std::size_t column = 0;
    for (std::size_t at = 0; at < line.size() && spaced.size() <= SourceText::max_line_bytes; ++at) {
        if (line[at] == '\t') {
            const std::size_t spaces = SourceText::tab_columns - column % SourceText::tab_columns;
            spaced.append(spaces, ' ');
            column += spaces;
        } else {
            spaced += line[at] == '\f' ? ' ' : line[at];
            if ((line[at] & 0xC0) != 0x80) ++column;
        }
    }
    return shown(spaced, SourceText::max_line_bytes);
}

// Block comments and raw strings go on from one line to the next.
class Lexer {
public:
    void colour(std::string_view line, std::vector<Token>& tokens) {
        bool is_first = true;
        while (!line.empty()) {
            const SourceText::Run run = take(line, is_first);
            is_first = is_first && line[0] == ' ';
            tokens.insert(tokens.end(), run.text.size(), run.token);
            line.remove_prefix(run.text.size());
        }
    }

private:
    static std::string_view span(std::string_view rest, std::size_t from, const auto& belongs) {
        return {rest.begin(), std::find_if_not(rest.begin() + from, rest.end(), belongs)};
    }

    SourceText::Run open(std::string_view opener, std::string closer, Token token) {
        closer_ = std::move(closer);
        return {opener, open_ = token};
    }

    // Never empty.
    SourceText::Run take(std::string_view rest, bool is_first) {
        constexpr std::size_t none = std::string_view::npos;
        if (!closer_.empty()) {
            const std::size_t end = rest.find(closer_);
            return {end == none ? rest : rest.substr(0, end + std::exchange(closer_, {}).size()), open_};
        }
        if (rest.starts_with("//")) return {rest, Token::comment};
        if (rest.starts_with("/*")) return open(rest.substr(0, 2), "*/", Token::comment);
        if (const std::size_t paren = rest.starts_with("R\"") ? rest.substr(0, 19).find('(') : none; paren != none) {
            return open(rest.substr(0, paren + 1), ')' + std::string(rest.substr(2, paren - 2)) + '"', Token::quoted);
        }
        if (rest[0] == '"' || rest[0] == '\'') {
            std::size_t end = 1;
            while (end < rest.size() && rest[end] != rest[0]) {
                end += rest[end] == '\\' ? 2 : 1;
            }
            return {rest.substr(0, end + 1), Token::quoted};
        }
        if (rest[0] == '#' && is_first) {
            return {span(rest, std::min(rest.find_first_not_of(' ', 1), rest.size()), is_word_byte), Token::directive};
        }
        if (is_decimal(rest[0])) {
            return {span(rest, 0, [](char c) { return is_word_byte(c) || c == '.' || c == '\''; }), Token::number};
        }
        const std::string_view word = span(rest, 0, is_word_byte);
        if (word.empty()) return {rest.substr(0, 1)};
        return {word, std::ranges::binary_search(c_keywords, word) ? Token::keyword : Token::plain};
    }

    std::string closer_;
    Token open_{};
};

}  // namespace

SourceText::SourceText(std::string_view bytes) {
    std::string converted;
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        bytes = converted = from_utf16(bytes, bytes[0] == '\xFE');
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    const auto is_control = [](char c) { return (c & 0xE0) == 0 && (c < '\t' || c > '\r'); };
    const auto controls = static_cast<std::size_t>(std::ranges::count_if(bytes, is_control));
    if (bytes.find('\0') != std::string_view::npos || controls > 4 + bytes.size() / 50) {
        throw std::invalid_argument("is not a text file");
    }

    Lexer lexer;
    while (!bytes.empty()) {
        if (ends_.size() == max_lines) throw std::invalid_argument("has over " + format_count(max_lines, "line"));
        const std::size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
        const std::string line = fit_to_draw(bytes.substr(0, end));
        lexer.colour(line, tokens_);
        text_ += line;
        ends_.push_back(static_cast<std::uint32_t>(text_.size()));
        bytes.remove_prefix(end);
        bytes.remove_prefix(std::min<std::size_t>(bytes.size(), bytes.starts_with("\r\n") ? 2 : 1));
    }
}

std::vector<SourceText::Run> SourceText::line(std::size_t index) const {
    std::vector<Run> runs;
    std::size_t start = index == 0 ? 0 : ends_[index - 1];
    for (std::size_t at = start + 1; at <= ends_[index]; ++at) {
        if (at < ends_[index] && tokens_[at] == tokens_[start]) continue;
        runs.push_back({std::string_view(text_).substr(start, at - start), tokens_[start]});
        start = at;
    }
    return runs;
}

}  // namespace visor
