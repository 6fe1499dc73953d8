#include <gmock/gmock.h>
#include <zstd.h>

#include <random>

#include <fmt/format.h>

#include "tests/worker/foreign/importing.hpp"
#include "worker/blocks/zone_format.hpp"
#include "worker/queries/statistics.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

const std::vector<std::string> every_kind{
    R"({"ph":"M","pid":1,"tid":7,"name":"thread_name","args":{"name":"main"}})",
    R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"game"}})",
    R"({"ph":"B","pid":1,"tid":7,"ts":100,"name":"update","args":{"level":"caves"}})",
    R"({"ph":"X","pid":1,"tid":7,"ts":101.25,"dur":0.5,"name":"step \"}\\","args":{"at":{"x":[1,2]}}})",
    R"({"ph":"s","pid":1,"tid":7,"ts":102,"name":"task","id":"0x1f"})",
    R"({"ph":"E","pid":1,"tid":7,"ts":110,"args":{"done":true}})",
    R"({"ph":"X","pid":1,"tid":8,"ts":120,"dur":5,"name":"work"})",
    R"({"ph":"f","pid":1,"tid":8,"ts":121,"name":"task","id":"0x1f","bp":"e"})",
    R"({"ph":"i","pid":1,"tid":7,"ts":103,"name":"hit","args":{"damage":3}})",
    R"({"ph":"C","pid":1,"ts":104,"name":"heap","args":{"used":1.5,"free":"2"}})",
    R"({"ph":"b","pid":1,"tid":7,"ts":105,"name":"load","cat":"io","id":12})",
    R"({"ph":"e","pid":1,"tid":8,"ts":130,"name":"load","cat":"io","id":"12"})",
};

std::string array_of(const std::vector<std::string>& events) {
    return fmt::format("[{}]", fmt::join(events, ",\n"));
}

std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size())) {
        text.replace(at, old.size(), fresh);
    }
    return text;
}

std::string with_zstd(const std::string& text) {
    std::string packed(ZSTD_compressBound(text.size()), 0);
    packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
    return packed;
}

std::string complete(const std::string& name, double start, double length, const std::string& more = "") {
    return fmt::format(R"({{"ph":"X","pid":1,"tid":1,"name":"{}","ts":{},"dur":{}{}}})", name, start, length, more);
}

TEST(ChromeImport, EachKindOfEventBecomesItsLike) {
    const Imported trace(array_of(every_kind));
    EXPECT_THAT(trace.lines,
                ElementsAre("zone main 0-10000 depth 0 self 9500 update [level: caves\ndone: true]",
                            R"(zone main 1250-1750 depth 1 self 500 step "}\ [at: {"x":[1,2]}])",
                            "zone thread 8 20000-25000 depth 0 self 5000 work", "span main 5000-30000 load",
                            "job thread 8 20000-25000 #18000 task", "plot  4000-4000 =2 heap free",
                            "plot  4000-4000 =1.5 heap used", "message main 3000-3000 #2 [hit, damage: 3]"));
    EXPECT_THAT(trace.remarks, IsEmpty());
    EXPECT_EQ(trace.snapshot.info.program, "game");
    EXPECT_EQ(trace.snapshot.range, (TimeRange{0, 30'000}));
}

TEST(ChromeImport, HowTheFileIsSavedChangesNothing) {
    const std::string plain = array_of(every_kind);
    const std::string unclosed = plain.substr(0, plain.size() - 1);
    const std::vector<std::string> expected = Imported(plain).lines;
    for (const std::string& text : {
             "\xEF\xBB\xBF" + plain,
             replaced(plain, "\n", "\r\n") + "\r\n",
             replaced(plain, "\n", ""),
             " \n" + replaced(replaced(replaced(plain, ",\"", " ,\r\n\t\""), "\":", "\" :\n "), "1,2", " 1 , 2 "),
             unclosed,
             unclosed + ",\n",
             unclosed + ",{}]",
             unclosed + std::string(100, 0),
             R"({"otherData":{"traceEvents":"]"},"n":1,"traceEvents":)" + plain + R"(,"displayTimeUnit":"ns"})",
             R"({"traceEvents":)" + unclosed,
             with_zstd(plain),
             with_zstd(plain.substr(0, 100)) + with_zstd(plain.substr(100)),
         }) {
        const Imported trace(text);
        EXPECT_EQ(trace.lines, expected) << text;
        EXPECT_THAT(trace.remarks, IsEmpty()) << text;
        EXPECT_FALSE(trace.snapshot.truncated);
    }
}

TEST(ChromeImport, TheOrderOfEventsChangesNothing) {
    const std::vector<std::string> expected = Imported(array_of(every_kind)).lines;
    std::vector<std::string> events = every_kind;
    std::mt19937 random(1);
    for (int round = 0; round < 30; ++round) {
        std::ranges::shuffle(events, random);
        EXPECT_EQ(Imported(array_of(events)).lines, expected);
    }
}

TEST(ChromeImport, ANamedEndFindsItsZoneBehindOneThatBeginsAtTheSameTime) {
    const Imported trace(R"([{"ph":"B","ts":0,"name":"a","tid":1},{"ph":"B","ts":5,"name":"b","tid":1},
                             {"ph":"E","ts":5,"name":"a","tid":1},{"ph":"E","ts":7,"name":"b","tid":1}])");
    EXPECT_THAT(trace.lines,
                ElementsAre("zone thread 1 0-5000 depth 0 self 5000 a", "zone thread 1 5000-7000 depth 0 self 2000 b"));
}

TEST(ChromeImport, TimesSince1970KeepTheirNanoseconds) {
    const Imported trace(R"([{"ph":"X","ts":1798589867000000.001,"dur":"2e-3","name":"a","tid":1},
                             {"ph":"X","ts":"1798589867000000.0079","dur":1E1,"name":"b","tid":1}])");
    EXPECT_THAT(trace.lines,
                ElementsAre("zone thread 1 0-2 depth 0 self 2 a", "zone thread 1 7-10007 depth 0 self 10000 b"));
    EXPECT_THAT(Imported(array_of({complete("a", -1.5, 1), complete("b", -0.25, 1)})).lines,
                ElementsAre(HasSubstr(" 0-1000 "), HasSubstr(" 1250-2250 ")));
}

TEST(ChromeImport, ProcessesKeepTheirThreadsCountersAndSpansApart) {
    const Imported trace(R"([{"ph":"M","pid":2,"name":"process_name","args":{"name":"server"}},
        {"ph":"X","pid":2,"tid":1,"ts":0,"dur":1,"name":"a"},{"ph":"X","pid":"GPU","tid":"queue","ts":0,"dur":1,"name":"a"},
        {"ph":"C","pid":2,"ts":0,"name":"n","args":{"value":1}},{"ph":"C","pid":10,"ts":0,"name":"n","args":{"value":2}},
        {"ph":"b","pid":2,"tid":1,"ts":0,"name":"s","id":1},{"ph":"b","pid":10,"tid":1,"ts":1,"name":"s","id":1},
        {"ph":"e","pid":2,"tid":1,"ts":2,"name":"s","id":1},{"ph":"e","pid":10,"tid":1,"ts":4,"name":"s","id":1},
        {"ph":"b","pid":2,"tid":1,"ts":5,"name":"far","id2":{"global":"x"}},
        {"ph":"e","pid":10,"tid":1,"ts":6,"name":"far","id2":{"global":"x"}}])");
    EXPECT_THAT(trace.lines,
                UnorderedElementsAre("zone server 2 / thread 1 0-1000 depth 0 self 1000 a",
                                     "zone GPU / queue 0-1000 depth 0 self 1000 a", "span server 2 / thread 1 0-2000 s",
                                     "span process 10 / thread 1 1000-4000 s", "span server 2 / thread 1 5000-6000 far",
                                     "plot  0-0 =1 server 2 / n", "plot  0-0 =2 process 10 / n"));
}

TEST(ChromeImport, AFlowLeadsToTheNextZoneOrIsCarriedByZones) {
    const Imported trace(array_of({complete("from", 0, 2, R"(,"bind_id":4,"flow_out":true)"),
                                   complete("to", 10, 3, R"(,"bind_id":4,"flow_in":true)"),
                                   R"({"ph":"s","pid":1,"tid":1,"ts":1,"name":"hop","id":9})",
                                   R"({"ph":"f","pid":1,"tid":1,"ts":5,"name":"hop","id":9})"}));
    EXPECT_THAT(event_lines(trace.snapshot, EventRow::Kind::job),
                ElementsAre("job thread 1 10000-13000 #10000 from", "job thread 1 10000-13000 #9000 hop"));
}

TEST(ChromeImport, OfZonesWithTheSameTimesTheParentFollowsFromHowTheFileIsWritten) {
    std::vector<std::string> events{complete("root", 0, 9), complete("parent", 1, 2), complete("child", 1, 2)};
    for (int direction = 0; direction < 2; ++direction) {
        EXPECT_THAT(Imported(array_of(events)).lines, ElementsAre(HasSubstr("root"), HasSubstr("depth 1 self 0 parent"),
                                                                  HasSubstr("depth 2 self 2000 child")));
        std::ranges::reverse(events);
    }
}

TEST(ChromeImport, OverlapsAreRoundingOrGetAFurtherTrack) {
    const Imported trace(array_of({complete("a", 0, 10), complete("over the end", 5, 5.5), complete("b", 20, 10),
                                   complete("early", 29.5, 10), complete("c", 50, 10), complete("across", 55, 10),
                                   complete("inside across", 56, 1)}));
    EXPECT_THAT(
        trace.lines,
        ElementsAre(HasSubstr("0-10000 depth 0"), HasSubstr("5000-10000 depth 1"), HasSubstr("20000-29500 depth 0"),
                    HasSubstr("29500-39500 depth 0"), HasSubstr("50000-60000 depth 0 self 10000"),
                    "zone thread 1 (2) 55000-65000 depth 0 self 9000 across", HasSubstr("(2) 56000-57000 depth 1")));
    EXPECT_THAT(trace.remarks, ElementsAre(HasSubstr("2 overlaps"), HasSubstr("2 zones put on a further track")));
}

TEST(ChromeImport, ZonesNestedPastTheLimitAreAllCounted) {
    std::vector<std::string> events;
    for (std::uint32_t depth = 0; depth < max_zone_depth + 10; ++depth) {
        events.push_back(complete("deep", depth, 5000 - 2 * depth));
    }
    const Imported trace(array_of(events));
    EXPECT_EQ(zone_statistics(trace.snapshot, trace.snapshot.range).sites.at(0).summary.count, events.size());
}

TEST(ChromeImport, WhatCannotBeUsedIsCountedAndTheRestLoads) {
    const Imported trace(
        array_of({complete("first", 0, 1), R"({"ph":"X","name":"no time"})", R"({"ph":"X","ts":1e300,"dur":1})",
                  complete("backwards", 1, -1), R"({"ph":"P","ts":1})", R"({"ph":"E","pid":1,"tid":1,"ts":1})", "42",
                  R"({"ph":"X","name":"cut of)", R"({"ph":"X","ts":3,)",
                  "{\"ph\":\"X\",\"ts\":3,\"dur\":1,\"name\":\"\xFF\"}", R"({"ph":"b","ts":1,"name":"no id"})",
                  R"({"ph":"B","pid":1,"tid":1,"ts":2,"name":"endless"})", complete("last", 5, 1)}));
    EXPECT_THAT(trace.lines, ElementsAre(HasSubstr("first"), "zone thread 1 2000-6000 depth 0 self 3000 cut endless",
                                         HasSubstr("last")));
    EXPECT_THAT(trace.remarks,
                UnorderedElementsAre(R"(2 events left out: "ts" is missing, not a number or out of range)",
                                     "1 event left out: a negative duration",
                                     R"(1 event left out: a type ("ph") that Visor does not read: "P")",
                                     "1 event left out: an end with no beginning",
                                     "4 events left out: not valid JSON (the first is number 7)",
                                     "1 event left out: no id", HasSubstr("1 zone with no end")));
}

TEST(ChromeImport, EveryTruncationLoadsWhatIsWholeOrSaysWhy) {
    const std::string text = array_of({complete("a", 0, 1), complete("b", 2, 1)});
    const std::size_t first_end = text.find('}') + 1;
    for (std::size_t size = 0; size < first_end; ++size) {
        EXPECT_THROW(Imported(text.substr(0, size)), std::runtime_error);
    }
    for (std::size_t size = first_end + 3; size < text.size() - 1; ++size) {
        const Imported trace(text.substr(0, size));
        EXPECT_THAT(trace.lines, ElementsAre(HasSubstr(" a")));
        EXPECT_TRUE(trace.snapshot.truncated);
    }
}

TEST(ChromeImport, ALongCompressedTraceLoadsWholeAndInPartIfCut) {
    std::vector<std::string> events(20'000);
    std::ranges::generate(events, [start = 0]() mutable { return complete("zone", start += 3, 2); });
    const std::string packed = with_zstd(array_of(events));
    EXPECT_EQ(Imported(packed).lines.size(), events.size());
    const Imported half(packed.substr(0, packed.size() / 2));
    EXPECT_GT(half.lines.size(), events.size() / 4);
    EXPECT_THAT(half.remarks, ElementsAre("its zstd data is cut short"));
}

TEST(ChromeImport, WhatIsNoTraceIsRefusedWithTheCause) {
    const auto says = [](const char* cause) { return ThrowsMessage<std::runtime_error>(HasSubstr(cause)); };
    EXPECT_THAT([] { Imported("name,time\n"); }, says("not a Visor capture, a Chrome trace"));
    EXPECT_THAT([] { Imported(R"({"name":"package"})"); }, says("no \"traceEvents\""));
    EXPECT_THAT([] { Imported("[1, 2]"); }, says("no event that can be used: 2 events left out"));
    EXPECT_THAT([] { Imported(array_of({complete("a", -4e15, 1), complete("a", 4e15, 1)})); }, says("73 years"));
}

}  // namespace
}  // namespace visor
