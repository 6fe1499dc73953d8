// Reads the Fuchsia trace format, FXT: records of 64-bit words, each of which gives its own size.

#include <cstring>

#include <fmt/format.h>

#include "worker/foreign/trace_readers.hpp"

namespace visor {
namespace {

constexpr std::size_t word_bytes = 8;
constexpr std::string_view fuchsia_magic("\x10\x00\x04\x46\x78\x54\x16\x00", word_bytes);

enum class FxtRecord : std::uint8_t {
    metadata,
    initialization,
    string,
    thread,
    event,
    kernel_object = 7,
    log = 9,
    large = 15
};
enum class FxtArgument : std::uint8_t { null, int32, uint32, int64, uint64, real, string, pointer, koid, boolean };

constexpr std::uint64_t bits(std::uint64_t word, int first, int last) {
    return word >> first & ((std::uint64_t{2} << (last - first)) - 1);
}

// Past its end it gives zeros, and is broken.
class FxtWords {
public:
    explicit FxtWords(std::string_view bytes) : rest_(bytes) {}

    std::string_view stream(std::size_t size) {
        const std::size_t padded = (size + word_bytes - 1) / word_bytes * word_bytes;
        is_broken = is_broken || padded > rest_.size();
        const std::string_view bytes = rest_.substr(0, size);
        rest_.remove_prefix(std::min(padded, rest_.size()));
        return bytes;
    }
    std::uint64_t word() {
        std::uint64_t value = 0;
        const std::string_view bytes = stream(word_bytes);
        if (bytes.size() == word_bytes) std::memcpy(&value, bytes.data(), word_bytes);
        return value;
    }

    bool is_broken = false;

private:
    std::string_view rest_;
};

class FuchsiaReader {
public:
    explicit FuchsiaReader(ImportedTrace& trace) : trace_(trace) {}

    bool read(TraceInput& input) {
        while (input.extend_to(word_bytes)) {
            const std::uint64_t header = FxtWords(input.ahead()).word();
            const auto type = static_cast<FxtRecord>(bits(header, 0, 3));
            std::uint64_t size = bits(header, 4, type == FxtRecord::large ? 35 : 15) * word_bytes;
            if (size == 0 && header != 0) return false;
            if (size == 0) {
                // Room that a writer reserved and did not use.
                input.skip(word_bytes);
                continue;
            }
            // A large one is a blob, which is passed over a stretch at a time.
            while (type == FxtRecord::large && size > input.ahead().size()) {
                size -= input.ahead().size();
                input.skip(input.ahead().size());
                if (!input.extend()) return false;
            }
            if (!input.extend_to(size)) return false;
            FxtWords words(input.ahead().substr(0, size));
            words.word();
            read_record(type, header, words);
            input.skip(size);
        }
        return input.ahead().empty();
    }

private:
    struct Thread {
        std::string process;
        std::string id;
    };
    // Each writer of records has tables and a clock of its own.
    struct Provider {
        std::uint64_t ticks_per_second = one_second;
        std::unordered_map<std::uint64_t, std::string> strings;
        std::unordered_map<std::uint64_t, Thread> threads;
    };

    std::string_view string_at(std::uint64_t reference, FxtWords& words) const {
        if (reference == 0 || bits(reference, 15, 15) != 0) return words.stream(bits(reference, 0, 14));
        const auto found = provider_->strings.find(reference);
        return found != provider_->strings.end() ? std::string_view(found->second) : "(unknown string)";
    }

    static Thread inline_thread(FxtWords& words) {
        const std::uint64_t process = words.word();
        return {std::to_string(process), std::to_string(words.word())};
    }

    Thread thread_at(std::uint64_t reference, FxtWords& words) const {
        if (reference == 0) return inline_thread(words);
        const auto found = provider_->threads.find(reference);
        words.is_broken = words.is_broken || found == provider_->threads.end();
        return words.is_broken ? Thread() : found->second;
    }

    Time time_of(std::uint64_t ticks, FxtWords& words) const {
        const std::uint64_t rate = provider_->ticks_per_second;
        words.is_broken = words.is_broken || ticks / rate >= max_trace_time / one_second - 1;
        if (words.is_broken) return 0;
        return static_cast<Time>(ticks / rate) * one_second +
               std::llround(static_cast<double>(ticks % rate) * 1e9 / static_cast<double>(rate));
    }

    std::string value_of(std::uint64_t header, FxtWords& words) const {
        switch (static_cast<FxtArgument>(bits(header, 0, 3))) {
            case FxtArgument::null:
                return "null";
            case FxtArgument::int32:
                return std::to_string(static_cast<std::int32_t>(bits(header, 32, 63)));
            case FxtArgument::uint32:
                return std::to_string(bits(header, 32, 63));
            case FxtArgument::int64:
                return std::to_string(static_cast<std::int64_t>(words.word()));
            case FxtArgument::uint64:
            case FxtArgument::koid:
                return std::to_string(words.word());
            case FxtArgument::real:
                return fmt::to_string(std::bit_cast<double>(words.word()));
            case FxtArgument::string:
                return std::string(string_at(bits(header, 32, 47), words));
            case FxtArgument::pointer:
                return fmt::format("{:#x}", words.word());
            case FxtArgument::boolean:
                return bits(header, 32, 32) != 0 ? "true" : "false";
        }
        return "(binary)";
    }

    void read_arguments(std::uint64_t count, FxtWords& words, TraceEvent& event) {
        for (std::size_t index = 0; index < count && !words.is_broken; ++index) {
            const std::uint64_t header = words.word();
            const std::uint64_t size = bits(header, 4, 15);
            FxtWords argument(words.stream((std::max<std::uint64_t>(size, 1) - 1) * word_bytes));
            const std::string_view name = string_at(bits(header, 16, 31), argument);
            values_.at(index) = value_of(header, argument);
            event.arguments.push_back({name, values_.at(index)});
            words.is_broken = words.is_broken || argument.is_broken || size == 0;
        }
    }

    void read_event(std::uint64_t header, FxtWords& words) {
        using Kind = TraceEvent::Kind;
        constexpr std::array kinds{Kind::instant,    Kind::counter,     Kind::begin,   Kind::end,
                                   Kind::complete,   Kind::async_begin, Kind::instant, Kind::async_end,
                                   Kind::flow_begin, Kind::flow_step,   Kind::flow_end};
        const std::uint64_t type = bits(header, 16, 19);
        if (type >= kinds.size()) return trace_.complaints.leave_out("a type that Visor does not read");
        TraceEvent event{kinds.at(type), time_of(words.word(), words)};
        const Thread thread = thread_at(bits(header, 24, 31), words);
        event.process = thread.process;
        event.thread = thread.id;
        event.category = string_at(bits(header, 32, 47), words);
        event.name = string_at(bits(header, 48, 63), words);
        read_arguments(bits(header, 20, 23), words, event);
        std::string id;
        if (event.kind == Kind::complete) {
            event.length = time_of(words.word(), words) - event.time;
        } else if (event.kind >= Kind::counter) {
            const std::uint64_t number = words.word();
            if (number != 0 || event.kind != Kind::counter) event.id = id = std::to_string(number);
        }
        if (!words.is_broken) trace_.add(event);
    }

    void read_kernel_object(std::uint64_t header, FxtWords& words) {
        constexpr std::uint64_t process = 1;
        constexpr std::uint64_t thread = 2;
        const std::string id = std::to_string(words.word());
        TraceEvent object{.name = string_at(bits(header, 24, 39), words)};
        read_arguments(bits(header, 40, 43), words, object);
        if (words.is_broken) return;
        if (bits(header, 16, 23) == process) trace_.name_process(id, object.name);
        if (bits(header, 16, 23) == thread)
            trace_.name_thread(object.argument("process").value_or(""), id, object.name);
    }

    void read_log(std::uint64_t header, FxtWords& words) {
        const Time time = time_of(words.word(), words);
        const Thread thread = thread_at(bits(header, 32, 39), words);
        const std::string_view text = words.stream(bits(header, 16, 30));
        if (words.is_broken) return;
        trace_.add({.kind = TraceEvent::Kind::instant,
                    .time = time,
                    .process = thread.process,
                    .thread = thread.id,
                    .name = text});
    }

    void read_metadata(std::uint64_t header) {
        constexpr std::uint64_t provider_info = 1;
        constexpr std::uint64_t provider_section = 2;
        constexpr std::uint64_t provider_event = 3;
        const std::uint64_t type = bits(header, 16, 19);
        if (type == provider_info || type == provider_section) {
            // Writers that give the clock's rate once, before any provider, mean it for all.
            provider_ =
                &providers_.try_emplace(bits(header, 20, 51), Provider{unnamed_.ticks_per_second}).first->second;
        }
        if (type == provider_event && bits(header, 52, 55) == 0) {
            trace_.complaints.count("buffer", "of the trace's writer filled up, so it has probably lost events");
        }
    }

    void read_record(FxtRecord type, std::uint64_t header, FxtWords& words) {
        switch (type) {
            case FxtRecord::metadata:
                read_metadata(header);
                break;
            case FxtRecord::initialization:
                if (const std::uint64_t rate = words.word(); rate != 0) provider_->ticks_per_second = rate;
                break;
            case FxtRecord::string:
                provider_->strings[bits(header, 16, 30)] = words.stream(bits(header, 32, 46));
                break;
            case FxtRecord::thread:
                provider_->threads[bits(header, 16, 23)] = inline_thread(words);
                break;
            case FxtRecord::event:
                read_event(header, words);
                break;
            case FxtRecord::kernel_object:
                read_kernel_object(header, words);
                break;
            case FxtRecord::log:
                read_log(header, words);
                break;
            default:
                return trace_.complaints.count("record", "left out: blobs, objects and scheduling are not read");
        }
        if (words.is_broken)
            trace_.complaints.count("record", "left out: too short, of an unknown thread or out of range");
    }

    ImportedTrace& trace_;
    Provider unnamed_;
    std::map<std::uint64_t, Provider> providers_;
    Provider* provider_ = &unnamed_;
    std::array<std::string, 15> values_;  // of a record's arguments
};

}  // namespace

bool is_fuchsia_trace(std::string_view start) {
    return start.starts_with(fuchsia_magic);
}

bool read_fuchsia_trace(TraceInput& input, ImportedTrace& trace) {
    return FuchsiaReader(trace).read(input);
}

}  // namespace visor
