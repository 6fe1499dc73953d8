#include "worker/wording/function_names.hpp"

#include <algorithm>
#include <vector>

#include "worker/wording/format.hpp"

namespace visor {
namespace {

struct Folded {
    std::string text;
    std::vector<std::size_t> scopes{0};  // where each begins
};

// The signs of an operator's name are no brackets, and the space in "operator new" ends no return type.
std::size_t operator_length(std::string_view part) {
    constexpr std::string_view word = "operator";
    if (!part.starts_with(word)) return 0;
    const std::size_t end = std::min(part.size(), part.find_first_not_of("<=>-", word.size()));
    return part.substr(end).starts_with(' ') ? end + 1 : end;
}

Folded fold_templates(std::string_view name) {
    Folded folded;
    int angles = 0;
    int brackets = 0;
    for (std::size_t at = 0; at < name.size();) {
        const std::string_view rest = name.substr(at);
        const std::string_view token =
            rest.substr(0, rest.starts_with("::") ? 2 : std::max<std::size_t>(1, operator_length(rest)));
        at += token.size();
        angles += int{token == "<"} - int{token == ">"};
        if (token == "<" && angles == 1) folded.text += "<…";
        if (angles > 0) continue;
        brackets +=
            int{token == "(" || token == "[" || token == "{"} - int{token == ")" || token == "]" || token == "}"};
        folded.text += token;
        if (brackets > 0) continue;
        if (token == "::") folded.scopes.push_back(folded.text.size());
        // Only a template has its return type in its name.
        if (token == " " && name.ends_with('>') && !rest.starts_with(" const")) folded = {};
    }
    return angles == 0 && brackets == 0 ? folded : Folded{std::string(name)};
}

}  // namespace

std::string abbreviated_function(std::string_view name, std::size_t limit) {
    if (name.size() <= limit) return std::string(name);
    const Folded folded = fold_templates(name);
    const auto fits = [&](std::size_t start) { return folded.text.size() - start <= limit; };
    return folded.text.substr(*std::find_if(folded.scopes.begin(), folded.scopes.end() - 1, fits));
}

std::string shown_function(std::string_view name, std::size_t limit) {
    return shown(abbreviated_function(name, limit), limit);
}

}  // namespace visor
