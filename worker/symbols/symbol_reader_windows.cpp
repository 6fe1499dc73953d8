// Through DbgHelp, which checks a PDB against the GUID and the age in its executable.
#include "worker/symbols/symbol_reader.hpp"

#include <array>
#include <atomic>
#include <cwchar>

#include "client/path.hpp"
#include "worker/symbols/portable_executable.hpp"

#include <dbghelp.h>

namespace visor {
namespace {

// It is loaded at first use, so that a game's own copy comes first.
template <typename Pointer>
Pointer dbghelp(const char* name) {
    static const HMODULE library = LoadLibraryW(L"dbghelp.dll");
    if (library == nullptr) throw NoSymbolLibrary("dbghelp.dll cannot be loaded");
    return function_in<Pointer>(library, name);
}

#define VISOR_DBGHELP(name) dbghelp<decltype(&name)>(#name)  // NOLINT(bugprone-macro-parentheses)

struct FreeImage {
    void operator()(HMODULE image) const { FreeLibrary(image); }
};
using ImageFile = std::unique_ptr<std::remove_pointer_t<HMODULE>, FreeImage>;

// The handle of a file that is mapped only to be read has flags in its low bits.
MappedImage contents_of(const ImageFile& file) {
    return MappedImage(
        reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(file.get()) & ~std::uintptr_t{3}));
}

class PdbSymbols final : public SymbolReader {
public:
    PdbSymbols(ImageFile file, const std::filesystem::path& path, const std::wstring& folders)
        : file_(std::move(file)) {
        VISOR_DBGHELP(SymSetOptions)(VISOR_DBGHELP(SymGetOptions)() | SYMOPT_LOAD_LINES | SYMOPT_FAIL_CRITICAL_ERRORS);
        // A search path of our own keeps symbol servers out.
        VISOR_DBGHELP(SymInitializeW)(session_, folders.c_str(), FALSE);
        VISOR_DBGHELP(SymLoadModuleExW)
        (session_, nullptr, path.c_str(), nullptr, base, contents_of(file_).size(), nullptr, 0);
    }
    ~PdbSymbols() override {
        // Wine 8 can free an uninitialised pointer when it lets go of a module that names a PDB.
        if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") == nullptr) cleanup_(session_);
    }

    std::optional<Symbol> symbol_at(std::uint64_t offset) override {
        Found found;
        DWORD64 within = 0;
        if (!VISOR_DBGHELP(SymFromAddrW)(session_, base + offset, &within, &found.info)) return std::nullopt;
        // With only its exports, the nearest may be far from it.
        const bool is_guess = (found.info.Flags & SYMFLAG_EXPORT) != 0 || found.info.Size == 0;
        const RUNTIME_FUNCTION* const function = is_guess ? unwind_entry(offset) : nullptr;
        const std::uint64_t size = function != nullptr ? function->EndAddress - function->BeginAddress
                                   : is_guess          ? 32
                                                       : found.info.Size;
        if (within >= size) return std::nullopt;
        return Symbol{found.info.Address - base, size, found.name()};
    }

    std::vector<SourceFrame> frames_at(std::uint64_t offset, const Symbol& symbol) override {
        std::vector<SourceFrame> frames;
        const DWORD64 address = base + offset;
        IMAGEHLP_LINEW64 line{sizeof line};
        DWORD within = 0;
        const auto add = [&](std::string name, BOOL has_line) {
            frames.push_back({std::move(name), has_line ? narrow_of(line.FileName) : "",
                              has_line ? static_cast<std::uint32_t>(line.LineNumber) : 0});
        };
        const auto count_inlined = dbghelp<DWORD(WINAPI*)(HANDLE, DWORD64)>("SymAddrIncludeInlineTrace");
        const auto first_context =
            dbghelp<BOOL(WINAPI*)(HANDLE, DWORD64, DWORD, DWORD64, DWORD64, DWORD*, DWORD*)>("SymQueryInlineTrace");
        const auto symbol_in =
            dbghelp<BOOL(WINAPI*)(HANDLE, DWORD64, ULONG, DWORD64*, SYMBOL_INFOW*)>("SymFromInlineContextW");
        const auto line_in = dbghelp<BOOL(WINAPI*)(HANDLE, DWORD64, ULONG, DWORD64, DWORD*, IMAGEHLP_LINEW64*)>(
            "SymGetLineFromInlineContextW");
        DWORD context = 0;
        DWORD index = 0;
        DWORD count = count_inlined && first_context && symbol_in && line_in ? count_inlined(session_, address) : 0;
        if (count > 0 && !first_context(session_, address, 0, address, address, &context, &index)) count = 0;
        for (; count > 0 && frames.size() + 1 < CodeLocation::max_frames; --count, ++context) {
            Found found;
            DWORD64 displacement = 0;
            if (symbol_in(session_, address, context, &displacement, &found.info))
                add(found.name(), line_in(session_, address, context, 0, &within, &line));
        }
        add(symbol.name, VISOR_DBGHELP(SymGetLineFromAddrW64)(session_, address, &within, &line));
        return frames;
    }

    std::string code_of(const Symbol& symbol) override { return contents_of(file_).bytes(symbol.start, symbol.size); }
    // DbgHelp does not say.
    std::size_t memory_bytes() const override { return std::size_t{256} << 10; }

private:
    struct Found {
        SYMBOL_INFOW info{.SizeOfStruct = sizeof(SYMBOL_INFOW), .MaxNameLen = CodeLocation::max_text_bytes};
        std::array<wchar_t, CodeLocation::max_text_bytes> rest{};

        std::string name() const {
            const std::string text = narrow_of(info.Name);
            // MinGW's names lose their first underscore on the way.
            return text.starts_with("_Z")   ? function_name(text.c_str())
                   : text.starts_with("ZN") ? function_name(("_" + text).c_str())
                                            : text;
        }
    };

    static constexpr DWORD64 base = 0x1'0000'0000;

    const RUNTIME_FUNCTION* unwind_entry(std::uint64_t offset) {
        return static_cast<const RUNTIME_FUNCTION*>(VISOR_DBGHELP(SymFunctionTableAccess64)(session_, base + offset));
    }

    // DbgHelp takes any value that is no process's handle and no other session's.
    static inline std::atomic<std::uintptr_t> next_session_{0x7000'0000};
    HANDLE session_ = reinterpret_cast<HANDLE>(next_session_ += 4);
    const decltype(&SymCleanup) cleanup_ = VISOR_DBGHELP(SymCleanup);
    ImageFile file_;
};

}  // namespace

std::unique_ptr<SymbolReader> SymbolReader::open(const Module& module,
                                                 std::span<const std::filesystem::path> candidates) {
    const std::filesystem::path own = path_from(module.path);
    const auto is_named = [](const std::filesystem::path& path, const std::filesystem::path& like) {
        return _wcsicmp(path.filename().c_str(), like.filename().c_str()) == 0;
    };
    std::vector<std::filesystem::path> images;
    std::wstring folders = own.parent_path();
    for (const std::filesystem::path& path : candidates) {
        if (is_named(path, own)) images.push_back(path);
        if (is_named(path, path_from(module.debug_file))) folders += L";" + path.parent_path().wstring();
    }
    std::string mismatch;
    for (const std::filesystem::path& path : images.empty() ? std::vector{own} : images) {
        ImageFile file(
            LoadLibraryExW(std::filesystem::absolute(path).c_str(), nullptr, LOAD_LIBRARY_AS_IMAGE_RESOURCE));
        if (!file) continue;
        Module found;
        contents_of(file).identify(found);
        if (found.build_id == module.build_id) return std::make_unique<PdbSymbols>(std::move(file), path, folders);
        mismatch = fmt::format("{} has the build id {}, and the capture's has {}", utf8_of(path), found.build_id,
                               module.build_id);
    }
    if (!images.empty() && !mismatch.empty()) throw MismatchedBinary(mismatch);
    return nullptr;
}

}  // namespace visor
