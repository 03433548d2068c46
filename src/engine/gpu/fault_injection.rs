//! Injects faults on request, so that the handling of a driver's faults can be tested on a sound driver.
//! docs/systems.md describes the syntax.

use std::time::Duration;

use super::kernels::Stage;
use crate::engine::EngineError;

const DRAWING_MODULES: [&str; 4] = ["draw", "glow", "age", "present"];
const MAX_LATENCY: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fault {
    Skip(String),
    Garble(String),
    Panic(String),
    /// These three faults begin at the given generation.
    Lie(u64),
    Error(u64),
    Crash(u64),
    /// Corrupts the read-backs that have at least this many bytes.
    Noise(u64),
    Latency(Duration),
    PoseAsGpu,
}

impl Fault {
    fn parse(text: &str) -> Option<Self> {
        let (kind, place) = text.split_once(':')?;
        let is_stage = Stage::ALL.iter().any(|stage| stage.name() == place);
        let is_module = DRAWING_MODULES.contains(&place)
            || Stage::ALL.iter().any(|stage| stage.module_name() == place);
        let number = place.parse().ok();
        match kind {
            "skip" if is_stage || ["draw", "read_back"].contains(&place) => {
                Some(Self::Skip(place.into()))
            }
            "garble" if is_module => Some(Self::Garble(place.into())),
            "panic" if is_module => Some(Self::Panic(place.into())),
            "lie" => number.map(Self::Lie),
            "error" => number.map(Self::Error),
            "crash" => number.map(Self::Crash),
            "noise" => number.map(Self::Noise),
            "latency" => {
                number.map(Duration::from_millis).filter(|&it| it <= MAX_LATENCY).map(Self::Latency)
            }
            "pose" if place == "gpu" => Some(Self::PoseAsGpu),
            _ => None,
        }
    }
}

/// Faults, each with the index of the adapter that it is confined to, if any.
#[derive(Clone, Debug, Default)]
pub struct InjectedFaults(Vec<(Fault, Option<usize>)>);

impl InjectedFaults {
    pub fn from_environment() -> Result<Self, EngineError> {
        Self::parse(&std::env::var_os("SPORELIFE_FAULTS").unwrap_or_default().to_string_lossy())
    }

    /// Parses `KIND:PLACE[@ADAPTER],...`.
    pub fn parse(faults: &str) -> Result<Self, EngineError> {
        let one = |text: &str| match text.split_once('@') {
            Some((fault, index)) => Some((Fault::parse(fault)?, Some(index.parse().ok()?))),
            None => Some((Fault::parse(text)?, None)),
        };
        let texts = faults.split(',').map(str::trim).filter(|text| !text.is_empty());
        let faults =
            texts.map(|text| one(text).ok_or_else(|| EngineError::UnknownFault(text.into())));
        faults.collect::<Result<_, _>>().map(Self)
    }

    /// Returns the faults that apply to the adapter with this index.
    pub fn for_adapter(&self, index: usize) -> Self {
        let ours = self.0.iter().filter(|(_, only)| only.is_none_or(|only| only == index));
        Self(ours.cloned().collect())
    }

    fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.0.iter().map(|(fault, _)| fault)
    }

    /// Whether a stage does nothing, without any error.
    pub fn skips(&self, stage: &str) -> bool {
        self.faults().any(|fault| matches!(fault, Fault::Skip(name) if name == stage))
    }

    /// Whether a software adapter is to be chosen as a real GPU would be.
    pub fn poses_as_gpu(&self) -> bool {
        self.faults().any(|fault| *fault == Fault::PoseAsGpu)
    }

    /// The delay that is added to every reply of the device.
    pub fn latency(&self) -> Duration {
        self.faults()
            .filter_map(|it| if let Fault::Latency(time) = it { Some(time) } else { None })
            .sum()
    }

    /// Corrupts a module's source, or panics as a shader translator would.
    pub fn compile(&self, module: &str, source: &mut String) {
        for fault in self.faults() {
            match fault {
                Fault::Panic(name) if name == module => panic!("an injected panic"),
                Fault::Garble(name) if name == module => source.push_str("garbled"),
                _ => {}
            }
        }
    }

    /// Corrupts a batch of generations that goes as far as `last`.
    pub fn spoil_batch(
        &self,
        last: u64,
        encoder: &mut wgpu::CommandEncoder,
        control: &wgpu::Buffer,
    ) {
        for fault in self.faults() {
            match *fault {
                Fault::Crash(first) if last >= first => panic!("an injected panic"),
                Fault::Error(first) if last >= first => encoder.clear_buffer(control, 1, None),
                Fault::Lie(first) if last >= first => encoder.clear_buffer(control, 0, None),
                _ => {}
            }
        }
    }

    /// Corrupts the bytes of a read-back.
    pub fn spoil_read_back(&self, bytes: &mut [u8]) {
        let length = bytes.len() as u64;
        if self.faults().any(|fault| matches!(*fault, Fault::Noise(least) if length >= least)) {
            for (i, byte) in (1u32..).zip(bytes) {
                *byte = (i.wrapping_mul(0x9e37_79b9) >> 24) as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_that_would_do_nothing_is_refused_by_name() {
        for text in [
            "lateness:100",
            "latency",
            "latency:soon",
            "latency:-1",
            "latency:99999999999",
            "skip:flies",
            "garble:read_back",
            "lie:5@first",
        ] {
            let refusal = InjectedFaults::parse(&format!("skip:fly,{text}")).err();
            assert_eq!(refusal, Some(EngineError::UnknownFault(text.into())));
        }
    }

    #[test]
    fn a_fault_can_be_confined_to_an_adapter() {
        let all = InjectedFaults::parse(" latency:100@1, skip:commit,").unwrap();
        let seen = [0, 1].map(|index| all.for_adapter(index));
        assert_eq!(seen.each_ref().map(|it| it.latency().as_millis()), [0, 100]);
        assert!(seen.iter().all(|it| it.skips("commit") && !it.skips("fly")));
    }
}
