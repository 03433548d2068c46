//! The list of recordings, and what each of them keeps.

use super::*;
use crate::{
    controller::{RecordingRequest, Request},
    export::FrameSize,
    record::{ClipSettings, Header, Timing},
};

const VERTICAL: FrameSize = FrameSize::Exactly(glam::UVec2::new(1080, 1920));

fn record_a_step(window: &mut Window) {
    window.perform(Action::Record);
    window.perform(Action::STEP);
    window.perform(Action::Record);
}

fn header(window: &Window, name: &str) -> Header {
    Header::of(&std::fs::read_to_string(window.path(name)).unwrap()).unwrap()
}

#[test]
fn a_recording_keeps_its_frame_and_its_trim_for_another_day() {
    let (mut window, name) = (Window::new("B3/S23"), "recordings/take-1.sporec");
    window.perform(Action::Frame(VERTICAL));
    record_a_step(&mut window);
    window.perform(Action::open(window.path(name).into()));
    let timing = Timing { from: 1, to: Some(3), rate: 0.5, skips_idle: true };
    window.perform(Action::Retime(timing));
    window.perform(Action::Request(Request::CloseReplay));
    // The guide is now for the next recording.
    window.perform(Action::Frame(FrameSize::Automatic));

    let mut window = window.reopened();
    window.perform(Action::open(window.path(name).into()));
    let path = window.path(name);
    let export = &window.app().export;
    assert_eq!((export.size, export.timing(path.as_ref())), (VERTICAL, timing));
}

#[test]
fn one_recording_does_not_get_the_frame_of_another_and_a_changed_file_has_its_new_trim() {
    let mut window = Window::new("B3/S23");
    record_a_step(&mut window);
    window.open("a.sporec", "sporelife recording 3\nframe 1080x1920\ntrim 1 end\n4 0 end\n");
    assert_eq!(window.app().export.size, VERTICAL);
    window.perform(Action::open(window.path("recordings/take-1.sporec").into()));
    let timing = Timing { rate: 2.0, ..Timing::default() };
    window.perform(Action::Retime(timing));
    assert_eq!(
        header(&window, "recordings/take-1.sporec").clip,
        ClipSettings { timing, frame: None }
    );

    window.open("a.sporec", "sporelife recording 3\ntrim 3 end\n4 0 end\n");
    assert_eq!(window.report().replay.unwrap().clip, 1000);
}

#[test]
fn a_recording_that_another_window_is_making_cannot_be_deleted() {
    let mut window = Window::new("B3/S23");
    window.perform(Action::Record);
    let (launch, take) =
        (Window::launch("", &window.folder), window.path("recordings/take-1.sporec"));
    window.until(|_| std::fs::exists(&take).unwrap());
    let mut other =
        Window::launched(Hardware::default(), [900.0, 600.0], launch, tempfile::tempdir().unwrap());
    other.perform(Action::Request(Request::Recordings(RecordingRequest::Delete(
        take.clone().into(),
    ))));
    assert!(other.shows("still being recorded") && std::fs::exists(&take).unwrap());
}

#[test]
fn recordings_are_listed_renamed_deleted_and_put_back() {
    let mut window = Window::new("B3/S23");
    (0..2).for_each(|_| record_a_step(&mut window));
    std::fs::write(window.path("recordings/broken.sporec"), "sporelife recording 3\n").unwrap();
    window.perform(Action::Recordings);
    let date = header(&window, "recordings/take-1.sporec").date.unwrap();
    let date = crate::platform::local_time(date).strftime("%-d %b %Y, %H:%M");
    window.until(|it| it.shows(&format!("take-1\n{date}  ·  0:0")) && it.shows("cannot be played"));

    for (name, refusal) in [("take-2", "has that name"), ("../up", "cannot be empty or have")] {
        window.click("Choices for take-1");
        window.click("Rename…");
        window.type_into("New name", name);
        assert!(window.shows(refusal), "{name}");
    }
    let original = std::fs::read(window.path("recordings/take-2.sporec")).unwrap();
    window.click("Choices for take-2");
    window.click("Rename…");
    window.type_into("New name", "v1.5 étude");
    let renamed = window.path("recordings/v1.5 étude.sporec");
    assert_eq!(window.app().export.last_recording, Some(renamed.clone().into()));

    window.click("Choices for v1.5 étude");
    window.click("Delete");
    assert!(std::fs::read(&renamed).is_err() && !window.shows("Choices for v1.5"));
    window.click("Put it back");
    assert!(std::fs::read(&renamed).unwrap() == original && window.shows("Choices for v1.5"));
}
