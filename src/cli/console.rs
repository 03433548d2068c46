//! Talking to a terminal, or to whatever stands in for one. Nothing here panics on a closed pipe.

use std::{
    fmt::Display,
    io::{self, Write},
    ops::RangeInclusive,
    str::FromStr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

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
pub fn on_interrupt(then: impl Fn() + Send + 'static) -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = interrupted.clone();
    let handler = move || match flag.swap(true, Ordering::Relaxed) {
        true => std::process::exit(INTERRUPTED.into()),
        false => then(),
    };
    if let Err(error) = ctrlc::set_handler(handler) {
        say("warning", format_args!("Ctrl-C will not save anything: {error}"));
    }
    interrupted
}
