//! The browser's events, as `input.js` sends them, and as egui wants them.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    Modifiers {
        alt: bool,
        ctrl: bool,
        shift: bool,
        command: bool,
    },
    Move([f32; 2]),
    Button {
        at: [f32; 2],
        number: usize,
        is_down: bool,
    },
    Leave,
    Touch {
        at: [f32; 2],
        id: u32,
        phase: Phase,
    },
    /// The mode is the DOM's `deltaMode`.
    Wheel {
        delta: [f32; 2],
        mode: usize,
    },
    Key {
        key: String,
        code: String,
        is_down: bool,
        repeat: bool,
    },
    Text(String),
    Paste(String),
    Focus(bool),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Start,
    Move,
    End,
}

/// The input that has arrived since the last frame.
#[derive(Default)]
pub struct PendingInput {
    pub events: Vec<Event>,
    pub is_unfocused: bool,
    modifiers: Modifiers,
}

impl PendingInput {
    /// Adds the input, and returns the egui event that it makes, if any.
    pub fn take_in(&mut self, input: Input) -> Option<&Event> {
        let event = self.translate(input)?;
        self.events.push(event);
        self.events.last()
    }

    fn translate(&mut self, input: Input) -> Option<Event> {
        let modifiers = self.modifiers;
        Some(match input {
            Input::Modifiers { alt, ctrl, shift, command } => {
                self.modifiers = Modifiers { alt, ctrl, shift, mac_cmd: command && !ctrl, command };
                (self.modifiers != modifiers).then_some(Event::ModifiersChanged(self.modifiers))?
            }
            Input::Move(at) => Event::PointerMoved(at.into()),
            Input::Button { at, number, is_down: pressed } => {
                let buttons =
                    [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
                Event::PointerButton {
                    pos: at.into(),
                    button: *buttons.get(number)?,
                    pressed,
                    modifiers,
                }
            }
            Input::Leave => Event::PointerGone,
            Input::Touch { at, id, phase } => Event::Touch {
                device_id: egui::TouchDeviceId(0),
                id: id.into(),
                phase: [TouchPhase::Start, TouchPhase::Move, TouchPhase::End][phase as usize],
                pos: Pos2::from(at),
                force: None,
            },
            Input::Wheel { delta, mode } => Event::MouseWheel {
                unit: *[MouseWheelUnit::Point, MouseWheelUnit::Line, MouseWheelUnit::Page]
                    .get(mode)?,
                delta: -egui::Vec2::from(delta),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers,
            },
            Input::Key { key, code, is_down: pressed, repeat } => {
                // Cyrillic letters, and those that a Mac's Option key makes, go by where their keys are.
                let physical_key = Key::from_name(code.strip_prefix("Key").unwrap_or(&code));
                match Key::from_name(&key).or(physical_key)? {
                    Key::C if pressed && modifiers.command_only() => Event::Copy,
                    Key::X if pressed && modifiers.command_only() => Event::Cut,
                    // The browser follows this key with a paste event, which has the text.
                    Key::V if modifiers.command => return None,
                    key => Event::Key { key, physical_key, pressed, repeat, modifiers },
                }
            }
            Input::Text(text) => Event::Text(text),
            Input::Paste(text) => Event::Paste(text.replace("\r\n", "\n")),
            Input::Focus(has_focus) => {
                self.is_unfocused = !has_focus;
                Event::WindowFocused(has_focus)
            }
        })
    }
}
