#include <gmock/gmock.h>

#include "tests/worker/foreign/fuchsia_example.hpp"
#include "tests/worker/foreign/importing.hpp"

namespace visor {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(FuchsiaImport, EachKindOfRecordBecomesItsLike) {
    const Imported trace(fxt_file(each_kind_of_fxt_record()));
    EXPECT_THAT(trace.lines,
                ElementsAre("zone main 0-200 depth 0 self 180 update",
                            "zone main 20-40 depth 1 self 20 a longer name [n: -1\nn: hi\nn: 0xff\nn: true]",
                            "zone thread 12 400-500 depth 0 self 100 game", "span main 100-600 load",
                            "job thread 12 400-500 #340 task", "plot  80-80 =2.5 heap n",
                            "message main 120-120 #2 [hit]", "message main 140-140 #2 [logged]"));
    EXPECT_THAT(trace.remarks, testing::IsEmpty());
    EXPECT_EQ(trace.snapshot.info.program, "game");
}

TEST(FuchsiaImport, EachProviderHasItsOwnStringsThreadsAndClock) {
    const auto provider = [](std::uint64_t id) { return fxt_record(0, 2 | id << 4); };
    const FxtAtoms zone = fxt_record(4, 4 | 1 << 8 | std::uint64_t{1} << 32, {0, 10});
    const Imported trace(fxt_file(provider(1) + fxt_string(1, "one") + fxt_record(3, 1, {1, 1}) + provider(2) +
                                  fxt_record(1, 0, {1000}) + fxt_string(1, "two") + fxt_record(3, 1, {1, 2}) + zone +
                                  provider(1) + zone));
    EXPECT_THAT(trace.lines, ElementsAre("zone thread 1 0-20 depth 0 self 20 one",
                                         "zone thread 2 0-10000000 depth 0 self 10000000 two"));
}

TEST(FuchsiaImport, WhatCannotBeUsedIsCountedAndACutFileLoads) {
    FxtAtoms blob(100'000);
    blob.front() = 15 | blob.size() << 4;
    const std::string file = fxt_file(blob + fxt_event(4, 0, "too short") + fxt_record(4, 9 << 8, {0}) +
                                      fxt_event(4, 0, "whole", {1}) + fxt_event(4, 2, "cut", {3}));
    const Imported trace(file.substr(0, file.size() - 3));
    EXPECT_THAT(trace.lines, ElementsAre(HasSubstr("whole")));
    EXPECT_THAT(trace.remarks,
                ElementsAre(HasSubstr("1 record left out: blobs"), HasSubstr("2 records left out: too short"),
                            "it breaks off within an event"));
}

}  // namespace
}  // namespace visor
