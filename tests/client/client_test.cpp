// The client's parts alone. The worker's tests cover the stream from writer to collector.

#include <set>
#include <thread>

#include <gtest/gtest.h>

#include "client/chunk_pool.hpp"
#include "client/log.hpp"
#include "client/site_table.hpp"

namespace visor {
namespace {

using Origin = SiteTable::Origin;

template <typename Work>
void on_four_threads(Work work) {
    std::vector<std::jthread> threads;
    for (std::size_t index = 0; index < 4; ++index) {
        threads.emplace_back(work, index);
    }
}

TEST(ChunkPool, NeverGivesAChunkToTwoThreadsAndLosesNone) {
    ChunkPool pool;
    pool.grow_to(3);
    on_four_threads([&](std::size_t thread) {
        for (int round = 0; round < 50'000; ++round) {
            Chunk* const chunk = pool.take();
            if (chunk == nullptr) continue;
            chunk->words[0] = thread;
            if (round % 5000 == 0) std::this_thread::yield();
            ASSERT_EQ(chunk->words[0], thread);
            pool.give_back(chunk);
        }
    });
    const std::set<Chunk*> left{pool.take(), pool.take(), pool.take(), pool.take()};
    EXPECT_EQ(left.size(), 4U);
    EXPECT_TRUE(left.contains(nullptr));
}

TEST(SiteTable, ThreadsThatRaceAgreeOnEachId) {
    SiteTable table;
    std::array<std::vector<SiteId>, 4> ids;
    on_four_threads([&](std::size_t thread) {
        for (int index = 0; index < 3000; ++index) {
            const std::string name = std::to_string(index);
            const SiteId found = table.find({name, "", ""}, Origin::run_time);
            ids.at(thread).push_back(found != SiteId::none ? found : table.add({name, "", ""}, Origin::run_time));
        }
    });
    for (const std::vector<SiteId>& seen : ids) {
        EXPECT_EQ(seen, ids[0]);
    }
    EXPECT_EQ(std::set(ids[0].begin(), ids[0].end()).size(), 3000U);
    EXPECT_EQ(table.at(ids[0][2999]).name, "2999");
}

TEST(SiteTable, TellsApartSitesThatDifferOnlyInFile) {
    SiteTable table;
    EXPECT_NE(table.add({"update", "", "a.cpp", 1}, Origin::source),
              table.add({"update", "", "b.cpp", 1}, Origin::source));
}

TEST(SiteTable, TellsApartFunctionsThatDifferInAnyOneByte) {
    SiteTable table;
    for (std::size_t size = 1; size <= 20; ++size) {
        const std::string plain(size, 'a');
        const SiteId id = table.add({"name", plain, ""}, Origin::source);
        for (std::size_t at = 0; at < size; ++at) {
            const std::string other = std::string(plain).replace(at, 1, "b");
            ASSERT_EQ(table.find({"name", other, ""}, Origin::source), SiteId::none) << other;
        }
        EXPECT_EQ(table.find({"name", std::string(plain), ""}, Origin::source), id);
    }
}

TEST(SiteTable, CutsALongNameBetweenCharacters) {
    SiteTable table;
    const std::string start(SiteTable::max_name_bytes - 1, 'x');
    const std::string name = start + "é and more";
    const SiteId id = table.add({name, "", ""}, Origin::run_time);
    EXPECT_EQ(table.at(id).name, start);
    EXPECT_EQ(table.find({name, "", ""}, Origin::run_time), id);
}

TEST(Printable, EscapesControlsAndBrokenUtf8ButNothingElse) {
    EXPECT_EQ(printable("größe \"C:\\%s\" 日本"), "größe \"C:\\%s\" 日本");
    EXPECT_EQ(printable("a\nb\x1B[2J"), "a\\nb\\x1b[2J");
    EXPECT_EQ(printable("a\xFFz"), "a\\xffz");
    EXPECT_EQ(printable("cut \xE6\x97"), "cut \\xe6\\x97");
    EXPECT_EQ(printable("\xF0"), "\\xf0");
}

}  // namespace
}  // namespace visor
