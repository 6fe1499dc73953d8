// The source file of the selected zone, or of the highlighted site.
#pragma once

#include <array>

#include "overlay/views/canvas.hpp"
#include "overlay/views/zone_details.hpp"
#include "worker/queries/source_file.hpp"

namespace visor {

constexpr std::string_view source_tab = "Source";

// Returns where it ends, which may be beyond `rect`.
float draw_code(const Canvas& canvas, Rect rect, const std::vector<SourceText::Run>& runs);

class SourceView {
public:
    explicit SourceView(QueryThread& thread);

    // Call in each frame, open or not; it reads nothing. `selected` is the zone that `inspection` selects, if known.
    void follow(Inspection& inspection, const ZoneDetails* selected);
    // Fills the current ImGui window.
    void show(Inspection& inspection);

private:
    using Lines = std::map<std::uint32_t, SourceLine>;
    struct FileQuestion {
        std::string recorded;
        std::vector<std::string> folders;
        std::uint64_t opening = 0;  // the file is read anew each time that the view is opened

        bool operator==(const FileQuestion&) const = default;
    };
    struct LinesQuestion {
        SnapshotPtr snapshot;
        std::string recorded;
        Scope scope;

        bool operator==(const LinesQuestion&) const = default;
    };
    struct LinesAnswer {
        std::string recorded;
        Scope scope;
        Lines lines;
    };

    using SymbolQuestion = std::pair<SnapshotPtr, SiteId>;

    static CodeAddress load_symbol(const SymbolQuestion& question, const QueryContext& context);
    static SourceFile load_file(const FileQuestion& question, const QueryContext& context);
    static LinesAnswer load_lines(const LinesQuestion& question, const QueryContext& context);

    void show_folders(Layout& layout);
    void show_symbol_button(Inspection& inspection);
    void show_heading(const SourceFile& file, Inspection& inspection);
    void show_text(const SourceText& text, Inspection& inspection);

    Query<FileQuestion, SourceFile> file_;
    Query<LinesQuestion, LinesAnswer> lines_;
    Query<SymbolQuestion, CodeAddress> symbol_;
    SiteId site_ = SiteId::none;
    std::optional<ZonePlace> last_zone_;
    SiteId last_highlighted_ = SiteId::none;
    bool scrolls_to_site_ = false;
    float widest_line_ = 1;    // of those drawn since it went to the site, in pixels
    int shown_in_frame_ = -2;  // by ImGui's count
    std::uint64_t openings_ = 0;
    std::array<char, 1024> folder_{};
};

}  // namespace visor
