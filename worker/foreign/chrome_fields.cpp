#include "worker/foreign/chrome_fields.hpp"

#include <deque>

#include <simdjson.h>

#include "worker/foreign/trace_input.hpp"

namespace visor {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(TraceInput::padding >= simdjson::SIMDJSON_PADDING);

// The commonest first.
constexpr std::array<std::pair<std::string_view, std::string_view ChromeFields::*>, 14> plain_fields{{
    {"ph", &ChromeFields::ph},
    {"ts", &ChromeFields::ts},
    {"pid", &ChromeFields::pid},
    {"tid", &ChromeFields::tid},
    {"name", &ChromeFields::name},
    {"cat", &ChromeFields::cat},
    {"dur", &ChromeFields::dur},
    {"id", &ChromeFields::id},
    {"s", &ChromeFields::s},
    {"bp", &ChromeFields::bp},
    {"scope", &ChromeFields::scope},
    {"bind_id", &ChromeFields::bind_id},
    {"flow_in", &ChromeFields::flow_in},
    {"flow_out", &ChromeFields::flow_out},
}};

}  // namespace

// Without exceptions, since a file may have millions of broken events.
struct ChromeParser::State {
    ondemand::parser parser;
    std::deque<std::string> compounds;
    std::vector<TraceArgument> ids;

    bool read_text(ondemand::value& value, std::string_view& text) {
        ondemand::json_type type{};
        if (value.type().get(type) != simdjson::SUCCESS) {
            // NaN and Infinity are no JSON, but writers of counters produce them.
            type = ondemand::json_type::number;
        }
        if (type == ondemand::json_type::string) return value.get_string(true).get(text) == simdjson::SUCCESS;
        if (type != ondemand::json_type::object && type != ondemand::json_type::array) {
            text = value.raw_json_token();
            text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
            return true;
        }
        if (value.raw_json().get(text) != simdjson::SUCCESS) return false;
        std::string& compact = compounds.emplace_back(text.size() + simdjson::SIMDJSON_PADDING, ' ');
        std::size_t size = 0;
        if (simdjson::minify(text.data(), text.size(), compact.data(), size) != simdjson::SUCCESS) return false;
        text = {compact.data(), size};
        return true;
    }

    template <typename Read>
    bool read_object(ondemand::object object, const Read& read) {
        for (auto member : object) {
            ondemand::field field;
            std::string_view key;
            if (std::move(member).get(field) != simdjson::SUCCESS ||
                field.unescaped_key(true).get(key) != simdjson::SUCCESS || !read(key, field.value()))
                return false;
        }
        return true;
    }

    // Anything but an object has none.
    bool read_arguments(ondemand::value& value, std::vector<TraceArgument>& arguments) {
        ondemand::object object;
        if (value.get_object().get(object) != simdjson::SUCCESS) return true;
        return read_object(object, [&](std::string_view key, ondemand::value& each) {
            return read_text(each, arguments.emplace_back(TraceArgument{key}).value);
        });
    }

    bool read_field(std::string_view key, ondemand::value& value, ChromeFields& fields) {
        for (const auto& [name, member] : plain_fields) {
            if (key == name) return read_text(value, fields.*member);
        }
        if (key == "args") return read_arguments(value, fields.args);
        if (key == "visor") return read_arguments(value, fields.visor);
        if (key != "id2") return true;
        ids.clear();
        if (!read_arguments(value, ids)) return false;
        for (const TraceArgument& id : ids) {
            (id.name == "local" ? fields.local_id : fields.id) = id.value;
        }
        return true;
    }
};

ChromeParser::ChromeParser() : state_(std::make_unique<State>()) {}
ChromeParser::~ChromeParser() = default;

bool ChromeParser::parse(std::string_view text, ChromeFields& fields) {
    fields = {.args = std::move(fields.args), .visor = std::move(fields.visor)};
    fields.args.clear();
    fields.visor.clear();
    state_->compounds.clear();
    ondemand::document document;
    ondemand::object object;
    return state_->parser.iterate(text.data(), text.size(), text.size() + TraceInput::padding).get(document) ==
               simdjson::SUCCESS &&
           document.get_object().get(object) == simdjson::SUCCESS &&
           state_->read_object(object, [&](std::string_view key, ondemand::value& value) {
               return state_->read_field(key, value, fields);
           });
}

}  // namespace visor
