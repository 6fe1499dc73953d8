// Programs that are written for Tracy, and what Visor records of them.
#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "tests/plugin/vulkan_layer/layer_run.hpp"
#include "tests/support/desktop/validation.hpp"
#include "tests/support/open_capture.hpp"
#include "worker/queries/frames.hpp"
#include "worker/queries/gaps.hpp"
#include "worker/queries/messages.hpp"
#include "worker/queries/records.hpp"
#include "worker/queries/zones.hpp"
#include "worker/stream/remote_game.hpp"

namespace visor {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::SizeIs;

constexpr TimeRange ever{0, max_time};
constexpr std::uint32_t given_color = 0x102030;

Words each_form_of(const std::string& macro) {
    return {macro, macro + "C", macro + "N", macro + "NC", macro + "S", macro + "CS", macro + "NS", macro + "NCS"};
}

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class TracyProgram : public testing::Test {
protected:
    Outcome record(const std::string& program, int status, const Words& arguments = {}) {
        Outcome outcome = run(Words{built("tests/bin/" + program)} + arguments,
                              lavapipe_variables() + Words{"VISOR_OUTPUT=" + output});
        EXPECT_EQ(outcome.status, status);
        EXPECT_EQ(outcome.err, "");
        capture = std::filesystem::exists(output) ? open_capture(output) : nullptr;
        return outcome;
    }

    std::vector<Zone> zones_on(const std::string& name) const {
        const auto track = std::ranges::find(capture->tracks, name, [](const auto& each) { return each.second.name; });
        return track != capture->tracks.end() ? zones_in(*capture, track->first, ever) : std::vector<Zone>();
    }

    // Each of these is named for its macro, and has a colour if that has a C.
    Words zone_macros() const {
        Words names;
        for (const Zone& zone : zones_on("game")) {
            const Site& site = capture->site(zone.site);
            const std::string& name =
                names.emplace_back(zone.annotation.name.empty() ? site.name : zone.annotation.name);
            EXPECT_EQ(site.color, name.ends_with("C") || name.ends_with("CS") ? given_color : 0) << name;
            EXPECT_THAT(site.file, testing::HasSubstr("macros"));
            EXPECT_EQ(site.name, zone.annotation.name.empty() ? name : "zones");
            EXPECT_EQ(zone.state, ZoneState::whole);
        }
        return names;
    }

    Words message_texts() const {
        Words texts;
        for (const Message& message : messages_in(*capture, ever)) {
            texts.push_back(message.text +
                            (message.severity != VISOR_SEVERITY_INFO ? " " + std::to_string(message.severity) : ""));
        }
        return texts;
    }

    Words lock_uses() const {
        Words uses;
        for (const LockUse& use : intervals_in<LockUse>(*capture, ever)) {
            uses.push_back(capture->site(use.site).name + (use.shared ? ", shared" : "") +
                           (use.state != ZoneState::whole ? ", open" : ""));
        }
        return uses;
    }

    // By pool: each allocation's size, and 0 for each free or discard.
    std::map<std::string, std::vector<std::uint64_t>> memory_events() const {
        std::map<std::string, std::vector<std::uint64_t>> pools;
        for (const SiteId pool : named_streams(*capture, BlockType::memory)) {
            for (const auto& event : records_in<MemoryEvent>(*capture, {BlockType::memory, raw(pool)}, ever)) {
                pools[capture->site(pool).name].push_back(
                    event.kind == MemoryEvent::Kind::allocated ? event.allocation.size : 0);
            }
        }
        return pools;
    }

    void expect_what_both_languages_record() const {
        const Zone annotated = zones_on("script").at(0);
        EXPECT_EQ(annotated.annotation, (Annotation{"number 7", "one\ntwo", 42, 0xABCDEF}));
        EXPECT_THAT(memory_events(), ElementsAre(FieldsAre("arena", ElementsAre(100, 0, 100, 0, 100, 0, 100, 0)),
                                                 FieldsAre("heap", ElementsAre(1, 0, 3, 0, 5, 0, 7, 0)),
                                                 FieldsAre("pool", ElementsAre(2, 0, 4, 0, 6, 0, 8, 0))));
        EXPECT_THAT(list_of<Tag>(*capture), Contains(FieldsAre("app info 1", "build 5")));
        EXPECT_THAT(main_frames_of(*capture), SizeIs(1));
        EXPECT_THAT(records_in<FrameImage>(*capture, ever), SizeIs(1));
        Words frame_sets;
        for (const SiteId set : named_streams(*capture, BlockType::frames)) {
            frame_sets.push_back(capture->site(set).name);
        }
        EXPECT_THAT(frame_sets, IsSupersetOf({"ticks", "audio"}));
        std::vector<std::tuple<std::string, Unit, double>> plots;
        for (const SiteId plot : named_streams(*capture, BlockType::plot)) {
            const Site& site = capture->site(plot);
            plots.emplace_back(site.name, site.unit,
                               records_in<PlotPoint>(*capture, {BlockType::plot, raw(plot)}, ever).at(0).value);
        }
        using Plot = std::tuple<std::string, Unit, double>;
        EXPECT_THAT(plots, IsSupersetOf({Plot("number", Unit::none, 1.5), Plot("share", Unit::percent, 2.5),
                                         Plot("bytes", Unit::bytes, 3)}));
    }

    const Words message_macros{"Message",  "MessageC",  "MessageL",  "MessageLC",
                               "MessageS", "MessageCS", "MessageLS", "MessageLCS"};
    ScratchFolder folder;
    const std::string output = folder / "run.visor";
    SnapshotPtr capture;
};

TEST_F(TracyProgram, EachCMacroRecordsItsEventAsCAndAsCpp) {
    for (const char* program : {"tracy_c_macros", "tracy_c_macros_as_cpp"}) {
        SCOPED_TRACE(program);
        record(program, 30);
        EXPECT_EQ(zone_macros(), each_form_of("TracyCZone"));
        EXPECT_EQ(message_texts(), message_macros);
        EXPECT_THAT(lock_uses(),
                    ElementsAre("plain", "renamed", "shared", "shared, shared", "shared too", "shared too, shared"));
        expect_what_both_languages_record();
    }
}

TEST_F(TracyProgram, EachCppMacroRecordsItsEventWithTheLibraryAndWithTracyClientCpp) {
    for (const char* program : {"tracy_cpp_macros", "tracy_in_one_file"}) {
        SCOPED_TRACE(program);
        record(program, 30);
        EXPECT_EQ(zone_macros(), each_form_of("ZoneScoped") + each_form_of("ZoneNamed") +
                                     (Words{"ZoneTransient", "ZoneTransientS", "ZoneTransientN", "ZoneTransientNS",
                                            "ZoneTransientNC", "first", "second"}));
        EXPECT_EQ(message_texts(), message_macros + (Words{"literal 4", "sized 3"}));
        EXPECT_THAT(lock_uses(), ElementsAre("plain", "renamed", "shared", "shared, shared", "shared too",
                                             "shared too, shared", "a name"));
        expect_what_both_languages_record();
        const Zone inner = zones_on("script").at(1);
        EXPECT_EQ(inner.annotation, (Annotation{"", "one\ntwo", 42, 0xABCDEF}));
        EXPECT_EQ(capture->site(inner.site).color, 0x1E90FFU);
        EXPECT_THAT(list_of<Tag>(*capture), Contains(FieldsAre("program", "arena")));
        const auto _ = testing::_;
        EXPECT_THAT(intervals_in<Section>(*capture, ever),
                    ElementsAre(FieldsAre(_, _, _, ZoneState::whole, "Levels", "cave 2"),
                                FieldsAre(_, _, _, ZoneState::whole, "Sections", "menu")));
        EXPECT_THAT(list_of<Parameter>(*capture), ElementsAre(FieldsAre("drones", Parameter::Kind::integer, 30, _, _),
                                                              FieldsAre("shadows", Parameter::Kind::boolean, 1, _, _),
                                                              FieldsAre("respawn", Parameter::Kind::trigger, 0, _, _)));
    }
}

TEST_F(TracyProgram, WithoutTracyEnableNeedsNoLibraryAndRecordsNothing) {
    for (const char* program : {"tracy_c_macros_off", "tracy_c_macros_as_cpp_off", "tracy_cpp_macros_off"}) {
        record(program, 0);
        EXPECT_EQ(capture, nullptr);
    }
    record("tracy_vulkan_off", 0, {"plain", "1"});
    EXPECT_EQ(capture, nullptr);
}

TEST_F(TracyProgram, IsCalledBackWhenAViewerChangesAParameter) {
    Process game({built("tests/bin/tracy_cpp_macros"), "wait"},
                 {"VISOR_LISTEN=0", "XDG_DATA_HOME=" + folder.path().string()});
    std::string printed;
    std::smatch address;
    ASSERT_TRUE(wait_until(
        [&] { return std::regex_search(printed = game.err(), address, std::regex("(127.0.0.1:[0-9]+)\n")); }));
    RemoteGame viewer(parse_address(address.str(1)).value_or(Address{}), {});
    ASSERT_TRUE(wait_until([&] {
        const SnapshotPtr seen = viewer.latest();
        return seen && list_of<Parameter>(*seen).size() == 3;
    }));
    viewer.set_parameter("drones", -7);
    viewer.set_parameter("respawn", 1);
    EXPECT_EQ(game.wait().out, "1=-7 3=0 ");
}

TEST_F(TracyProgram, IsCapturedThroughTracysPort) {
    Process game({built("tests/bin/tracy_cpp_macros"), "wait"}, {"TRACY_PORT=0"});
    std::string printed;
    std::smatch address;
    ASSERT_TRUE(wait_until([&] {
        return std::regex_search(printed = game.err(), address, std::regex("for Tracy on (127.0.0.1:[0-9]+)\n"));
    }));
    const std::string source = "tracy://" + address.str(1);
    const std::string file = folder / "served.visor";
    ASSERT_TRUE(wait_until([&] {
        const Outcome captured = run({built("bin/visor"), "capture", source, "-o", file, "--seconds", "0.3"});
        return captured.status == 0 && !frame_sets(*open_capture(file)).empty();
    }));
    EXPECT_FALSE(open_capture(file)->truncated);
    RemoteGame viewer(parse_game_address(source).value_or(Address{}), {});
    ASSERT_TRUE(wait_until([&] { return list_of<Parameter>(*viewer.latest()).size() == 3; }));
    viewer.set_parameter("drones", -7);
    viewer.set_parameter("respawn", 1);
    EXPECT_EQ(game.wait().out, "1=-7 3=0 ");
}

TEST_F(TracyProgram, ABindingLinksTheLibraryOfItsVersion) {
    for (const char* program : {"tracy_binding_13", "tracy_binding_14", "tracy_binding_on_demand"}) {
        SCOPED_TRACE(program);
        record(program, 0);
        EXPECT_EQ(zones_named(*capture, "static").at(0).annotation.text, "text");
        const std::vector<Zone> systems = zones_named(*capture, "system 2");
        ASSERT_THAT(systems, SizeIs(10'000));
        const Site& site = capture->site(systems[0].site);
        EXPECT_EQ(std::tie(site.function, site.file, site.line, site.color),
                  std::tuple("update", "game.rs", 7U, given_color));
        EXPECT_EQ(systems.back().site, systems[0].site);
        EXPECT_THAT(zones_named(*capture, "unnamed"), SizeIs(1));
        EXPECT_THAT(zones_named(*capture, "inactive"), IsEmpty());
        EXPECT_THAT(memory_events(), ElementsAre(FieldsAre("arena", ElementsAre(100, 0))));
        EXPECT_THAT(message_texts(), ElementsAre("hello"));

        const GpuContextInfo& info = capture->gpu_contexts.begin()->second.info;
        EXPECT_EQ(std::tie(info.name, info.api), std::tuple("Render queue", "Vulkan"));
        const GpuZone pass = gpu_zones_named(*capture, "pass").at(0);
        const GpuZone draw = gpu_zones_named(*capture, "draw").at(0);
        EXPECT_EQ(std::tuple(pass.end - pass.start, pass.self, draw.start - pass.start, draw.depth),
                  std::tuple(6 * millisecond, 4 * millisecond, 2 * millisecond, 1U));
        EXPECT_LT(pass.start, capture->range.end - 40 * millisecond) << "it ran long before it was marked";
        EXPECT_EQ(dropped_events(*capture), 1U) << "the zone whose queries were claimed again";
    }
}

TEST_F(TracyProgram, EachVulkanMacroRecordsItsZoneInEachKindOfContext) {
    constexpr std::size_t frames = 40;
    const Words macros{"Zone",       "ZoneC",      "ZoneS",       "ZoneCS",        "NamedZone",
                       "NamedZoneC", "NamedZoneS", "NamedZoneCS", "ZoneTransient", "ZoneTransientS"};
    for (const char* program : {"tracy_vulkan", "tracy_vulkan_by_table"}) {
        for (const char* kind : {"plain", "calibrated", "host"}) {
            SCOPED_TRACE(std::string(program) + " " + kind);
            EXPECT_LE(std::stoul(record(program, 0, {kind, std::to_string(frames)}).out), 5 * macros.size())
                << "queries are used again";
            const GpuContextInfo& info = capture->gpu_contexts.begin()->second.info;
            EXPECT_EQ(std::tie(info.name, info.calibration), std::tuple("Graphics", GpuCalibration::calibrated));
            const std::vector<Zone> on_cpu = zones_named(*capture, "frame");
            for (std::uint32_t depth = 0; depth < macros.size(); ++depth) {
                const std::vector<GpuZone> zones = gpu_zones_named(*capture, macros[depth]);
                ASSERT_THAT(zones, SizeIs(frames)) << macros[depth];
                EXPECT_EQ(capture->site(zones[0].site).color,
                          macros[depth].find('C') != std::string::npos ? given_color : 0);
                for (std::size_t frame = 0; frame < frames; ++frame) {
                    EXPECT_EQ(zones[frame].depth, depth);
                    EXPECT_GE(zones[frame].start, on_cpu[frame].start);
                    EXPECT_LE(zones[frame].end, on_cpu[frame].end + info.accuracy_ns + 5000);
                }
            }
            EXPECT_EQ(dropped_events(*capture), macros.size()) << "those of the buffer that was never submitted";
        }
    }
}

TEST(TracyHeaders, DefineNoMacroThatTheseProgramsLeaveOut) {
    const std::filesystem::path root = SOURCE_FOLDER;
    std::string programs = read_file(root / "tests/windows/programs/tracy_game.cpp");
    for (const char* name : {"c_macros.c", "cpp_macros.cpp", "vulkan_macros.cpp"}) {
        programs += read_file(root / "tests/engine_adapters/tracy" / name);
    }
    const auto all = [](const std::string& text, const std::string& pattern) {
        const std::regex expression(pattern);
        return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {});
    };
    const std::set<std::string> used = all(programs, R"((\w+))");
    for (const auto& header : std::filesystem::directory_iterator(root / "engine_adapters/tracy/public/tracy")) {
        const std::set<std::string> defined = all(read_file(header.path()), R"(#define ([A-Z][a-z]\w+))");
        // The interface for Lua is functions alone.
        EXPECT_TRUE(header.path().filename() == "TracyLua.hpp" ? defined.empty() : defined.size() > 10) << header;
        for (const std::string& macro : defined) {
            EXPECT_TRUE(used.contains(macro)) << macro;
        }
    }
}

}  // namespace
}  // namespace visor
