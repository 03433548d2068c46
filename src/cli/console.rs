//! Talking to a terminal, or to whatever stands in for one. Nothing here panics on a closed pipe.

use std::{
    fmt::Display,
    io::{self, Write},
    ops::RangeInclusive,
    str::FromStr,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::platform::desktop;

/// A terminal that is closed hangs up twice: once itself, and once through its shell. A signal this
/// soon after the first is no second Ctrl-C.
const ECHO: Duration = Duration::from_millis(250);

/// The shell's convention for a program ended by Ctrl-C.
pub const INTERRUPTED: u8 = 130;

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
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            anyhow::bail!("cannot write to standard output: {error}")
        }
        _ => Ok(()),
    }
}

pub fn say(kind: &str, text: impl Display) {
    _ = writeln!(io::stderr(), "{kind}: {text}");
}

/// A bar on standard error, if that is a terminal, that appears once the work proves long.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(unit: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
        let bar = ProgressBar::hidden().with_message(unit).with_finish(ProgressFinish::AndClear);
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
    }
}

/// A flag that Ctrl-C or a termination signal sets, after which `then` runs. A second one ends the
/// program at once.
pub fn on_interrupt(then: impl Fn() + Send + Sync + 'static) -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let (flag, first) = (interrupted.clone(), OnceLock::<Instant>::new());
    let handler = move || match first.set(Instant::now()) {
        Ok(()) => {
            flag.store(true, Ordering::Relaxed);
            then();
        }
        Err(now) if first.get().is_some_and(|&first| now < first + ECHO) => {}
        Err(_) => std::process::exit(INTERRUPTED.into()),
    };
    if let Err(error) = desktop::on_interrupt(handler) {
        say("warning", format_args!("Ctrl-C will not save anything: {error}"));
    }
    interrupted
}
