#include "worker/wording/function_names.hpp"

#include <gtest/gtest.h>

namespace visor {
namespace {

TEST(FunctionName, LosesNoMoreThanItMustToFit) {
    const std::string name = "std::pair<int, int> game::Grid<game::Cell<2>, 64>::nearest<float>";
    EXPECT_EQ(shown_function(name, name.size()), name);
    EXPECT_EQ(shown_function(name, 40), "game::Grid<…>::nearest<…>");
    EXPECT_EQ(shown_function(name, 24), "Grid<…>::nearest<…>");
    EXPECT_EQ(shown_function(name, 14), "nearest<…>");
    EXPECT_EQ(shown_function(name, 4), "near…");
    EXPECT_EQ(abbreviated_function(name, 0), "nearest<…>");
}

TEST(FunctionName, KeepsOperatorsAndLambdasWhole) {
    for (const std::string last : {"operator<", "operator>>=", "operator->", "operator<=>", "operator()", "operator[]",
                                   "operator new", "operator bool"}) {
        EXPECT_EQ(abbreviated_function("game::Handle<game::Mesh>::" + last, 0), last);
    }
    EXPECT_EQ(abbreviated_function("std::ostream& game::operator<< <game::Mesh>", 0), "operator<< <…>");
    EXPECT_EQ(abbreviated_function("game::World::step(std::span<int>) const::{lambda(game::Id)#1}::operator()", 33),
              "{lambda(game::Id)#1}::operator()");
}

TEST(FunctionName, OfAnotherKindIsOnlyCut) {
    for (const char* name : {"[my game.so]", "main chunk", "a < b::c", "a) b::c", "b3World_Step"}) {
        EXPECT_EQ(abbreviated_function(name, 3), name);
    }
    EXPECT_EQ(shown_function("a\nlong name", 4), "a\\nlo…");
}

}  // namespace
}  // namespace visor
