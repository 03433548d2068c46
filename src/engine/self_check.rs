//! The self-check: small built-in worlds that an adapter must get right before it is given a real one.

use futures_lite::future::try_zip;
use futures_util::future::try_join_all;

use super::{
    EngineError, Gpu, Processor, Setup, Simulation,
    gpu::{
        ShownWords, circuit_source::SAMPLE_TABLE, kernels::Sets, path::ComputePath, tuning::Tuning,
    },
};
use crate::world::{
    Color, Command, Edges, GenerationsRule, Heading, Mover, Point, Region, Shape, Size, Soup,
    World, draw_data::DrawDetail, traces::TRACED_GENERATIONS,
};

/// This board has several words and tiles each way, with a part of one left over.
const BOARD: Size = Size::clamped(100, 70);
const INNER: Region = (Point { x: 37, y: 9 }, Point { x: 70, y: 66 });
/// No check takes nearly this many submissions. The limit ends one whose flood fill would never end.
const MAX_WAITS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SelfCheck {
    /// Checks one of the ways to compute a generation.
    Advance(ComputePath),
    /// Checks painting, erasing, counting, and finding the living cells.
    Edits,
    /// Checks the traces, which the glow looks draw from, and the textures that all looks draw from.
    Traces,
}

impl SelfCheck {
    pub const ALL: [Self; 10] = [
        Self::Advance(ComputePath::Full(Sets::Any)),
        Self::Advance(ComputePath::Full(Sets::BuiltIn)),
        Self::Advance(ComputePath::NoMovers(Sets::Any)),
        Self::Advance(ComputePath::Colors(Sets::Any)),
        Self::Advance(ComputePath::Colors(Sets::BuiltIn)),
        Self::Advance(ComputePath::Life { is_conway: false }),
        Self::Advance(ComputePath::Life { is_conway: true }),
        Self::Advance(ComputePath::Generations(SAMPLE_TABLE)),
        Self::Edits,
        Self::Traces,
    ];

    /// Returns the checks for a world that will only advance, covering every path that it may come to take.
    pub fn for_advancing(setup: &Setup, has_movers: bool) -> Vec<Self> {
        let paths =
            [(has_movers, false), (false, false), (false, true)].map(|(has_movers, all_white)| {
                Self::Advance(match ComputePath::choose(setup, has_movers, all_white) {
                    // The check with movers has all the same stages.
                    ComputePath::NoMovers(Sets::BuiltIn) => ComputePath::Full(Sets::BuiltIn),
                    ComputePath::Generations(_) => ComputePath::Generations(SAMPLE_TABLE),
                    path => path,
                })
            });
        let is_needed = |check: &Self| {
            paths.contains(check) || (*check, setup.edges) == (Self::Edits, Edges::Grow)
        };
        Self::ALL.into_iter().filter(is_needed).collect()
    }

    pub fn for_world(world: &World) -> Vec<Self> {
        Self::for_advancing(&Setup::of(world), !world.movers().is_empty())
    }

    pub fn name(self) -> &'static str {
        self.recipe().0
    }

    /// Returns the check's name, its nine-color rule, and the digest that it must end with.
    #[rustfmt::skip]
    fn recipe(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Advance(ComputePath::Full(Sets::BuiltIn) | ComputePath::NoMovers(Sets::BuiltIn)) => ("default", "B3/S23/E4/D5/R3/M/F", "cdd4b3619775e7f3-fcd1bfd834be3218-ed28f62ae3b87848"),
            Self::Advance(ComputePath::Colors(Sets::BuiltIn) | ComputePath::FusedColors(Sets::BuiltIn) | ComputePath::FusedWhite(Sets::BuiltIn)) => ("default-colors", "B3/S23/E4/D5", "11ad2f4652a0f33e-caa4c737b94a58e5-cbf29ce484222325"),
            Self::Advance(ComputePath::Full(Sets::Any)) => ("spores", "B3/S2345/E456/R3/M/F", "8acb52cc6d1e6faf-ad24ed7b83dba889-3e7d92c5c6e0bd8e"),
            Self::Advance(ComputePath::NoMovers(Sets::Any)) => ("fights", "B3/S2345/E456/R3/F", "454f33d22b9bcc67-5e787adf66bc9a86-cbf29ce484222325"),
            Self::Advance(ComputePath::Colors(Sets::Any) | ComputePath::FusedColors(Sets::Any) | ComputePath::FusedWhite(Sets::Any)) => ("colors", "B23/S23/E4/D5", "05175e3b69062a85-caa4c737b94a58e5-cbf29ce484222325"),
            Self::Advance(ComputePath::Life { is_conway: false }) => ("life", "B36/S125", "22dc347acd98ef09-2349a5656f897e65-cbf29ce484222325"),
            Self::Advance(ComputePath::Life { is_conway: true }) => ("conway", "B3/S23", "c64dc029194dcc3b-9213f0ec13614325-cbf29ce484222325"),
            Self::Advance(ComputePath::Generations(_) | ComputePath::FusedGenerations(_)) => ("generations", "B/S", "e3ff584ce6b9282e-caa4c737b94a58e5-cbf29ce484222325"),
            Self::Traces => ("traces", "B3/S2345/E456/R3/M/F", "1ccd43fbb4fb898c-6a1884624414b447-5000cc486f647b33"),
            Self::Edits => ("edits", "B3/S23", "f4c628ceb29b0679-caa4c737b94a58e5-ffd129983f7b5da1"),
        }
    }

    fn soup(self) -> (Size, Soup) {
        match self {
            Self::Advance(ComputePath::Life { is_conway }) => {
                (Size::clamped(if is_conway { 128 } else { 117 }, 40), Soup::of(35, 1, 1))
            }
            Self::Advance(ComputePath::Generations(_)) => (BOARD, Soup::of(30, 2, 1)),
            _ => (BOARD, Soup::of(85, 9, 1)),
        }
    }

    fn start(self) -> World {
        let rule = match self {
            Self::Advance(ComputePath::Generations(table)) => {
                GenerationsRule::new(table, 10).map(Into::into)
            }
            _ => self.recipe().1.parse(),
        };
        let rule = rule.expect("a test runs every check");
        let mut world = World::soup(self.soup().0, rule, Edges::Wall, self.soup().1);
        if self == Self::Edits {
            let mover = |id| {
                let at = BOARD.point(id as usize * 53);
                Mover { at, heading: Heading::N, color: Color::Cyan, age: 0, id }
            };
            world.set_movers((0..99).map(mover).collect());
        }
        world
    }

    fn commands(self) -> Vec<Command> {
        let (near, far) = (Point::new(3, 5), Point::new(70, 64));
        match self {
            // Each odd advance ends with a single generation, so this goes from one kind of strips to the other and back.
            Self::Advance(ComputePath::Colors(_) | ComputePath::Generations(_)) => vec![
                Command::Advance(3),
                Command::Advance(35),
                Command::SetEdges(Edges::Wrap),
                Command::Advance(9),
            ],
            Self::Advance(_) => {
                vec![Command::Advance(11), Command::SetEdges(Edges::Wrap), Command::Advance(17)]
            }
            Self::Traces => vec![
                Command::Advance(11),
                Command::Erase { path: vec![near, far], diameter: 25 },
                Command::Advance(3),
            ],
            Self::Edits => vec![
                Command::Paint { shape: Shape::Oval(near, far), color: Color::Magenta },
                Command::Erase { path: vec![near, far], diameter: 25 },
                Command::Paint { shape: Shape::Path(vec![near, far]), color: Color::Blue },
            ],
        }
    }

    /// Runs the check on a GPU. Returns what is wrong with the result, if anything, and fails if there is no
    /// result.
    async fn on_gpu(
        self,
        gpu: &Gpu,
        invocations: u32,
        refills: bool,
    ) -> Result<Option<String>, String> {
        let mut tuned = gpu.clone();
        tuned.tuning = Tuning { invocations, ..gpu.tuning };
        let outcome = gpu.guard(self.run(&Processor::Gpu(tuned), refills)).await;
        outcome.map_err(|error| format!("in the `{}` check {error}", self.name()))
    }

    pub async fn passes_on_cpu(self) -> bool {
        self.run(&Processor::cpu(), true).await == Ok(None)
            && self.run(&Processor::Reference, true).await == Ok(None)
    }

    /// Returns what is wrong with the result, if anything. The soup is loaded, or with `refills` made by the
    /// engine.
    async fn run(
        self,
        processor: &Processor,
        refills: bool,
    ) -> Result<Option<String>, EngineError> {
        let mut simulation = match self.start() {
            start if refills && self != Self::Edits => {
                Simulation::of_soup(processor, Setup::of(&start), self.soup().1).await?
            }
            start => Simulation::new(processor, start.into()).await?,
        };
        simulation.keep_traces(self == Self::Traces).await?;
        let (name, _, expected) = self.recipe();
        for command in self.commands() {
            simulation.apply(&command).await?;
            let mut waits = 0..MAX_WAITS;
            while simulation.wait().await?.is_busy() {
                if waits.next().is_none() {
                    return Ok(Some(format!("the `{name}` check never ended")));
                }
            }
        }
        let world = simulation.snapshot().await?;
        let digest = world.digest().to_string();
        let parts = digest.split('-').zip(expected.split('-')).zip(["colors", "timers", "spores"]);
        let mut wrong: Vec<_> = parts.filter(|((a, b), _)| a != b).map(|(_, part)| part).collect();
        if self == Self::Edits {
            let counts = simulation.queue_sample().await?;
            let (bounds, counts) = (inner_bounds(&mut simulation).await?, counts.await?.population);
            wrong.extend((counts != world.population()).then_some("counts"));
            wrong.extend((bounds != Some(INNER)).then_some("bounds"));
        }
        if let Some(gpu) = processor.gpu().filter(|_| self == Self::Traces) {
            let mut cpu_simulation =
                Simulation::new(&Processor::cpu(), self.start().into()).await?;
            cpu_simulation.keep_traces(true).await?;
            for command in self.commands() {
                cpu_simulation.apply(&command).await?;
            }
            let (shown, expected) =
                try_zip(pictures(&mut simulation, gpu), pictures(&mut cpu_simulation, gpu)).await?;
            wrong.extend((shown != expected).then_some("traces or pictures"));
        }
        Ok((!wrong.is_empty())
            .then(|| format!("the `{name}` check gave wrong {}", wrong.join(" and "))))
    }
}

/// Reads a picture with traces, another into the same textures after a generation that leaves none, and one with timers.
async fn pictures(simulation: &mut Simulation, gpu: &Gpu) -> Result<Vec<ShownWords>, EngineError> {
    let traced = simulation.board(gpu, DrawDetail::Traces).await?.read(gpu);
    simulation.advance_target(1, TRACED_GENERATIONS)?;
    let untraced = simulation.board(gpu, DrawDetail::Traces).await?.read(gpu);
    let with_timers = simulation.board(gpu, DrawDetail::Timers).await?.read(gpu);
    try_join_all([traced, untraced, with_timers]).await
}

/// Empties the board but for a rectangle, and reads the living cells' bounds.
async fn inner_bounds(simulation: &mut Simulation) -> Result<Option<Region>, EngineError> {
    let whole = (Point::default(), BOARD.point(BOARD.cells() - 1));
    for ((low, high), color) in [(whole, Color::Empty), (INNER, Color::Purple)] {
        simulation.apply(&Command::Paint { shape: Shape::Block(low, high), color }).await?;
    }
    simulation.living_bounds().await
}

impl Gpu {
    /// Runs the checks concurrently, so that their waits for the device overlap. A device that fails becomes
    /// unusable.
    pub(crate) async fn self_check(&self, checks: &[SelfCheck]) -> Result<(), EngineError> {
        // A GPU gives a small board many invocations of one row each, and a large one tall strips.
        let both =
            |check: &SelfCheck| [check.on_gpu(self, 16, false), check.on_gpu(self, 1 << 12, true)];
        let problem = match self.missing_limit() {
            None => match try_join_all(checks.iter().flat_map(both)).await {
                Ok(problems) => problems.into_iter().flatten().next(),
                Err(reason) => Some(reason),
            },
            missing_limit => missing_limit,
        };
        problem.map_or(Ok(()), |problem| Err(self.reject(problem)))
    }
}
