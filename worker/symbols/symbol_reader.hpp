// The symbols of one module, from its files. Offsets are addresses as the file has them. For one thread.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "worker/model/code.hpp"

namespace visor {

// A file of the module's name was found, but it is of another build.
struct MismatchedBinary : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The library that reads symbols cannot be loaded.
struct NoSymbolLibrary : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class SymbolReader {
public:
    struct Symbol {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
        std::string name;
    };

    // It looks among the `candidates` first, whatever their names, and then where the system keeps the module and
    // its debug file. Null if there is no file. Never uses the network.
    static std::unique_ptr<SymbolReader> open(const Module& module, std::span<const std::filesystem::path> candidates);
    virtual ~SymbolReader() = default;

    virtual std::optional<Symbol> symbol_at(std::uint64_t offset) = 0;
    // As in CodeLocation.
    virtual std::vector<SourceFrame> frames_at(std::uint64_t offset, const Symbol& symbol) = 0;
    // Empty if it cannot be read.
    virtual std::string code_of(const Symbol& symbol) = 0;

    // An estimate, without what is only mapped.
    virtual std::size_t memory_bytes() const = 0;
    // False once a file has been written over, as for a hot reload.
    virtual bool is_current() const { return true; }
};

// As in the source, without its parameters.
std::string function_name(const char* linker_name);
// The same for a name that has been demangled.
std::string without_parameters(std::string name);

}  // namespace visor
