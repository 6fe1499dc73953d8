// The module visor._reading: where snapshots come from, and the reports and exports that are made of them.

#include <nanobind/stl/filesystem.h>

#include "python/bindings/queries.hpp"
#include "worker/foreign/export.hpp"
#include "worker/foreign/import.hpp"
#include "worker/host/data_folder.hpp"
#include "worker/host/machine.hpp"
#include "worker/parallel.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/reports/gate.hpp"
#include "worker/reports/hitches.hpp"
#include "worker/reports/stats.hpp"
#include "worker/stream/discovery.hpp"
#include "worker/stream/remote_game.hpp"
#include "worker/wording/format.hpp"

namespace visor::python {
namespace {

namespace nb = nanobind;

HeldSnapshot snapshot_of_file(CaptureFile& file) {
    file.check_unchanged();
    return {file.latest()};
}

void join(RemoteGame* place, const Text& address_text, const Text& token, std::size_t history_mb) {
    const std::optional<Address> address = parse_game_address(address_text.bytes);
    if (!address)
        throw std::invalid_argument("expected HOST:PORT, PORT or tracy://HOST:PORT, not \"" +
                                    shown(address_text.bytes) + '"');
    new (place) RemoteGame(*address, {token.bytes, history_mb << 20});
}

std::pair<int, Text> status_of(const RemoteGame& game) {
    const RemoteStatus status = game.status();
    return {raw(status.phase), status.problem};
}

auto games_here() {
    std::vector<std::tuple<Text, std::uint64_t, Text, bool>> rows;
    for (const ListeningGame& game : listening_games()) {
        rows.emplace_back(game.program, game.process_id, game.address, game.needs_token);
    }
    return rows;
}

auto facts_of(const HeldSnapshot& snapshot) {
    return std::tuple(Text(snapshot->info.program), snapshot->range.start, snapshot->range.end, snapshot->truncated,
                      dropped_events(*snapshot));
}

std::optional<SectionName> section_named(const std::optional<Text>& label) {
    return label ? std::optional(SectionName{label->bytes}) : std::nullopt;
}

Text report_of(const HeldSnapshot& snapshot, const std::optional<Text>& section) {
    return to_json(make_stats(*snapshot, section_named(section)));
}

using Side = std::vector<std::pair<Text, HeldSnapshot>>;

Text compare_sides(const Side& a, const Side& b, const std::vector<Text>& zones, const std::vector<Text>& gpu_zones,
                   double percentile, double threshold_percent, Time min_change, Time warmup,
                   const std::optional<Text>& section) {
    using Kind = compare::Subject::Kind;
    GateRequest request{.options = {.percentile = percentile, .thresholds = {threshold_percent, min_change}},
                        .warmup = warmup,
                        .section = section_named(section)};
    std::vector<SnapshotPtr> snapshots;
    for (const Side* side : {&a, &b}) {
        for (const auto& [name, snapshot] : *side) {
            (side == &a ? request.a : request.b).push_back(name.bytes);
            snapshots.push_back(snapshot.pointer);
        }
    }
    std::vector<compare::Subject>& subjects = request.options.subjects;
    for (const std::vector<Text>* names : {&zones, &gpu_zones}) {
        for (const Text& name : *names) {
            subjects.push_back({names == &zones ? Kind::zone : Kind::gpu_zone, name.bytes});
        }
    }
    if (subjects.empty()) subjects.push_back({Kind::frames});
    auto next = snapshots.begin();
    return to_json(run_gate(std::move(request), [&](const std::string& /*name*/) { return *next++; }));
}

void export_text(const HeldSnapshot& snapshot, const std::filesystem::path& path, Time start, Time end) {
    const Exporter exporter = exporter_for(path);
    if (exporter == nullptr) throw std::invalid_argument("the file's name must end in .json, .csv or .parquet");
    Progress unwatched;
    export_events(*snapshot, snapshot->range.within({start, end}), exporter, path, unwatched);
}

// Rows for Parquet. A text is its place in `texts`, and what a row lacks is the least integer.
class EventBatch {
public:
    void add(const Snapshot& snapshot, const EventRow& row) {
        constexpr std::int64_t none = INT64_MIN;
        const std::pair stream(row.kind == EventRow::Kind::gpu_zone, row.stream);
        const auto [place, is_new] = places_.try_emplace(stream);
        if (is_new) place->second = text_place(place_of(snapshot, row));
        const Site& site = snapshot.site(row.site.value_or(SiteId::none));
        integers_.add(text_place(event_kind_names.at(raw(row.kind))), place->second, text_place(name_of(snapshot, row)),
                      text_place(site.file), row.site ? site.line : none, row.start, row.end - row.start,
                      row.self.value_or(none), row.depth ? *row.depth : none,
                      text_place(state_names.at(raw(row.state))), row.number.value_or(none), row.value ? 0 : none,
                      text_place(row.text));
        values_.push_back(row.value.value_or(0));
    }

    bool is_full() const { return values_.size() == std::size_t{1} << 18 || text_bytes_ > std::size_t{32} << 20; }

    void hand_to(const nb::callable& take) {
        const nb::gil_scoped_acquire lock;
        if (!values_.empty()) take(std::move(integers_), std::move(values_), std::move(texts_));
        *this = {};
    }

private:
    std::size_t text_place(std::string_view text) {
        if (const auto known = text_places_.find(text); known != text_places_.end()) return known->second;
        text_bytes_ += text.size();
        texts_.emplace_back(text);
        return text_places_.emplace(text, texts_.size() - 1).first->second;
    }

    Integers integers_;
    Column<double> values_;
    std::vector<Text> texts_;
    std::size_t text_bytes_ = 0;
    std::map<std::string, std::size_t, std::less<>> text_places_;
    std::map<std::pair<bool, std::uint32_t>, std::size_t> places_;
};

void visit_batches(const HeldSnapshot& snapshot, Time start, Time end, const nb::callable& take) {
    const nb::gil_scoped_release unlocked;
    EventBatch batch;
    visit_events(*snapshot, snapshot->range.within({start, end}), [&](const EventRow& row) {
        batch.add(*snapshot, row);
        if (batch.is_full()) batch.hand_to(take);
    });
    batch.hand_to(take);
}

void raise_in_python(const std::exception_ptr& thrown, void* capture_error) {
    try {
        std::rethrow_exception(thrown);
    } catch (const std::system_error& error) {
        PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), Text(std::string(error.what()))).ptr());
    } catch (const std::runtime_error& error) {
        PyErr_SetObject(static_cast<PyObject*>(capture_error), nb::cast(Text(std::string(error.what()))).ptr());
    }
}

}  // namespace

NB_MODULE(_reading, module) {
    use_cores(core_count());
    PyObject* const capture_error = PyErr_NewExceptionWithDoc(
        "visor.CaptureError", "A capture, a trace or a game cannot be read.", PyExc_RuntimeError, nullptr);
    module.attr("CaptureError") = nb::handle(capture_error);
    nb::register_exception_translator(raise_in_python, capture_error);
    // A script may well end with captures open.
    nb::set_leak_warnings(false);

    nb::class_<HeldSnapshot> snapshot(module, "Snapshot");
    add_zone_queries(snapshot);
    add_record_queries(snapshot);
    snapshot.def("facts", facts_of, Unlocked())
        .def("report", report_of, nb::arg().none(), Unlocked())
        .def(
            "hitches", [](const HeldSnapshot& held) { return Text(to_json(make_hitch_report(*held))); }, Unlocked())
        .def("export", export_text, Unlocked())
        .def("visit_batches", visit_batches);

    nb::class_<CaptureFile>(module, "File")
        .def(
            "__init__",
            [](CaptureFile* place, const std::filesystem::path& path) {
                new (place) CaptureFile(path, nullptr, import_trace);
            },
            Unlocked())
        .def("snapshot", snapshot_of_file)
        .def("remarks", [](const CaptureFile& file) {
            return std::vector<Text>(file.import_remarks().begin(), file.import_remarks().end());
        });
    nb::class_<RemoteGame>(module, "Game")
        .def("__init__", join, Unlocked())
        .def("snapshot", [](RemoteGame& game) { return HeldSnapshot{game.latest()}; })
        .def("status", status_of);
    module.def("usual_capture_folder", usual_capture_folder);
    module.def("listening_games", games_here, Unlocked());
    module.def("compare", compare_sides, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg(), nb::arg().none(), Unlocked());
}

}  // namespace visor::python
