// One function's source and assembly side by side, with what each line and instruction costs.
#pragma once

#include "overlay/analysis/assembly_listing.hpp"
#include "overlay/analysis/patient_query.hpp"
#include "overlay/views/scope_line.hpp"
#include "worker/queries/source_file.hpp"

namespace visor {

class SymbolTab {
public:
    static constexpr std::string_view label = "Function";

    explicit SymbolTab(QueryThread& thread) : query_(thread, load), file_(thread, load_file, Overtaken::cancelled) {}

    // Brings the tab to the front. It does nothing for code that has no symbol.
    static void open(Inspection& inspection, CodeAddress symbol);

    // Fills the current ImGui window.
    void show(Inspection& inspection, ScopeLine& scope);
    void cancel() { query_.cancel(); }

private:
    struct Options {
        CodeAddress symbol{};
        Disassembler disassemble = nullptr;

        bool operator==(const Options&) const = default;
    };
    struct Answer {
        std::shared_ptr<const CodeIndex> code;
        SymbolCosts costs;
        Shares shares;
        AssemblyListing listing;
    };
    using FileQuestion = std::pair<std::string, std::vector<std::string>>;

    static Answer load(const Snapshot& snapshot, const Scope& scope, const Options& options,
                       const std::stop_token& stop);
    static SourceFile load_file(const FileQuestion& question, const QueryContext& context);

    void start_over(const Answer& answer);
    void show_source(Inspection& inspection, const Answer& answer);
    void show_assembly(Inspection& inspection, const Answer& answer);

    PatientQuery<Options, Answer> query_;
    Query<FileQuestion, SourceFile> file_;
    CodeAddress shown_{};
    std::string file_name_;  // one of those that the symbol has lines in
    std::uint32_t line_ = 0;
    bool scrolls_source_ = false;
    bool scrolls_assembly_ = false;
};

}  // namespace visor
