//! Starts other worlds, and opens and closes Explore.

use crate::app::{
    explorer::{Explorer, Finds, TileContext},
    state::{App, Environment},
    toasts::WORLD,
    tools::Tool,
};
use crate::{
    compositor::Figure,
    controller::{Edit, Request, StatusReport},
    engine::Setup,
    platform::random_seed,
    session::Gesture,
    world::{Command, Edges, Lesson, Origin, Pattern, Point, Preset, Recipe, Soup, Symmetry},
};

impl App {
    /// A preset without a size of its own keeps the board's size, unless that came from another preset or from
    /// growth.
    pub(super) fn start(
        &mut self,
        recipe: Recipe,
        preset: &Preset,
        Setup { size: board, edges, .. }: Setup,
    ) {
        let is_own =
            edges != Edges::Grow && Preset::ALL.iter().all(|other| other.size() != Some(board));
        let size =
            preset.size().unwrap_or(if is_own { board } else { self.environment.default_size });
        self.start_from(
            Edit::Start(Origin { recipe, size, edges: Edges::Wall }),
            recipe.soup,
            preset,
        );
    }

    pub(super) fn start_from(&mut self, start: Edit, soup: Soup, preset: &Preset) {
        self.toasts.forget(WORLD);
        self.toasts.forget_paste();
        self.panels.fill_like(soup);
        self.request(Request::Edit(start));
        self.tools.mirror(soup.symmetry);
        self.viewport.camera.goal.fit();
        self.set_up_for(preset);
    }

    pub(super) fn start_lesson(&mut self, lesson: &Lesson) {
        self.command(Command::Load(lesson.world().into()), Gesture::Begins);
        self.request(Request::Play(false));
        self.dialogs.help_open = false;
        self.viewport.camera.goal.fit();
        self.toasts.info(format!("{} Play it, or step through it.", lesson.sentence));
    }

    pub(super) fn set_up_mandala(&mut self) {
        self.command(Command::Clear, Gesture::Begins);
        self.command(Command::SetRule(Preset::CRYSTALS.rule()), Gesture::Continues);
        self.set_up_for(Preset::CRYSTALS);
        self.tools.choose(Tool::Figure(Figure::Oval));
        self.tools.mirror(Symmetry::Eightfold);
        self.viewport.camera.goal.fit();
        self.toasts
            .info("Drag out some rings and boxes, and watch them grow. Try other colors too.");
    }

    /// Puts words on a cleared board, and hands the user the spore gun in another color.
    pub(super) fn start_from_words(&mut self, cells: Pattern, at: Point) {
        self.command(Command::Clear, Gesture::Begins);
        self.command(Command::SetRule(Preset::BLOOM.rule()), Gesture::Continues);
        self.command(Command::Paste { pattern: cells.into(), at }, Gesture::Continues);
        self.set_up_for(Preset::BLOOM);
        self.tools.choose(Tool::Gun);
        self.tools.color = self.tools.color.after(5);
        self.viewport.camera.goal.fit();
        self.toasts.info(
            "Now drag toward a letter to shoot spores. A spore gives its color to the whole group that it hits.",
        );
    }

    /// The soup that the fill controls are set to.
    pub(super) fn fill_with(&self, seed: u32) -> Soup {
        Soup {
            seed,
            first_color: self.tools.color,
            symmetry: self.tools.symmetry,
            ..self.panels.soup()
        }
    }

    /// The board's rule, with the soup that its world came from if that is known.
    pub fn current_recipe(&self, report: &StatusReport) -> Recipe {
        Recipe::of_soup(report.setup.rule, report.soup.unwrap_or(self.fill_with(report.setup.seed)))
    }

    pub(super) fn open_explorer(&mut self, report: &StatusReport) -> &mut Explorer {
        self.refresh_lists();
        let current = self.current_recipe(report);
        self.explorer.get_or_insert_with(|| {
            self.tools.cancel();
            self.controller.send(Request::Play(false));
            let Environment { gpu, context, platform, .. } = &self.environment;
            let tiles = TileContext {
                display: gpu.clone(),
                clock: platform.clock.clone(),
                context: context.clone(),
            };
            // The seed is short, so that it is easy to note down.
            let finds =
                self.last_finds.take().unwrap_or_else(|| Finds::new(random_seed() % 100_000));
            Explorer::new(current, report.playing, finds, tiles)
        })
    }

    pub(super) fn close_explorer(&mut self) {
        if let Some(explorer) = self.explorer.take() {
            if explorer.was_playing {
                self.controller.send(Request::Play(true));
            }
            self.last_finds = Some(explorer.finds);
        }
    }
}
