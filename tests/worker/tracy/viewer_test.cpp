// What a client of Tracy's may do that the recordings lack.

#include "tests/worker/tracy/viewing.hpp"
#include "worker/blocks/image_codec.hpp"
#include "worker/queries/locks.hpp"
#include "worker/queries/zones.hpp"
#include "worker/tracy/event_reader.hpp"
#include "worker/tracy/images.hpp"

namespace visor::tracy_wire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class TracyClient : public testing::Test {
protected:
    TracyClient() { out.select(7); }

    std::string greeting() const {
        const bool is_on_demand = (welcome.flags & Welcome::on_demand) != 0;
        return "\x01" + as_text(bytes_of(welcome)) + (is_on_demand ? as_text(bytes_of(on_demand)) : "");
    }

    SnapshotPtr end() {
        out.put({.kind = Kind::thread_name, .key = 7, .payload = "main"});
        out.put({.kind = Kind::terminate});
        viewed = view(greeting() + as_text(out.take()));
        EXPECT_EQ(viewed.status.phase, Phase::ended) << viewed.status.problem;
        return viewed.snapshot;
    }

    void locate(const std::string& name) {
        const std::string bytes = std::string("\0\0\0\0\5\0\0\0function\0file\0", 22) + name;
        out.put({.kind = Kind::staged_location, .payload = bytes});
    }

    void zone(const std::string& name, Time start, Time end_time) {
        locate(name);
        out.put({.kind = Kind::zone_begin, .traits = staged, .time = start});
        out.put({.kind = Kind::zone_end, .time = end_time});
    }

    void gpu_begin(const std::string& name, std::uint64_t query) {
        locate(name);
        out.put({.kind = Kind::gpu_begin, .traits = staged, .thread = 7, .value = query});
    }

    void gpu_end(std::uint64_t query) { out.put({.kind = Kind::gpu_end, .thread = 7, .value = query}); }
    void gpu_time(std::uint64_t query, std::int64_t tick) {
        out.put({.kind = Kind::gpu_time, .gpu = tick, .value = query});
    }

    Welcome welcome{.process_id = 7};
    OnDemand on_demand;
    EventWriter out{protocols().front()};
    Viewed viewed;
};

TEST(TracyProtocol, HasThePublishedNumbersAndWidths) {
    EXPECT_EQ(protocol_numbered(76).types.size(), 117U);
    EXPECT_EQ(protocol_numbered(82).types.size(), 132U);
    EventWriter writer(protocol_numbered(82));
    constexpr std::int64_t wide = (std::int64_t{1} << 32) + 65'536;
    std::int64_t time = 0;
    for (const std::int64_t step : std::array<std::int64_t, 5>{65'535, 65'536, wide - 1, wide, -1}) {
        writer.put({.kind = Kind::zone_end, .time = time += step});
    }
    const Bytes block = writer.take();
    EXPECT_EQ(as_text(Unpacker().unpack(ByteSpan(block).subspan(4))),
              std::string("\x1B\xFF\xFF"
                          "\x1A\0\0\0\0"
                          "\x1A\xFF\xFF\xFF\xFF"
                          "\x19\0\0\0\0\0\0\0\0"
                          "\x19\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF",
                          31));
}

TEST(TracyProtocol, IsNamedInAnAddress) {
    const auto read = [](const char* text) { return parse_game_address(text).value_or(Address{"none"}).text(); };
    EXPECT_EQ(read("tracy://box:9"), "tracy://box:9");
    EXPECT_EQ(read("tracy://box"), "tracy://box:8086");
    EXPECT_EQ(read("tracy://9"), "tracy://127.0.0.1:9");
    EXPECT_EQ(read("tracy://[::1]"), "tracy://[::1]:8086");
    EXPECT_EQ(read("box:9"), "box:9");
    for (const char* wrong : {"tracy://", "tracy://99999", "tracy://box:x", "http://box:9"}) {
        EXPECT_EQ(read(wrong), "none:0");
    }
}

TEST_F(TracyClient, OfAnUnknownVersionGetsAMessageThatNamesTheKnownOnes) {
    const Port port;
    const RemoteGame viewer(tracy_at(port.number()), {});
    for (const std::uint32_t version : {82, 76}) {
        const Wire wire = port.accept();
        EXPECT_EQ(wire.receive(12), hello_of(version));
        wire.send("\x02");
    }
    EXPECT_THAT(final_status(viewer).problem, HasSubstr("82 (Tracy 0.14.0) and 76 (Tracy 0.13.1)"));
    EXPECT_THAT(view("\x03").status.problem, HasSubstr("TRACY_ON_DEMAND"));
    EXPECT_THAT(view("HTTP/1.1 400").status.problem, HasSubstr("not a program with Tracy"));
    EXPECT_THAT(view(greeting() + "\xFF\xFF\xFF\x7F").status.problem, HasSubstr("larger than the protocol allows"));
}

TEST_F(TracyClient, OnDemandIsKnownFromTheConnectionOn) {
    welcome = {.tick_ns = 0.5, .origin = 1000, .process_id = 7, .flags = Welcome::on_demand};
    on_demand = {40, 5000};
    out.put({.kind = Kind::section_setup, .value = 1});  // Tracy repeats it without its name
    out.put({.kind = Kind::free, .time = 5500, .thread = 7, .id = 0x10});
    zone("work", 6000, 8000);
    const SnapshotPtr seen = end();
    EXPECT_EQ(seen->range, (TimeRange{2000, 3500}));
    EXPECT_THAT(described_zones(*seen, track_named(*seen, "main")), ElementsAre("work 2500-3500 self 1000 depth 0"));
    EXPECT_THAT(message_texts(*seen), ElementsAre());
    EXPECT_TRUE(viewed.queries.ends_with(as_text(bytes_of(Query{Query::Type::terminate}))));
}

TEST_F(TracyClient, MayAllocateAheadOfItsZones) {
    out.put({.kind = Kind::alloc, .time = 15, .thread = 7, .id = 0x10, .value = 8});
    out.put({.kind = Kind::alloc, .time = 25, .thread = 7, .id = 0x20, .value = 8});
    zone("first", 10, 20);
    zone("second", 30, 40);
    out.put({.kind = Kind::alloc, .time = 35, .thread = 7, .id = 0x30, .value = 8});
    const SnapshotPtr seen = end();
    std::vector<std::string> zones;
    for (const MemoryEvent& event :
         records_in<MemoryEvent>(*seen, {BlockType::memory, raw(list_of<Pool>(*seen).at(0).site)}, always)) {
        zones.push_back(event.allocation.zone == SiteId::none ? "" : seen->site(event.allocation.zone).name);
    }
    EXPECT_THAT(zones, ElementsAre("first", "", "second"));
}

TEST_F(TracyClient, MayLeaveASectionBeforeItEntersIt) {
    out.put({.kind = Kind::section_leave, .time = 90, .id = 3});
    out.stage("level");
    out.put({.kind = Kind::section_enter, .time = 20, .id = 3});
    const Section section = intervals_in<Section>(*end(), always).at(0);
    EXPECT_EQ(std::tuple(section.label, section.start, section.end, section.state),
              std::tuple("level", 20, 90, ZoneState::whole));
}

TEST_F(TracyClient, MayHaveAGpuCounterThatWrapsAndAQueryThatIsNeverAnswered) {
    constexpr std::int64_t modulus = std::int64_t{1} << 36;
    out.put({.kind = Kind::gpu_context,
             .time = 1000,
             .gpu = modulus - 100,
             .value = std::bit_cast<std::uint32_t>(2.0F),
             .mode = 2});
    gpu_begin("pass", 0);
    gpu_begin("draw", 1);
    gpu_end(2);
    gpu_begin("silent", 3);
    gpu_end(4);
    gpu_end(5);
    gpu_time(0, modulus - 50);
    gpu_time(1, modulus - 10);
    gpu_time(2, 10);
    gpu_time(5, 50);
    gpu_begin("reuses", 3);
    gpu_end(4);
    const SnapshotPtr seen = end();
    const std::vector<GpuZone> zones = gpu_zones_in(*seen, GpuContextId{1}, always);
    ASSERT_EQ(zones.size(), 2U);
    EXPECT_EQ(std::tuple(zones[0].start, zones[0].end, zones[0].self), std::tuple(1100, 1300, 160));
    EXPECT_EQ(std::tuple(zones[1].start, zones[1].end, zones[1].depth), std::tuple(1180, 1220, 1));
    EXPECT_EQ(records_in<Gap>(*seen, always).at(0).events, 1U);
    EXPECT_EQ(seen->gpu_contexts.at(GpuContextId{1}).info.api, "Vulkan");
}

TEST_F(TracyClient, MaySendALargeImageUpsideDown) {
    std::vector<PackedPixel> pixels(std::size_t{640} * 8, 0xFF0000FF);
    std::fill_n(pixels.begin(), 640 * 2, 0xFFFF0000);
    const FrameImage image = to_wire(compress_image(0, pixels, 640));
    out.put({.kind = Kind::staged_image, .payload = image.bc1});
    out.put({.kind = Kind::image, .id = 1, .value = 640, .mode = 1, .extra = 8});
    out.put({.kind = Kind::frame_mark, .time = 100});
    out.put({.kind = Kind::frame_mark, .time = 200});
    const FrameImage seen = records_in<FrameImage>(*end(), always).at(0);
    EXPECT_EQ(std::tuple(seen.time, seen.width, seen.height), std::tuple(101, 320, 4));
    EXPECT_EQ(pixels_of(seen).front(), 0xFF0000FF);
    EXPECT_EQ(pixels_of(seen).back(), 0xFFFF0000);
}

TEST_F(TracyClient, HasItsHitchesExplained) {
    Time time = 0;
    for (int frame = 0; frame < 100; ++frame) {
        out.put({.kind = Kind::frame_mark, .time = time});
        const Time start = std::exchange(time, time + (frame == 70 ? 200 : 10) * ms);
        zone(frame == 70 ? "load" : "update", start, time);
    }
    const std::vector<Hitch> hitches = records_in<Hitch>(*end(), always);
    ASSERT_EQ(hitches.size(), 1U);
    EXPECT_EQ(hitches[0].length, 200 * ms);
}

TEST_F(TracyClient, ThatCrashesLeavesAWholeRecording) {
    locate("doomed");
    out.put({.kind = Kind::zone_begin, .traits = staged, .time = 10});
    out.put({.kind = Kind::crash_report, .time = 50, .key = 9});
    out.put({.kind = Kind::crash});
    out.put({.kind = Kind::terminate});
    out.put({.kind = Kind::string, .key = 9, .payload = "Invalid memory reference.\nFault address: 0x0"});
    viewed = view(greeting() + as_text(out.take()));
    EXPECT_EQ(viewed.status.problem, "the game crashed");
    EXPECT_FALSE(viewed.snapshot->truncated);
    EXPECT_EQ(list_of<Incident>(*viewed.snapshot).at(0).signal_name, "Invalid memory reference.");
    EXPECT_THAT(described_zones(*viewed.snapshot, TrackId{1}), ElementsAre("doomed 10-50 self 40 depth 0 open"));
}

}  // namespace
}  // namespace visor::tracy_wire
