//! The actions' names and keys.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{
    action::{Action, FilePurpose},
    show::Worlds,
    tools::Tool,
};
use crate::{
    compositor::Figure,
    controller::{Request, Transform},
    platform::IS_BROWSER,
    world::Color,
};

pub struct Binding {
    pub action: Action,
    pub name: &'static str,
    pub keys: Vec<KeyboardShortcut>,
}

/// What has the keyboard focus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Board,
    /// A control that was reached with Tab. It gets the keys that operate a control, and the others stay
    /// shortcuts.
    Control,
    Text,
}

impl Focus {
    pub fn of(context: &egui::Context) -> Self {
        match context.memory(|memory| memory.focused()) {
            None => Self::Board,
            Some(_) if context.text_edit_focused() => Self::Text,
            Some(_) => Self::Control,
        }
    }

    fn takes(self, key: Key) -> bool {
        let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight);
        self != Self::Board && (is_arrow || matches!(key, Key::Enter | Key::Space | Key::Escape))
    }
}

#[rustfmt::skip]
const DIGITS: [Key; 9] = [
    Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9,
];

#[rustfmt::skip]
pub fn bindings() -> Vec<Binding> {
    use Action as A;
    let (plain, command, alt) = (Modifiers::NONE, Modifiers::COMMAND, Modifiers::ALT);
    let shifted = command | Modifiers::SHIFT;
    let bind = |action, name, keys: &[(Modifiers, Key)]| Binding {
        action, name, keys: keys.iter().map(|&(modifiers, key)| KeyboardShortcut::new(modifiers, key)).collect(),
    };
    let mut bindings = vec![
        bind(A::PLAY_OR_PAUSE, "Play or pause", &[(plain, Key::Space), (plain, Key::Enter)]),
        bind(A::STEP, "Step", &[(plain, Key::ArrowRight), (plain, Key::N)]),
        bind(A::STEP_BACK, "Step back", &[(plain, Key::ArrowLeft), (plain, Key::B)]),
        bind(A::Request(Request::ChangeSpeed { faster: true }), "Faster", &[(plain, Key::Plus), (plain, Key::Equals)]),
        bind(A::Request(Request::ChangeSpeed { faster: false }), "Slower", &[(plain, Key::Minus)]),
        bind(A::BACK_TO_START, "Back to the start", &[(plain, Key::Home)]),
        bind(A::AskGeneration, "Go to generation…", &[(command, Key::G)]),
        bind(A::ToggleExplorer, "Explore", &[(plain, Key::D)]),
        bind(A::Surprise, "Surprise me", &[(plain, Key::U)]),
        bind(A::Mutate, "Mutate the rule", &[(plain, Key::W)]),
        bind(A::AddBoardToFavorites, "Keep as a favorite…", &[(command, Key::D)]),
        bind(A::AskPath(FilePurpose::Plot), "Export the plot…", &[]),
        bind(A::Record, "Record or stop", &[(shifted, Key::R)]),
        bind(A::Recordings, "Recordings…", &[]),
        bind(A::CLEAR, "Clear", &[(command, Key::N)]),
        bind(A::RandomFill, "Random fill", &[(command, Key::R)]),
        bind(A::REDO, "Redo", &[(shifted, Key::Z), (command, Key::Y)]),
        bind(A::UNDO, "Undo", &[(command, Key::Z)]),
        bind(A::Tool(Tool::Brush), "Brush", &[(plain, Key::A)]),
        bind(A::Tool(Tool::Spray), "Spray", &[(plain, Key::Q)]),
        bind(A::Tool(Tool::Bucket), "Bucket", &[(plain, Key::C)]),
        bind(A::Tool(Tool::Gun), "Spore gun", &[(plain, Key::J)]),
        bind(A::AskText, "Text…", &[(Modifiers::SHIFT, Key::T)]),
        bind(A::Tool(Tool::Pen), "Pen", &[(plain, Key::P)]),
        bind(A::Tool(Tool::Toggle), "Toggle", &[(plain, Key::T)]),
        bind(A::CycleEraser, "Eraser: 5, 25, 51, off", &[(plain, Key::E)]),
        bind(A::Tool(Tool::Figure(Figure::Line)), "Line", &[(plain, Key::L)]),
        bind(A::Tool(Tool::Figure(Figure::Rectangle)), "Rectangle", &[(plain, Key::R)]),
        bind(A::Tool(Tool::Figure(Figure::Oval)), "Oval", &[(plain, Key::O)]),
        bind(A::Tool(Tool::Select), "Select", &[(plain, Key::S)]),
        bind(A::Tool(Tool::Pan), "Pan", &[(plain, Key::M)]),
        bind(A::CycleZoom, "Zoom: in, out, off", &[(plain, Key::Z)]),
        bind(A::CycleMirror, "Mirror: 2, 4, 8, off", &[(plain, Key::K)]),
        bind(A::Mandala, "Draw a mandala", &[]),
        bind(A::Cancel, "Cancel", &[(plain, Key::Escape)]),
        bind(A::SelectAll, "Select all", &[(command, Key::A)]),
        bind(A::Cut, "Cut", &[(command, Key::X)]),
        bind(A::Copy, "Copy", &[(command, Key::C)]),
        bind(A::Paste, "Paste", &[(command, Key::V)]),
        bind(A::Delete, "Delete", &[(plain, Key::Delete), (plain, Key::Backspace)]),
        bind(A::Identify, "Identify", &[(Modifiers::SHIFT, Key::I)]),
        bind(A::Transform(Transform::Clockwise), "Rotate", &[(plain, Key::Period)]),
        bind(A::Transform(Transform::LeftToRight), "Flip left to right", &[(plain, Key::X)]),
        bind(A::Transform(Transform::TopToBottom), "Flip top to bottom", &[(plain, Key::Y)]),
        bind(A::ZoomIn, "Zoom in", &[(plain, Key::CloseBracket)]),
        bind(A::ZoomOut, "Zoom out", &[(plain, Key::OpenBracket)]),
        bind(A::Fit, "Fit the board", &[(plain, Key::F)]),
        bind(A::Grid, "Grid lines", &[(plain, Key::G)]),
        bind(A::CycleLook, "Next look", &[(plain, Key::V)]),
        bind(A::EditColors, "Palette…", &[(Modifiers::SHIFT, Key::V)]),
        bind(A::StrobeGuard, "Strobe guard", &[]),
        bind(A::HideOverlay, "Hide the controls", &[(plain, Key::H)]),
        bind(A::FullScreen, "Full screen", &[(plain, Key::F11)]),
        bind(A::Show(Worlds::Presets), "Show the presets", &[(Modifiers::SHIFT, Key::F)]),
        bind(A::Show(Worlds::Favorites), "Show the favorites", &[]),
        bind(A::Show(Worlds::Surprises), "Show surprises", &[]),
        bind(A::AskPath(FilePurpose::Open), "Open…", &[(command, Key::O)]),
        bind(A::AskPath(FilePurpose::Save), "Save as…", &[(shifted, Key::S)]),
        bind(A::SAVE, "Save", &[(command, Key::S)]),
        bind(A::AskPath(FilePurpose::Recording), "Save the recording…", &[]),
        bind(A::About(None), "About this pattern…", &[(plain, Key::I)]),
        bind(A::CopyLink, "Copy link", &[(alt, Key::C)]),
        bind(A::CopyEmbedded, "Copy as an <iframe>", &[(alt, Key::I)]),
        bind(A::CopyCommand, "Copy as a command", &[(alt | Modifiers::SHIFT, Key::C)]),
        bind(A::Export, "Export GIF or video…", &[(command, Key::E)]),
        bind(A::SCREENSHOT, "Screenshot, as on screen…", &[(plain, Key::F12)]),
        bind(A::Patterns, "Pattern library", &[(command, Key::L)]),
        bind(A::Help, "Help", &[(plain, Key::F1)]),
        bind(A::Benchmark, "Benchmark…", &[]),
        bind(A::Quit, "Quit", &[(command, Key::Q)]),
    ];
    if IS_BROWSER {
        // The browser keeps these keys for itself, so a page uses others.
        let instead = [
            (A::CLEAR, Some((alt, Key::N))),
            (A::RandomFill, Some((alt, Key::R))),
            (A::Record, Some((alt | Modifiers::SHIFT, Key::R))),
            (A::Patterns, Some((alt, Key::L))),
            (A::SCREENSHOT, Some((alt, Key::P))),
            (A::FullScreen, None),
        ];
        bindings.retain(|binding| binding.action != A::Quit);
        for binding in &mut bindings {
            if let Some((action, keys)) = instead.iter().find(|(action, _)| *action == binding.action) {
                *binding = bind(action.clone(), binding.name, keys.as_slice());
            }
        }
        bindings.push(bind(A::AskPath(FilePurpose::Page), "Save as a page…", &[(alt, Key::S)]));
    }
    bindings.extend(Color::LIVING.into_iter().zip(DIGITS).map(|(color, key)| bind(A::Color(color), color.name(), &[(plain, key)])));
    bindings
}

impl Binding {
    pub fn keys_text(&self, context: &egui::Context) -> Vec<String> {
        let spell = |keys: &KeyboardShortcut| match keys.logical_key.symbol_or_name() {
            punctuation if punctuation.len() == 1 && keys.modifiers.is_none() => punctuation.into(),
            _ => context.format_shortcut(keys),
        };
        self.keys.iter().map(spell).collect()
    }
}

/// On AZERTY and its kin the digits need Shift, and without it their keys give punctuation. They pick
/// their colors all the same. Brackets there come from AltGr, which egui does not report, and the
/// number pad's keys are arrows without Num Lock.
fn digit_under(key: Key, physical_key: Option<Key>, modifiers: Modifiers) -> Option<Key> {
    let is_meant =
        matches!(key, Key::OpenBracket | Key::CloseBracket | Key::ArrowLeft | Key::ArrowRight);
    let is_navigation = matches!(
        key,
        Key::ArrowUp | Key::ArrowDown | Key::Home | Key::End | Key::PageUp | Key::PageDown
    );
    physical_key
        .filter(|key| DIGITS.contains(key) && modifiers.is_none() && !is_meant && !is_navigation)
}

/// A key with Shift or Alt held does what it does without, unless that has a meaning of its own.
fn bound_to(bindings: &[Binding], key: Key, modifiers: Modifiers) -> Option<&Action> {
    let find = |matches: fn(&Modifiers, Modifiers) -> bool| {
        let is_pressed = |keys: &KeyboardShortcut| {
            keys.logical_key == key && matches(&modifiers, keys.modifiers)
        };
        bindings.iter().find(|binding| binding.keys.iter().any(is_pressed))
    };
    Some(&find(Modifiers::matches_exact).or_else(|| find(Modifiers::matches_logically))?.action)
}

/// Returns the actions that this frame's keys ask for, in the order typed, and consumes their events.
///
/// A held key does not repeat while the controller `is_busy`, because its work would pile up.
pub fn actions(
    context: &egui::Context,
    bindings: &[Binding],
    focus: Focus,
    is_busy: bool,
) -> Vec<Action> {
    let mut actions = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            let action = match *event {
                egui::Event::Paste(ref text) => Some(&Action::pasted(text.clone())),
                egui::Event::PasteImage(ref image) => Some(&Action::PastePicture(image.clone())),
                egui::Event::Cut => Some(&Action::Cut),
                egui::Event::Copy => Some(&Action::Copy),
                egui::Event::Key { key, .. } if focus.takes(key) => None,
                egui::Event::Key { repeat: true, .. } if is_busy => return false,
                egui::Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                    let key = digit_under(key, physical_key, modifiers).unwrap_or(key);
                    bound_to(bindings, key, modifiers)
                }
                _ => None,
            };
            actions.extend(action.cloned());
            action.is_none()
        });
        // The key that opens a text field must not also type in it.
        if actions.contains(&Action::AskText) {
            input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
        }
    });
    actions
}
