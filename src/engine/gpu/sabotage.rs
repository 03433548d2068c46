//! Faults on request, so that what follows a driver's fault can be tried on a sound one.
//! docs/systems.md describes the text.

/// The faults that one device has been given.
#[derive(Clone, Debug, Default)]
pub struct Sabotage(Vec<(String, String)>);

impl Sabotage {
    pub fn from_environment(adapter: usize) -> Self {
        Self::parse(&std::env::var("SPORELIFE_FAULTS").unwrap_or_default(), adapter)
    }

    /// Those of `KIND:PLACE[@ADAPTER],...` that are meant for the adapter with this index.
    pub fn parse(faults: &str, adapter: usize) -> Self {
        let ours = |fault: &str| {
            let (fault, index) = fault.split_once('@').unwrap_or((fault, ""));
            let (kind, place) = fault.split_once(':')?;
            (index.is_empty() || index.parse() == Ok(adapter)).then(|| (kind.into(), place.into()))
        };
        Self(faults.split(',').filter_map(ours).collect())
    }

    fn places(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |fault| fault.0 == kind).map(|fault| fault.1.as_str())
    }

    /// Whether a stage does nothing, without any error.
    pub fn skips(&self, stage: &str) -> bool {
        self.has("skip", stage)
    }

    fn has(&self, kind: &str, name: &str) -> bool {
        self.places(kind).any(|place| place == name)
    }

    /// Spoils a module's source, or panics as a shader translator would.
    pub fn compile(&self, module: &str, source: &mut String) {
        assert!(!self.has("panic", module), "an injected panic");
        if self.has("garble", module) {
            source.push_str("garbled");
        }
    }

    /// Spoils a batch of generations that goes as far as `last`.
    pub fn spoil_batch(
        &self,
        last: u64,
        encoder: &mut wgpu::CommandEncoder,
        control: &wgpu::Buffer,
    ) {
        let has_begun = |kind| {
            self.places(kind).any(|place| place.parse().is_ok_and(|first: u64| last >= first))
        };
        assert!(!has_begun("crash"), "an injected panic");
        if has_begun("error") {
            encoder.clear_buffer(control, 1, None);
        }
        if has_begun("lie") {
            encoder.clear_buffer(control, 0, None);
        }
    }
}
