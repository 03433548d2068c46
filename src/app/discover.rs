//! The ways to another world or rule: Explore, surprises and mutations.

use super::{
    explorer::{Explorer, TileContext},
    job::Job,
    state::App,
    toasts::WORLD,
};
use crate::{
    controller::{Edit, Request, StatusReport},
    engine::Setup,
    platform::{Cores, random_seed},
    search::{Finder, SearchGoal},
    session::Gesture,
    world::{Command, Edges, Origin, Preset, Recipe, Rule, Soup, WorldOptions},
};

/// Rules that a surprise is the best of, and that a mutation is.
const SURPRISE_EFFORT: usize = 30;
const MUTATION_EFFORT: usize = 2;

impl App {
    /// As the controls have it.
    pub fn fill_with(&self, seed: u32) -> Soup {
        Soup { seed, symmetry: self.tools.symmetry, ..self.panels.soup() }
    }

    /// With the soup that the world came from, where that is known.
    pub fn current_recipe(&self, report: &StatusReport) -> Recipe {
        let soup = report.soup.filter(|soup| soup.percent > 0);
        Recipe::of_soup(report.setup.rule, soup.unwrap_or(self.fill_with(report.setup.seed)))
    }

    pub fn open_explorer(&mut self, report: &StatusReport) {
        let (display, context) = (self.environment.gpu.clone(), self.environment.context.clone());
        let tile_context =
            TileContext { display, clock: self.environment.platform.clock.clone(), context };
        // Short, so that it is easy to note down.
        let seed = random_seed() % 100_000;
        self.explorer =
            Some(Explorer::new(self.current_recipe(report), report.playing, seed, tile_context));
        self.tools.cancel();
        self.controller.send(Request::Play(false));
    }

    pub fn close_explorer(&mut self) {
        if self.explorer.take().is_some_and(|explorer| explorer.was_playing) {
            self.controller.send(Request::Play(true));
        }
    }

    /// A preset without a size of its own keeps the board's, unless that was another preset's or has grown.
    pub fn start(
        &mut self,
        recipe: Recipe,
        preset: &Preset,
        Setup { size: board, edges, .. }: Setup,
    ) {
        let is_own =
            edges != Edges::Grow && Preset::ALL.iter().all(|other| other.size() != Some(board));
        let size =
            preset.size().unwrap_or(if is_own { board } else { self.environment.default_size });
        self.start_from(Origin { recipe, size, edges: Edges::Wall }, preset);
    }

    pub fn start_linked(&mut self, choices: WorldOptions) {
        self.start_from(
            choices.origin(self.environment.default_size, random_seed()),
            choices.preset(),
        );
    }

    fn start_from(&mut self, origin: Origin, preset: &Preset) {
        self.toasts.forget(WORLD);
        self.forget_paste();
        self.panels.fill_like(origin.recipe.soup);
        self.request(Request::Edit(Edit::Start(origin)));
        self.tools.mirror(origin.recipe.soup.symmetry);
        self.viewport.camera.goal.fit();
        self.set_up_for(preset);
    }

    pub fn take_rule(&mut self, rule: Rule) {
        self.controller.send(Request::Edit(Edit::Command(Command::SetRule(rule), Gesture::Begins)));
        self.controller.send(Request::Play(true));
    }

    pub fn look_for(&mut self, goal: SearchGoal) {
        let effort = if goal == SearchGoal::Surprises { SURPRISE_EFFORT } else { MUTATION_EFFORT };
        self.jobs.find.get_or_insert_with(|| {
            Job::run("Looking for a rule", async move |progress| {
                let mut finder = Finder::new(goal, random_seed());
                let find = finder.next(effort, &Cores::all(), &progress.cancel).await;
                find.ok_or_else(|| "nothing near this rule is lively".into())
            })
        });
    }

    pub fn take_find(&mut self) {
        let is_wanted =
            self.jobs.find.as_ref().is_some_and(|job| !job.progress.cancel.is_requested());
        let board = self.latest.report.as_ref().map(|report| report.setup);
        match Job::finished(&mut self.jobs.find).filter(|_| is_wanted).zip(board) {
            Some((Ok(find), board)) if find.change.is_empty() => {
                self.start(find.recipe, Preset::DEFAULT, board);
                self.toasts.replace("find", format!("A surprise: {}", find.recipe.rule));
            }
            Some((Ok(find), _)) => {
                self.take_rule(find.recipe.rule);
                self.toasts
                    .replace("find", format!("Mutated: {}, to {}", find.change, find.recipe.rule));
            }
            Some((Err(problem), _)) => self.toasts.info(problem),
            None => {}
        }
    }
}
