//! Output to the terminal. Nothing here panics on a closed pipe, and no control character but a line feed gets
//! through.

use std::{
    fmt::Display,
    io::{self, Write},
    ops::RangeInclusive,
    process::ExitCode,
    str::FromStr,
    sync::OnceLock,
    time::{Duration, Instant},
};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::{
    analysis::mover_limit_warning,
    formats::escaped_lines,
    job::{Job, Progress},
    platform::{CancelToken, HEAVY, Panic, Platform, offload, process},
    render::Look,
    world::Size,
};

/// A terminal that is closed hangs up twice: once itself, and once through its shell. A signal this
/// soon after the first is no second Ctrl-C.
const DUPLICATE_SIGNAL_TIME: Duration = Duration::from_millis(250);

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// The shell's convention for a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// Returns the exit code of a command that writes what it has even after Ctrl-C.
pub fn exit_code(all_written: bool, was_interrupted: bool) -> ExitCode {
    match (all_written, was_interrupted) {
        (false, _) => ExitCode::FAILURE,
        (true, true) => INTERRUPTED.into(),
        (true, false) => ExitCode::SUCCESS,
    }
}

/// Arguments that cannot work, which end the program with exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

pub fn usage(message: impl Display) -> anyhow::Error {
    UsageError(message.to_string()).into()
}

/// A parser whose one message names the range, whatever is wrong.
pub fn within<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Clone,
{
    move |text| {
        let kind = if "0.5".parse::<T>().is_ok() { "number" } else { "whole number" };
        let number = text.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("it must be a {kind} from {} to {}", range.start(), range.end()))
    }
}

pub fn print(text: impl Display) -> anyhow::Result<()> {
    print_verbatim(&escaped_lines(&text.to_string()))
}

/// Prints without escaping, so the text must hold nothing from a user or a file.
pub fn print_verbatim(text: &str) -> anyhow::Result<()> {
    writeln!(io::stdout(), "{text}").or_else(ignoring_closed_pipe)
}

/// Takes an error from writing to standard output. A reader may stop early, as `head` does, and that is no
/// failure.
pub fn ignoring_closed_pipe(error: io::Error) -> anyhow::Result<()> {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => anyhow::bail!("cannot write to standard output: {error}"),
    }
}

pub fn say(kind: &str, text: impl Display) {
    _ = writeln!(io::stderr(), "{kind}: {}", escaped_lines(&text.to_string()));
}

pub fn warn_of_mover_limit(limited_generations: u64, board: Size) {
    if let Some(warning) = mover_limit_warning(limited_generations, board) {
        say("warning", warning);
    }
}

/// A bar on standard error, if that is a terminal, that appears once the work proves long.
pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn new(unit: &'static str) -> Self {
        Self::styled("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left", unit)
    }

    pub fn spinner(what: &'static str) -> Self {
        Self::styled("{spinner} {msg}", what)
    }

    fn styled(template: &str, message: &'static str) -> Self {
        let style = ProgressStyle::with_template(template);
        let bar = ProgressBar::hidden().with_message(message).with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    pub fn show(&self, done: u64, total: u64) {
        if self.0.is_hidden() && self.0.elapsed() > Duration::from_millis(400) {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
        self.0.tick();
    }
}

/// Runs a job to its end, and meanwhile shows its progress and prints its notes. A label that the job sets
/// replaces the line's own message.
pub async fn run_job<T: Send + 'static>(
    line: ProgressLine,
    cancel: CancelToken,
    work: impl AsyncFnOnce(&Progress) -> T + Send + 'static,
) -> Result<T, Panic> {
    let (job, clock) =
        (Job::start(&line.0.message(), cancel, work, || ()), Platform::system().clock);
    let print_notes =
        || job.progress.take_notes().iter().for_each(|note| line.0.suspend(|| say("note", note)));
    let showing = async {
        loop {
            clock.sleep_until(clock.now() + REDRAW_INTERVAL).await;
            let state = job.progress.state();
            let (done, total) = state.steps.unwrap_or_default();
            line.0.set_message(state.text());
            line.show(done, total);
            print_notes();
        }
    };
    let result = futures_lite::future::or(job.result(), showing).await;
    print_notes();
    result
}

/// Ctrl-C came before there was anything to keep.
#[derive(Debug, thiserror::Error)]
#[error("interrupted before the first generation, so nothing was written")]
pub struct Interrupted;

/// Does some work with a spinner, if it proves long. After Ctrl-C it gets only a moment more.
pub async fn with_spinner<T>(
    what: &'static str,
    interrupt: &CancelToken,
    work: impl Future<Output = T>,
) -> Result<T, Interrupted> {
    let (spinner, clock) = (ProgressLine::spinner(what), Platform::system().clock);
    let waiting = async {
        let mut grace = 0..5;
        while !interrupt.is_requested() || grace.next().is_some() {
            clock.sleep_until(clock.now() + REDRAW_INTERVAL).await;
            spinner.show(0, 0);
        }
        Err(Interrupted)
    };
    futures_lite::future::or(async { Ok(work.await) }, waiting).await
}

/// [`with_spinner`], for work that does not wait but blocks.
pub async fn offload_with_spinner<T: Send + 'static>(
    what: &'static str,
    interrupt: &CancelToken,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Interrupted> {
    with_spinner(what, interrupt, offload(HEAVY, work)).await
}

/// A flag that Ctrl-C or a termination signal sets, after which `then` runs. A second one ends the
/// program at once.
pub fn on_interrupt(then: impl Fn() + Send + Sync + 'static) -> CancelToken {
    let interrupted = CancelToken::default();
    let (flag, first) = (interrupted.clone(), OnceLock::<Instant>::new());
    let handler = move || match first.set(Instant::now()) {
        Ok(()) => {
            flag.request();
            then();
        }
        Err(now) if first.get().is_some_and(|&first| now < first + DUPLICATE_SIGNAL_TIME) => {}
        Err(_) => std::process::exit(INTERRUPTED.into()),
    };
    if let Err(error) = process::on_interrupt(handler) {
        say("warning", format_args!("Ctrl-C will not save anything: {error}"));
    }
    log::info!("handling Ctrl-C");
    interrupted
}

/// Reads one of some choices, each a name, its value and its help.
pub fn one_of<T: Copy + Default + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T, &'static str); N],
) -> impl TypedValueParser<Value = T> {
    let named = move |text: String| choices.into_iter().find(|&(name, ..)| name == text);
    PossibleValuesParser::new(choices.map(|(name, _, help)| PossibleValue::new(name).help(help)))
        .map(move |text| named(text).map(|(_, value, _)| value).unwrap_or_default())
}

pub fn looks() -> impl TypedValueParser<Value = Look> {
    one_of(Look::ALL.map(|look| (look.name(), look, look.summary())))
}
