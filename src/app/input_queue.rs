//! Spreads input events over frames.
//!
//! egui takes a frame's presses and releases to be where the pointer is at the frame's end, and gives a frame's
//! keys to whatever had the focus before it. So a frame ends with each press or release.

use std::collections::VecDeque;

use egui::Event;

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Event>,
    /// The last frame ended with a release.
    has_clicked: bool,
}

impl InputQueue {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Queues the new events, and returns those for the next frame.
    pub fn next_frame(&mut self, new: Vec<Event>) -> Vec<Event> {
        self.waiting.extend(new);
        // A number becomes a text field only in the frame after its click.
        let holds_keys = std::mem::take(&mut self.has_clicked);
        let is_key =
            |event: &Event| matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_));
        let mut events = Vec::new();
        while let Some(event) = self.waiting.pop_front_if(|event| !(holds_keys && is_key(event))) {
            events.push(event);
            if let Some(&Event::PointerButton { pressed, .. }) = events.last() {
                self.has_clicked = !pressed;
                break;
            }
        }
        events
    }
}
