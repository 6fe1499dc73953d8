#include "client/stacks/frame_rules.hpp"

#include <cstring>
#include <string_view>

// The compiler's runtime searches the modules' tables, with no allocation.
struct dwarf_eh_bases {
    void* text;
    void* data;
    void* function;
};
extern "C" const std::uint8_t* _Unwind_Find_FDE(void* address, dwarf_eh_bases* bases);

namespace visor {
namespace {

constexpr std::uint64_t dwarf_fp = 6;
constexpr std::uint64_t dwarf_sp = 7;
constexpr std::uint64_t dwarf_return = 16;

struct Cursor {
    const std::uint8_t* at;

    template <typename Number>
    Number take() {
        Number number{};
        std::memcpy(&number, at, sizeof number);
        at += sizeof number;
        return number;
    }

    std::int64_t leb(bool is_signed = false) {
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t byte = *at++;
            number |= (byte & 0x7F) << shift % 64;
            if (byte >= 0x80) continue;
            if (is_signed && byte >= 0x40 && shift < 57) number |= ~std::uint64_t{0} << (shift + 7);
            return static_cast<std::int64_t>(number);
        }
    }

    void skip_pointer(std::uint8_t encoding) {
        constexpr std::array<std::uint8_t, 8> sizes{8, 0, 2, 4, 8};
        encoding % 8 == 1 ? static_cast<void>(leb()) : static_cast<void>(at += sizes[encoding % 8]);
    }
};

// Runs DWARF's call frame instructions (version 5, section 6.4.2), for the three registers that matter here.
class FrameProgram {
public:
    FrameProgram(std::int64_t code_factor, std::int64_t data_factor, std::int64_t target)
        : code_factor_(code_factor), data_factor_(data_factor), remaining_(target) {}

    void run(Cursor in, const std::uint8_t* end) {
        while (in.at < end && remaining_ >= 0) {
            step(in);
        }
    }

    FrameRule rule(std::uint64_t address) const {
        using Kind = FrameRule::Kind;
        const auto made = [](Kind kind, std::int64_t saved_fp, std::int64_t offset) {
            if (saved_fp < 0 || saved_fp >= 256 * 8 || offset < 0 || offset >= 8 << 21) return FrameRule{};
            return FrameRule{kind, static_cast<std::uint8_t>(saved_fp / 8),
                             static_cast<std::uint32_t>(offset / 8) & 0x1FFFFF};
        };
        if (row_.is_outermost) return {};
        // Compilers write two expressions: one for the linkage table, and one for a frame that aligns the stack.
        if (row_.is_expression && row_.base == dwarf_sp) return made(Kind::from_sp, 0, address % 16 >= 11 ? 16 : 8);
        if (row_.is_expression && row_.base == dwarf_fp) return made(Kind::realigned, 0, -row_.offset);
        if (row_.base == dwarf_sp) return made(Kind::from_sp, -row_.saved_fp, row_.offset);
        if (row_.base != dwarf_fp) return {};
        if (row_.offset == 16 && row_.saved_fp == -16) return frame_pointer_rule;
        return made(Kind::from_fp, -row_.saved_fp, row_.offset);
    }

private:
    struct Row {
        std::int64_t base = dwarf_sp;
        std::int64_t offset = 8;
        std::int64_t saved_fp = 0;
        bool is_expression = false;
        bool is_outermost = false;
    };

    void save(std::int64_t number, std::int64_t factored_offset) {
        if (number == dwarf_fp) row_.saved_fp = factored_offset * data_factor_;
    }

    void step(Cursor& in) {
        const std::uint8_t code = *in.at++;
        if (code >= 0xC0) return save(code & 0x3F, 0);
        if (code >= 0x80) return save(code & 0x3F, in.leb());
        if (code >= 0x40) return advance(code & 0x3F);
        // These begin with a register.
        const bool names_register =
            (code >= 5 && code <= 9) || code == 12 || code == 13 || (code >= 16 && code <= 22 && code != 19);
        const std::int64_t number = names_register ? in.leb() : 0;
        switch (code) {
            case 0:  // nop
                break;
            case 2:
                return advance(in.take<std::uint8_t>());
            case 3:
                return advance(in.take<std::uint16_t>());
            case 4:
                return advance(in.take<std::uint32_t>());
            case 5:   // offset_extended
            case 17:  // and signed
                return save(number, in.leb(code == 17));
            case 6:  // restore_extended
            case 8:  // same_value
                return save(number, 0);
            case 7:  // undefined
                row_.is_outermost = row_.is_outermost || number == dwarf_return;
                break;
            case 9:   // register
            case 20:  // val_offset
            case 21:  // and signed
            case 46:  // GNU_args_size
                in.leb();
                break;
            case 10:  // remember_state
                remembered_[depth_++ % remembered_.size()] = row_;
                break;
            case 11:  // restore_state
                row_ = remembered_[--depth_ % remembered_.size()];
                break;
            case 12:  // def_cfa
            case 18:  // and signed
                row_.offset = code == 12 ? in.leb() : in.leb(true) * data_factor_;
                [[fallthrough]];
            case 13:  // def_cfa_register
                row_.base = number;
                row_.is_expression = false;
                break;
            case 14:  // def_cfa_offset
            case 19:  // and signed
                row_.offset = code == 14 ? in.leb() : in.leb(true) * data_factor_;
                break;
            case 15:  // def_cfa_expression
            case 16:  // expression
            case 22:  // val_expression
                return take_expression(in, code == 15);
            default:
                row_.is_outermost = true;
                remaining_ = -1;
        }
    }

    void advance(std::int64_t factored) { remaining_ -= factored * code_factor_; }

    void take_expression(Cursor& in, bool is_for_top) {
        constexpr std::uint8_t first_based_register = 0x70;
        const std::int64_t size = in.leb();
        Cursor expression = in;
        in.at += size;
        if (!is_for_top) return;
        row_.base = expression.take<std::uint8_t>() - first_based_register;
        row_.offset = expression.leb(true);
        row_.is_expression = true;
    }

    const std::int64_t code_factor_;
    const std::int64_t data_factor_;
    std::int64_t remaining_;  // up to the address
    Row row_;
    std::array<Row, 4> remembered_;
    std::size_t depth_ = 0;
};

const std::uint8_t* end_of_entry(const std::uint8_t* entry) {
    return entry + 4 + Cursor{entry}.take<std::uint32_t>();
}

}  // namespace

FrameRule read_frame_rule(std::uint64_t address) {
    dwarf_eh_bases bases{};
    const std::uint8_t* const entry = _Unwind_Find_FDE(reinterpret_cast<void*>(address), &bases);
    // As in code that is made at run time, or built without the tables.
    if (entry == nullptr) return frame_pointer_rule;

    const std::uint8_t* const common = entry + 4 - Cursor{entry + 4}.take<std::int32_t>();
    const std::string_view features(reinterpret_cast<const char*>(common + 9));
    if (features.find('S') != std::string_view::npos) return FrameRule{FrameRule::Kind::signal, 0, 0};
    Cursor in{common + 9 + features.size() + 1};
    const std::int64_t code_factor = in.leb();
    const std::int64_t data_factor = in.leb(true);
    in.leb();  // the return address's register
    std::uint8_t encoding = 0;
    for (const char feature : features) {
        if (feature == 'z') in.leb();
        if (feature == 'L') in.take<std::uint8_t>();
        if (feature == 'P') in.skip_pointer(in.take<std::uint8_t>());
        if (feature == 'R') encoding = in.take<std::uint8_t>();
    }
    FrameProgram program(code_factor, data_factor,
                         static_cast<std::int64_t>(address - reinterpret_cast<std::uintptr_t>(bases.function)));
    program.run(in, end_of_entry(common));

    in = {entry + 8};
    in.skip_pointer(encoding);
    in.skip_pointer(encoding);
    if (features.starts_with('z')) {
        const std::int64_t size = in.leb();
        in.at += size;
    }
    program.run(in, end_of_entry(entry));
    return program.rule(address);
}

}  // namespace visor
