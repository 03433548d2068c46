//! Explore: a grid of small worlds to choose from, in place of the board and its panels.

mod grid;
mod tiles;

use egui::{Align2, Rect, Ui};
use glam::{DVec2, UVec2};
pub use tiles::TileContext;
use tiles::{Shown, TILES, TileSource, Tiles};

use super::{
    action::{Action, ExplorerTab},
    view::View,
    widgets::to_pixels,
};
use crate::{
    render::{Camera, FrameContent, Scene},
    search::{SearchGoal, TILE_SIZE},
    world::{Preset, Recipe},
};

const ROOM_FOR_ONE_ROW: f32 = 770.0;

/// The last search, which outlasts Explore so that its worlds are still there after one has been tried.
pub struct Finds {
    goal: SearchGoal,
    seed: u32,
    /// The last search that ended, and its worlds with their titles.
    found: Option<(TileSource, Vec<(String, Recipe)>)>,
}

impl Finds {
    pub fn new(seed: u32) -> Self {
        Self { goal: SearchGoal::Surprises, seed, found: None }
    }

    /// Returns a source of the same worlds, which spares the search if they are known.
    fn quickest(&self, source: &TileSource) -> TileSource {
        let known = self.found.as_ref().filter(|(searched, _)| searched == source);
        known.map_or_else(|| source.clone(), |(_, worlds)| TileSource::Given(worlds.clone()))
    }
}

pub struct Explorer {
    topic: ExplorerTab,
    /// The board's rule and soup.
    current: Recipe,
    /// The board was playing when Explore opened, and resumes when it closes.
    pub was_playing: bool,
    pub finds: Finds,
    /// The page of presets or favorites that is shown.
    page: usize,
    playing: Option<(TileSource, Tiles)>,
    tile_context: TileContext,
    /// What the last frame showed, and its top-left pixel.
    pub content: Option<(FrameContent, UVec2)>,
}

impl Explorer {
    pub fn new(
        current: Recipe,
        was_playing: bool,
        finds: Finds,
        tile_context: TileContext,
    ) -> Self {
        let topic = ExplorerTab::Found(finds.goal);
        Self {
            topic,
            current,
            was_playing,
            finds,
            page: 0,
            playing: None,
            tile_context,
            content: None,
        }
    }

    pub fn turn_to(&mut self, topic: ExplorerTab) {
        (self.topic, self.page) = (topic, 0);
        if let ExplorerTab::Found(goal) = topic {
            self.finds.goal = goal;
        }
    }

    /// Fills all the space that is left in `ui`.
    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<Action> {
        let named: Vec<_> = match self.topic {
            ExplorerTab::Found(_) => Vec::new(),
            ExplorerTab::Presets => {
                Preset::ALL.iter().map(|it| (it.name.into(), it.recipe(self.finds.seed))).collect()
            }
            ExplorerTab::Favorites => {
                view.favorites.iter().map(|it| (it.name.clone(), it.recipe)).collect()
            }
        };
        let pages = named.len().div_ceil(TILES).max(1);
        self.page = self.page.min(pages - 1);
        let source = match self.topic {
            ExplorerTab::Found(goal) => TileSource::Found(goal, self.finds.seed),
            _ => TileSource::Given(named.into_iter().skip(self.page * TILES).take(TILES).collect()),
        };
        self.playing.take_if(|(playing, _)| *playing != source);
        let (_, tiles) = self.playing.get_or_insert_with(|| {
            (source.clone(), Tiles::start(self.finds.quickest(&source), self.tile_context.clone()))
        });
        let shown = tiles.shown(view.look().detail());
        if shown.is_complete && matches!(source, TileSource::Found(..)) {
            let worlds = shown.tiles.iter().map(|tile| (tile.title.clone(), tile.recipe));
            self.finds.found = Some((source, worlds.collect()));
        }

        let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 5));
        let header = egui::Panel::top("explorer").frame(frame).resizable(false);
        let action = header.show(ui, |ui| self.header(ui, view, pages)).inner;
        action.or(self.grid(ui, view, &shown))
    }

    fn header(&mut self, ui: &mut Ui, view: &View<'_>, pages: usize) -> Option<Action> {
        let neighbors = format!("One change away from {}", self.current.rule);
        let mut tabs = vec![
            (
                "Surprises",
                "Rules made up by chance".into(),
                ExplorerTab::Found(SearchGoal::Surprises),
            ),
            ("Neighbors", neighbors, ExplorerTab::Found(SearchGoal::Neighbors(self.current))),
            ("Presets", "The program's own".into(), ExplorerTab::Presets),
            ("Favorites", "Those that you have starred".into(), ExplorerTab::Favorites),
        ];
        let last = ExplorerTab::Found(self.finds.goal);
        match self.finds.goal {
            SearchGoal::Similar(parent) => {
                tabs.push(("Alike", format!("Bred from {}", parent.rule), last))
            }
            SearchGoal::Neighbors(parent) if parent != self.current => {
                tabs.push(("Before", format!("One change away from {}", parent.rule), last))
            }
            _ => {}
        }
        let mut action = None;
        ui.horizontal_wrapped(|ui| {
            for (name, about, topic) in &tabs {
                let tab = ui.selectable_label(*topic == self.topic, *name).on_hover_text(about);
                if tab.accessible_name(format!("{name} tab")).clicked() {
                    action = Some(Action::Explore(*topic));
                }
            }
            if view.compact && ui.max_rect().width() < ROOM_FOR_ONE_ROW {
                ui.end_row()
            } else {
                _ = ui.separator()
            }
            if ui.button("⏴ Board").on_hover_text("Back to the board  (Esc)").clicked() {
                action = Some(Action::ToggleExplorer);
            }
            if matches!(self.topic, ExplorerTab::Found(_)) {
                self.finds.seed =
                    self.finds.seed.wrapping_add(ui.button("Twelve more").clicked().into());
                ui.label("Seed");
                super::inputs::number(ui, &mut self.finds.seed, |it| it)
                    .accessible_name("Seed of the grid");
            } else if pages > 1
                && ui.button(format!("Page {} of {pages} ⏵", self.page + 1)).clicked()
            {
                self.page = (self.page + 1) % pages;
            }
            if !view.compact {
                tabs.iter()
                    .filter(|it| it.2 == self.topic)
                    .for_each(|(_, about, _)| _ = ui.weak(about));
            }
        });
        action
    }

    fn grid(&mut self, ui: &mut Ui, view: &View<'_>, shown: &Shown) -> Option<Action> {
        let area = ui.available_rect_before_wrap();
        let (squares, have_labels) = grid::layout(area, view.is_touch);
        let corner = to_pixels(area.min, ui).round();
        // All tiles have one size, so that they can be drawn through the same textures.
        let side = DVec2::splat(to_pixels(squares[0].size().to_pos2(), ui).x.floor().max(1.0));
        let scene = |(square, tile): (&Rect, &tiles::Tile)| {
            let scene = Scene::plain(
                tile.board.clone()?,
                Camera::fitting(TILE_SIZE, side),
                view.look(),
                view.palette(),
            );
            Some(((to_pixels(square.min, ui).round() - corner).as_uvec2(), scene))
        };
        let scenes = squares.iter().zip(&shown.tiles).filter_map(scene).collect();
        let size = (to_pixels(area.max, ui).round() - corner).as_uvec2().max(UVec2::ONE);
        self.content = Some((FrameContent::Grid { size, scenes }, corner.as_uvec2()));

        let (font, color) = (egui::FontId::proportional(14.0), ui.visuals().weak_text_color());
        let say =
            |at, text| ui.painter().text(at, Align2::CENTER_CENTER, text, font.clone(), color);
        match (shown.is_complete, shown.tiles.len(), self.topic) {
            (false, found, ExplorerTab::Found(_)) => {
                squares[found..].iter().for_each(|it| _ = say(it.center(), "looking…"))
            }
            (true, 0, ExplorerTab::Found(_)) => {
                _ = say(area.center(), "Nothing near this rule is lively.")
            }
            (true, 0, _) => _ = say(area.center(), "Star a world to keep it here."),
            _ => {}
        }
        let cards = squares.into_iter().zip(&shown.tiles);
        cards.fold(None, |action, (square, tile)| {
            grid::card(ui, view, square, tile, have_labels).or(action)
        })
    }
}
