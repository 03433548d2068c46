//! The pattern library.

use std::{collections::HashMap, path::Path};

use egui::{Color32, ColorImage, TextureHandle, Ui, vec2};

use crate::{
    app::{actions::Action, driver::Purpose, panels::counted, state::App, tools::Tool},
    formats::{self, Header, NamedPattern, Run, rle},
    render::color32,
    store::{Library, StoreError, classics},
    world::Pattern,
};

const THUMBNAIL: i64 = 64;

pub struct LibraryDialog {
    pub open: bool,
    library: Option<Library>,
    /// Sorted by rule.
    own: Vec<NamedPattern>,
    name: String,
    /// By the pattern's cells.
    thumbnails: HashMap<String, TextureHandle>,
}

enum Choice {
    Pick(NamedPattern),
    Remove(NamedPattern),
}

impl LibraryDialog {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self {
            open: false,
            library: data_folder.map(Library::new),
            own: Vec::new(),
            name: String::new(),
            thumbnails: HashMap::new(),
        }
    }
}

impl App {
    pub fn toggle_library(&mut self) {
        self.dialogs.library.open ^= true;
        if self.dialogs.library.open {
            self.with_library(|_| Ok(()));
        }
    }

    /// Does something to the library and reads it again. A failure is shown.
    fn with_library<T>(
        &mut self,
        change: impl FnOnce(&Library) -> Result<T, StoreError>,
    ) -> Option<T> {
        let dialog = &mut self.dialogs.library;
        let Some(library) = &dialog.library else {
            self.toasts.error("There is no data folder for the library; set SPORELIFE_DATA.");
            return None;
        };
        let outcome = change(library).and_then(|value| Ok((value, library.patterns()?)));
        let (value, patterns) = outcome.inspect_err(|error| self.toasts.error(error)).ok()?;
        dialog.own = patterns;
        dialog.own.sort_by_cached_key(|pattern| pattern.rule.to_string());
        Some(value)
    }

    pub fn add_to_library(&mut self, patterns: Vec<NamedPattern>) {
        let offered = patterns.len();
        if let Some(added) = self.with_library(|library| library.add(patterns)) {
            let known = if added < offered {
                format!("; {} already there", offered - added)
            } else {
                String::new()
            };
            self.toasts
                .info(format!("Added {} to the library{known}.", counted(added as u64, "pattern")));
            self.dialogs.library.open = true;
        }
    }

    pub fn keep_in_library(&mut self, name: String, pattern: &Pattern) {
        if pattern.is_blank() {
            return self.toasts.error("The selection has no living cells.");
        }
        self.add_to_library(vec![NamedPattern {
            name,
            rule: self.report.setup.rule,
            cells: rle::body(rle::spans_of(pattern)),
        }]);
    }

    pub(super) fn show_library(&mut self) {
        let (mut open, mut choice) = (self.dialogs.library.open, None);
        let height = (self.context.content_rect().height() - 160.0).min(460.0);
        self.window("Patterns", 380.0).open(&mut open).default_height(height).show(
            &self.context.clone(),
            |ui| {
                self.save_row(ui);
                let LibraryDialog { own, thumbnails, .. } = &mut self.dialogs.library;
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    for group in own.chunk_by(|a, b| a.rule == b.rule) {
                        show_group(ui, group, true, thumbnails, &mut choice);
                    }
                    show_group(ui, &classics(), false, thumbnails, &mut choice);
                });
            },
        );
        self.dialogs.library.open = open;
        match choice {
            Some(Choice::Pick(pattern)) => self.pick(&pattern),
            Some(Choice::Remove(pattern))
                if self.with_library(|library| library.remove(&pattern)).is_some() =>
            {
                self.toasts.offer(
                    format!("Removed “{}”.", pattern.name),
                    "Put it back",
                    Action::Import(vec![pattern]),
                );
            }
            _ => {}
        }
    }

    fn save_row(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let name = &mut self.dialogs.library.name;
            let field = egui::TextEdit::singleline(name)
                .hint_text("Name")
                .desired_width(ui.available_width() - 190.0);
            let field = ui.add(field).accessible_name("Pattern name");
            let entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            let ready = self.tools.selection.is_some() && !name.trim().is_empty();
            let save = ui.add_enabled(ready, egui::Button::new("Save selection"));
            if save.on_disabled_hover_text("Select some cells and give them a name").clicked()
                || (ready && entered)
            {
                self.tools.copy(Purpose::Library(std::mem::take(name).trim().into()));
                self.send_tool_requests();
            }
            if ui
                .button("Import…")
                .on_hover_text("A pattern library from the browser game")
                .clicked()
            {
                self.perform(Action::Open);
            }
        });
    }

    fn pick(&mut self, pattern: &NamedPattern) {
        match formats::read_pattern(&format!("x = 0\n{}", pattern.cells)) {
            Ok(cells) => self.tools.choose(Tool::Paste(cells.into())),
            Err(error) => {
                return self.toasts.error(format!("“{}” is damaged: {error}", pattern.name));
            }
        }
        self.dialogs.library.open = false;
        if pattern.rule != self.report.setup.rule {
            self.toasts.offer(
                format!("“{}” was made for {}.", pattern.name, pattern.rule),
                "Use that rule",
                Action::UseRule(pattern.rule),
            );
        }
    }
}

/// Patterns of one rule.
fn show_group(
    ui: &mut Ui,
    patterns: &[NamedPattern],
    is_own: bool,
    thumbnails: &mut HashMap<String, TextureHandle>,
    choice: &mut Option<Choice>,
) {
    ui.add_space(4.0);
    ui.strong(format!("{}  ·  {}", if is_own { "Yours" } else { "Classics" }, patterns[0].rule));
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
                    thumbnail(&pattern.cells),
                    egui::TextureOptions::NEAREST,
                )
            };
            let texture = thumbnails.entry(pattern.cells.clone()).or_insert_with(load);
            let (painter, look) = (ui.painter_at(rect), ui.style().interact(&card));
            painter.rect_filled(rect, 4.0, look.weak_bg_fill);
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
                look.text_color(),
                80.0,
            );
            painter.galley(
                rect.center_top() + vec2(-name.size().x / 2.0, 74.0),
                name,
                look.text_color(),
            );

            let card = card.on_hover_text(if is_own {
                format!("{}\nRight-click to remove", pattern.name)
            } else {
                pattern.name.clone()
            });
            if card.clicked() {
                *choice = Some(Choice::Pick(pattern.clone()));
            }
            if is_own {
                card.context_menu(|ui| {
                    if ui.button("Remove").clicked() {
                        *choice = Some(Choice::Remove(pattern.clone()));
                    }
                });
            }
        }
    });
}

/// Drawn from the runs, so that a vast, sparse pattern costs no more than a small one.
fn thumbnail(cells: &str) -> ColorImage {
    let mut runs = Vec::new();
    // A damaged pattern shows what there is of it, and says what is wrong when it is picked.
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
    let mut image = ColorImage::filled([THUMBNAIL as usize; 2], Color32::BLACK);
    for run in &runs {
        for y in pixels(rows, run.y, 1) {
            pixels(columns, run.x, run.length).for_each(|x| image[(x, y)] = color32(run.color));
        }
    }
    image
}
