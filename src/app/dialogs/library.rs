//! The pattern library.

use std::collections::HashMap;

use egui::{Color32, ColorImage, TextureHandle, Ui, vec2};

use super::floating::Floating;
use crate::{
    app::{
        action::{Action, FilePurpose},
        view::View,
        widgets::menu,
    },
    compositor::color32,
    controller::{Request, UserDataRequest},
    formats::{Header, NamedPattern, Run, rle},
    storage::{classics, finds, specimens},
    world::{Color, Palette},
};

const THUMBNAIL: i64 = 64;
const YOURS: &str = "Yours";

#[derive(Default)]
pub struct LibraryDialog {
    pub open: bool,
    /// The user's own patterns, sorted by rule.
    own: Vec<NamedPattern>,
    name: String,
    scrolls_to_top: bool,
    /// The key is the pattern's RLE and the palette.
    thumbnails: HashMap<(String, Palette), TextureHandle>,
}

impl LibraryDialog {
    pub fn set_patterns(&mut self, patterns: Vec<NamedPattern>) {
        self.own = patterns;
        self.own.sort_by_cached_key(|pattern| pattern.rule.to_string());
    }

    /// Opens the dialog where the user's own patterns are.
    pub fn open_at_top(&mut self) {
        (self.open, self.scrolls_to_top) = (true, true);
    }

    pub fn patterns(&self) -> &[NamedPattern] {
        &self.own
    }

    pub fn show(&mut self, context: &egui::Context, view: &View<'_>) -> Option<Action> {
        let Self { open, own, name, scrolls_to_top, thumbnails } = self;
        let window = Floating::new(context, "Patterns", 380.0).tall(460.0);
        window.show(open, |ui| {
            let mut choice = ui.horizontal(|ui| save_row(ui, view, name)).inner;
            let area = egui::ScrollArea::vertical().auto_shrink(false);
            let area = if std::mem::take(scrolls_to_top) {
                area.vertical_scroll_offset(0.0)
            } else {
                area
            };
            area.show(ui, |ui| {
                for (title, patterns) in [
                    (YOURS, &*own),
                    ("Classics", &classics()),
                    ("In color", &specimens()),
                    ("Found in soups", &finds()),
                ] {
                    for group in patterns.chunk_by(|a, b| a.rule == b.rule) {
                        show_group(ui, group, title, view.palette(), thumbnails, &mut choice);
                    }
                }
            });
            choice
        })?
    }
}

fn save_row(ui: &mut Ui, view: &View<'_>, name: &mut String) -> Option<Action> {
    let field = egui::TextEdit::singleline(name)
        .hint_text("Name")
        .min_size(ui.spacing().interact_size)
        .desired_width(ui.available_width() - if view.is_touch { 220.0 } else { 190.0 });
    let field = ui.add(field).accessible_name("Pattern name");
    let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    let ready = view.can(&Action::AddToLibrary(String::new())) && !name.trim().is_empty();
    let save = ui.add_enabled(ready, egui::Button::new("Save selection"));
    let save = save.on_disabled_hover_text("Select some cells and give them a name");
    let import = ui.button("Import…").on_hover_text("A pattern library from the browser game");
    if save.clicked() || (ready && entered) {
        return Some(Action::AddToLibrary(std::mem::take(name).trim().into()));
    }
    import.clicked().then_some(Action::AskPath(FilePurpose::Open))
}

fn removal(patterns: &[NamedPattern]) -> Action {
    Action::Request(Request::UserData(UserDataRequest::Remove(patterns.into())))
}

fn entry_clicked<const N: usize>(ui: &mut Ui, entries: [(&str, Action); N]) -> Option<Action> {
    let clicked = entries.map(|(name, action)| ui.button(name).clicked().then_some(action));
    clicked.into_iter().flatten().next().inspect(|_| ui.close())
}

fn group_menu(ui: &mut Ui, patterns: &[NamedPattern]) -> Option<Action> {
    let (rule, mut chosen) = (patterns[0].rule, None);
    let entries = |ui: &mut Ui| {
        chosen = entry_clicked(
            ui,
            [
                ("Rename the group…", Action::RenameGroup(rule)),
                ("Export the group…", Action::AskPath(FilePurpose::Library(Some(rule)))),
                ("Export all groups…", Action::AskPath(FilePurpose::Library(None))),
                ("Remove the group", removal(patterns)),
            ],
        )
    };
    menu(ui, egui::Button::new("•••"), entries)
        .accessible_name(format!("Choices for the group of {rule}"));
    chosen
}

/// Shows the patterns of one rule.
fn show_group(
    ui: &mut Ui,
    patterns: &[NamedPattern],
    title: &str,
    palette: Palette,
    thumbnails: &mut HashMap<(String, Palette), TextureHandle>,
    choice: &mut Option<Action>,
) {
    ui.add_space(4.0);
    let (is_own, NamedPattern { rule, group, .. }) = (title == YOURS, &patterns[0]);
    let heading =
        |ui: &mut Ui| ui.strong(format!("{}  ·  {rule}", group.as_deref().unwrap_or(title)));
    let own_menu = |ui: &mut Ui| is_own.then(|| group_menu(ui, patterns)).flatten();
    let (_, chosen) = egui::Sides::new().shrink_left().truncate().show(ui, heading, own_menu);
    *choice = chosen.or(choice.take());
    ui.horizontal_wrapped(|ui| {
        for pattern in patterns {
            let (rect, card) = ui.allocate_exact_size(vec2(84.0, 104.0), egui::Sense::click());
            card.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &pattern.name));
            if !ui.is_rect_visible(rect) {
                continue;
            }
            let load = || {
                ui.ctx().load_texture(
                    "thumbnail",
                    thumbnail(&pattern.cells, palette),
                    egui::TextureOptions::NEAREST,
                )
            };
            let texture = thumbnails.entry((pattern.cells.clone(), palette)).or_insert_with(load);
            let (painter, style) = (ui.painter_at(rect), ui.style().interact(&card));
            painter.rect_filled(rect, 4.0, style.weak_bg_fill);
            let picture = egui::Rect::from_min_size(
                rect.min + vec2(10.0, 6.0),
                egui::Vec2::splat(THUMBNAIL as f32),
            );
            painter.image(
                texture.id(),
                picture,
                egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
                Color32::WHITE,
            );
            let name = painter.layout(
                pattern.name.clone(),
                egui::FontId::proportional(11.0),
                style.text_color(),
                80.0,
            );
            painter.galley(
                rect.center_top() + vec2(-name.size().x / 2.0, 74.0),
                name,
                style.text_color(),
            );

            let lines = [
                Some(&*pattern.name),
                pattern.description.as_deref(),
                is_own.then_some("Right-click to rename or remove"),
            ];
            let card =
                card.on_hover_text(lines.into_iter().flatten().collect::<Vec<_>>().join("\n"));
            if card.clicked() {
                *choice = Some(Action::PickPattern(pattern.clone()));
            }
            if is_own {
                card.context_menu(|ui| {
                    let entries = [
                        ("Rename…", Action::RenamePattern(pattern.clone())),
                        ("Remove", removal(std::slice::from_ref(pattern))),
                    ];
                    *choice = entry_clicked(ui, entries).or(choice.take());
                });
            }
        }
    });
}

/// A thumbnail is drawn from the RLE's runs, so that a vast, sparse pattern costs no more than a small one.
fn thumbnail(cells: &str, palette: Palette) -> ColorImage {
    let mut runs = Vec::new();
    // A damaged pattern is drawn as far as it can be read. Its error is shown when it is picked.
    _ = rle::scan(cells, &mut Header::default(), &mut |run| runs.push(run));
    let span = |start: fn(&Run) -> i64, end: fn(&Run) -> i64| {
        let first = runs.iter().map(start).min().unwrap_or_default();
        (first as f64, (runs.iter().map(end).max().unwrap_or(1) - first) as f64)
    };
    let (columns, rows) =
        (span(|run| run.x, |run| run.x + run.length), span(|run| run.y, |run| run.y + 1));
    let scale = ((THUMBNAIL - 4) as f64 / columns.1.max(rows.1)).min(8.0);
    let scale = if scale > 1.0 { scale.floor() } else { scale };
    let pixels = |(first, extent): (f64, f64), start: i64, length: i64| {
        let pixel =
            |cell: i64| ((cell as f64 - first - extent / 2.0) * scale) + THUMBNAIL as f64 / 2.0;
        pixel(start) as usize..(pixel(start + length) as usize).max(pixel(start) as usize + 1)
    };
    let mut image = ColorImage::filled([THUMBNAIL as usize; 2], color32(palette, Color::Empty));
    for run in &runs {
        for y in pixels(rows, run.y, 1) {
            pixels(columns, run.x, run.length)
                .for_each(|x| image[(x, y)] = color32(palette, run.color));
        }
    }
    image
}
