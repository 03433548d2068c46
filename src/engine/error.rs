use crate::world::{Size, ValueError};

/// Why an engine could not start or go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The machine has no Vulkan, Metal or Direct3D 12 driver.
    #[error("no graphics adapter was found: {}", driver_advice(std::env::consts::OS))]
    NoAdapter,
    /// No adapter has the name or index that was asked for.
    #[error("no adapter matches `{wanted}`; the choices are: {choices}")]
    UnknownAdapter {
        /// The name or index.
        wanted: String,
        /// The adapters that the machine has.
        choices: String,
    },
    /// The adapter would not open, lacks something that every board needs, or failed its self-check.
    #[error("{adapter} cannot run the simulation: {reason}")]
    Unsuitable {
        /// The adapter's name.
        adapter: String,
        /// What went wrong.
        reason: String,
    },
    /// The board is beyond one of the adapter's limits.
    #[error(
        "a {size} board does not fit this adapter: it needs {needed}, and the limit is {available}"
    )]
    TooLarge {
        /// The board's size.
        size: Size,
        /// What the board needs, with the unit.
        needed: String,
        /// What the adapter allows, with the unit.
        available: String,
    },
    /// The board is within the limits, but the memory is taken.
    #[error("a {size} board needs {mebibytes} MiB of graphics memory, which is more than is free")]
    OutOfMemory {
        /// The board's size.
        size: Size,
        /// The memory that the board needs.
        mebibytes: u64,
    },
    /// The device was lost, or reported something that cannot be true. Nothing more can run on it.
    #[error("the graphics device stopped working: {0}")]
    DeviceLost(String),
    /// A board with growing edges cannot be enlarged. The world is still right, and can be read.
    #[error("the world stops at generation {generation}, because its board cannot grow: {reason}")]
    Outgrown {
        /// The last generation that was computed.
        generation: u64,
        /// What the board would need.
        reason: String,
    },
    /// The command cannot go with the world's rule, or the host has no memory for its board.
    #[error(transparent)]
    Refused(#[from] ValueError),
    /// The generation counter would overflow.
    #[error("the generation cannot go beyond {}", u64::MAX)]
    EndOfTime,
    /// The graphics stack refused a shader or a command, or panicked.
    #[error("the graphics stack failed: {0}")]
    Graphics(String),
    /// `SPORELIFE_FAULTS` holds this, which is not a fault that can be injected.
    #[error(
        "`{}` in SPORELIFE_FAULTS is not a fault; the faults are skip:STAGE, garble:MODULE, \
         panic:MODULE, lie:N, error:N, crash:N, noise:BYTES, latency:MS and pose:gpu",
        .0.escape_debug()
    )]
    UnknownFault(String),
}

/// Advises how to get a graphics adapter on this operating system.
fn driver_advice(os: &str) -> &'static str {
    match os {
        "windows" => {
            "install the current driver for your GPU, from Windows Update or from its maker"
        }
        "macos" => "this Mac offers no Metal device, as happens in some virtual machines",
        "linux" => {
            "install your GPU's Vulkan driver, or a software one (the package `mesa-vulkan-drivers` \
             on Debian, Ubuntu and Fedora)"
        }
        // In a web page the operating system's name is empty.
        "" => "turn on hardware acceleration in the browser's settings",
        _ => "install your GPU's Vulkan driver, or Mesa's software one",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_is_told_of_its_own_drivers_alone() {
        let words = ["Windows Update", "Metal", "mesa-vulkan-drivers", "browser"];
        for (os, own) in ["windows", "macos", "linux", ""].into_iter().zip(words) {
            let said: Vec<_> =
                words.into_iter().filter(|it| driver_advice(os).contains(it)).collect();
            assert_eq!(said, [own]);
        }
    }
}
