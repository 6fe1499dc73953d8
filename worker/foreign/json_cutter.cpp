#include "worker/foreign/json_cutter.hpp"

namespace visor {
namespace {

bool is_json_space(char letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

class ValueEnd {
public:
    // Reads `text` from `at` on. Returns true once `at` is the end of the value.
    bool find(std::string_view text, std::size_t& at) {
        while (at < text.size()) {
            if (is_in_string_) {
                if (leave_string(text, at) && depth_ == 0) return true;
                continue;
            }
            const char letter = text[at];
            if (ends_before(letter)) return true;
            ++at;
            if (is_json_space(letter)) continue;
            if (previous_ == 0) is_object_ = letter == '{';
            previous_ = letter;
            is_in_string_ = letter == '"';
            if (letter == '{' || letter == '[') ++depth_;
            if ((letter == '}' || letter == ']') && --depth_ <= 0) return true;
        }
        return false;
    }

private:
    bool ends_before(char letter) const {
        // An object where a key is due: the one before was cut off, and this is the next event.
        if (depth_ != 0) return letter == '{' && depth_ == 1 && is_object_ && previous_ != ':';
        return previous_ != 0 &&
               (is_json_space(letter) || std::string_view(",:]}{").find(letter) != std::string_view::npos);
    }

    // No string has a line break in it, so one that has lost its quote ends there.
    bool leave_string(std::string_view text, std::size_t& at) {
        while (at < text.size()) {
            const char letter = text[at++];
            if (std::exchange(is_escaped_, false)) continue;
            is_escaped_ = letter == '\\';
            if (letter == '"' || letter == '\n') {
                is_in_string_ = false;
                return true;
            }
        }
        return false;
    }

    std::ptrdiff_t depth_ = 0;
    char previous_ = 0;
    bool is_object_ = false;
    bool is_in_string_ = false;
    bool is_escaped_ = false;
};

}  // namespace

char JsonCutter::peek(std::string_view ignored) {
    for (; input_.extend_to(1); input_.skip(1)) {
        const char letter = input_.ahead().front();
        // A file whose writer died may end in zeros.
        if (letter != 0 && !is_json_space(letter) && ignored.find(letter) == std::string_view::npos) return letter;
    }
    return 0;
}

std::optional<std::string_view> JsonCutter::take_value() {
    ValueEnd end;
    std::size_t at = 0;
    bool is_too_long = false;
    while (!end.find(input_.ahead(), at)) {
        is_too_long = is_too_long || at > max_value_bytes;
        if (is_too_long) input_.skip(std::exchange(at, 0));
        if (!input_.extend()) {
            input_.skip(at);
            return std::nullopt;
        }
    }
    const std::string_view value = input_.ahead().substr(0, is_too_long ? 0 : at);
    input_.skip(at);
    return value;
}

}  // namespace visor
