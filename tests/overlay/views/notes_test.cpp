// Writing, finding, changing and deleting annotations.
#include "tests/overlay/views/activities.hpp"
#include "worker/queries/records.hpp"

namespace visor::test {
namespace {

class Annotations : public SmallScreen {
protected:
    void write(std::string_view text) {
        screen.tap(ImGuiKey_M);
        screen.type(text);
        screen.tap(ImGuiKey_Enter);
    }
    // What the host is told, if anything.
    std::optional<std::vector<Note>> told() { return screen.overlay.take_requests().notes; }

    std::vector<Note>& notes = screen.overlay.workspace().notes;
};

TEST_F(Annotations, AreForTheFrameTheZoneOrTheRangeThatWasSelectedLast) {
    inspect();
    screen.tap(ImGuiKey_M);
    screen.type("a %s%n##frame");
    EXPECT_THAT(screen.text(), HasSubstr("Annotate: Frame 9, 16.0 ms"));
    EXPECT_FALSE(told()) << "it is not finished";
    screen.tap(ImGuiKey_Enter);
    const Note frame{at(0), at(16), "a %s%n##frame"};
    EXPECT_EQ(told(), std::vector{frame});
    EXPECT_NEAR(screen.find(frame.text).min.x, screen.find("update").min.x, 3);

    screen.click("physics");
    screen.click("Annotate");
    screen.type("zone");
    screen.click("Keep (Enter)");
    EXPECT_EQ(told(), (std::vector{frame, Note{at(1), at(5), "zone"}}));
    EXPECT_GT(screen.find("zone").min.y, screen.find(frame.text).max.y);

    screen.drag(screen.find("render").centre(), screen.find("present").centre(), ImGuiMouseButton_Right);
    write("range");
    ASSERT_EQ(notes.size(), 3U);
    EXPECT_LE(std::abs(notes[2].start - at(6.3)), 300 * microsecond);
    EXPECT_LE(std::abs(notes[2].end - at(9.4)), 400 * microsecond);
    screen.overlay.workspace().layout.tab = "Annotations";
    screen.settle();
    EXPECT_THAT(screen.text(), HasSubstr("0.128 s 16.0 ms a %s%n##frame\n0.129 s 4.00 ms zone\n"));
}

TEST_F(Annotations, TheListGoesToOneAndEveryChangeCanBeUndone) {
    const Note early{millisecond, 5 * millisecond, "early"};
    const Note moment{at(3), at(3), "moment"};
    list<Note>({early, moment});
    screen.overlay.workspace().layout.tab = "Annotations";
    inspect();
    screen.click("early");
    EXPECT_THAT(screen.text(), HasSubstr("Annotations early\n"));
    screen.click("Edit");
    screen.tap(ImGuiKey_End);
    screen.type(" on");
    screen.tap(ImGuiKey_Enter);
    const Note edited{early.start, early.end, "early on"};
    EXPECT_EQ(told(), (std::vector{edited, moment}));
    screen.click("Delete");
    chord(ImGuiKey_LeftShift, ImGuiKey_M);
    EXPECT_THAT(screen.text(), HasSubstr("Annotations moment\n"));
    screen.tap(ImGuiKey_Delete);
    EXPECT_EQ(told(), std::vector<Note>());
    chord(ImGuiKey_LeftCtrl, ImGuiKey_Z);
    screen.click("Undo");
    EXPECT_EQ(told(), (std::vector{edited, moment}));
    screen.click("Undo");
    EXPECT_EQ(told(), (std::vector{early, moment}));
    screen.click("Redo");
    EXPECT_EQ(told(), (std::vector{edited, moment}));

    screen.double_click(screen.find("moment").centre());
    screen.type("replaced");
    screen.tap(ImGuiKey_Enter);
    EXPECT_EQ(notes.at(1).text, "replaced");
}

TEST_F(Annotations, ASlipWhileTypingLosesNothing) {
    inspect();
    screen.tap(ImGuiKey_M);
    screen.type("escaped");
    screen.tap(ImGuiKey_Escape);
    const OverlayRequests requests = screen.overlay.take_requests();
    EXPECT_FALSE(requests.notes || requests.leave_inspect);
    chord(ImGuiKey_LeftCtrl, ImGuiKey_Y);

    screen.tap(ImGuiKey_M);
    screen.type("clicked away");
    screen.click("Frame times");
    screen.tap(ImGuiKey_M);
    screen.click("Frame times");
    screen.tap(ImGuiKey_M);
    screen.type("left");
    screen.overlay.set_inspecting(false);
    EXPECT_EQ(told(), (std::vector<Note>{
                          {at(0), at(16), "escaped"}, {at(0), at(16), "clicked away"}, {at(0), at(16), "left"}}));
    screen.inspect();
    write("again");
    EXPECT_EQ(notes.size(), 4U);
}

TEST_F(Annotations, AreSavedWithTheSelectionAlthoughTheHistoryWasFrozenBeforeThem) {
    inspect();
    write("slow");
    chord(ImGuiKey_LeftCtrl, ImGuiKey_S);
    const std::optional<SaveRequest> request = screen.overlay.take_requests().save_range;
    ASSERT_TRUE(request);
    EXPECT_THAT(list_of<Note>(*request->snapshot), ElementsAre(Note{at(0), at(16), "slow"}));
}

TEST_F(Annotations, StayWithinTheirLimits) {
    notes.assign(Note::max_count - 1, {0, 1, "\xFF\n"});
    inspect();
    std::string text;
    while (text.size() < 2 * Note::max_text_bytes) {
        text += "é";
    }
    write(text);
    EXPECT_EQ(notes.back().text, text.substr(0, Note::max_text_bytes - 1));
    screen.tap(ImGuiKey_M);
    EXPECT_THAT(screen.text(), HasSubstr("1,000 annotations at most"));
    screen.tap(ImGuiKey_Escape);
    EXPECT_EQ(notes.size(), Note::max_count);
}

}  // namespace
}  // namespace visor::test
