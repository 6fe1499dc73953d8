#include "overlay/views/query_thread.hpp"

#include <gtest/gtest.h>

#include "tests/support/process.hpp"
#include "worker/history/history.hpp"

namespace visor::test {
namespace {

int doubled(const int& question, const QueryContext& /*context*/) {
    return 2 * question;
}

// These wait for answers as a view does, since wait_until_idle() would wake the thread.
class Queries : public testing::Test {
protected:
    bool is_answered(int answer) {
        return wait_until([&] { return query.receive() && *query.answer() == answer; });
    }

    QueryThread thread{std::make_shared<History>(std::size_t{16} << 20)};
    Query<int, int> query{thread, doubled};
};

TEST_F(Queries, EachRefreshIsAnsweredWhetherOrNotTheThreadExpectsIt) {
    for (int round = 1; round <= 12; ++round) {
        query.refresh(round, OsTime{round * 10 * one_second}, round % 3 == 0 ? 1 : 20 * millisecond);
        ASSERT_TRUE(is_answered(2 * round));
    }
}

TEST_F(Queries, AThreadThatExpectsAJobInAnHourIsWokenForOneThatIsDueSooner) {
    for (const Time interval : {Time{0}, 20 * millisecond}) {
        std::atomic<bool> done = false;
        thread.post(
            &done, [&](const QueryContext&) { done = true; }, Overtaken::finishes, 3600 * one_second);
        thread.wait_until_idle();
        ASSERT_TRUE(done.exchange(false));
        thread.post(
            &done, [&](const QueryContext&) { done = true; }, Overtaken::finishes, interval);
        ASSERT_TRUE(wait_until([&] { return done.load(); }));
    }
}

TEST_F(Queries, ABatchIsAnsweredOnceItEnds) {
    query.ask(1);
    thread.wait_until_idle();
    {
        const QueryThread::Batch batch(thread);
        query.ask(2);
    }
    EXPECT_TRUE(is_answered(4));
}

}  // namespace
}  // namespace visor::test
