//! The machine's adapters: finding, ranking and describing them.

use std::fmt;

use super::sabotage::Sabotage;
use crate::{engine::EngineError, platform::catch_panic_async};

/// An adapter, described for people and for scripts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct AdapterSummary {
    /// The name that its driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`; `gl` only if `WGPU_BACKEND` asks for it.
    pub backend: String,
    /// The driver's name and version.
    pub driver: String,
    /// `discrete`, `integrated`, `virtual`, `software` or `other`.
    pub kind: &'static str,
    /// Whether it is a driver that runs on the CPU.
    pub software: bool,
}

impl fmt::Display for AdapterSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}, {}, {}]", self.name, self.kind, self.backend, self.driver)
    }
}

/// One GPU, as one back end reaches it.
#[derive(Clone)]
pub struct Adapter {
    /// Its place in [`Adapter::all`].
    pub index: usize,
    pub instance: wgpu::Instance,
    pub raw: wgpu::Adapter,
    pub sabotage: Sabotage,
}

impl Adapter {
    /// Best first. Each back end has an instance of its own, so that one that panics hides no other.
    pub async fn all() -> Vec<Self> {
        let wanted =
            wgpu::Backends::PRIMARY.with_env() & wgpu::Instance::enabled_backend_features();
        let mut adapters = Vec::new();
        for backends in wgpu::Backend::ALL.map(wgpu::Backends::from) {
            if wanted.contains(backends) {
                adapters.extend(catch_panic_async(Self::of(backends)).await.unwrap_or_default());
            }
        }
        // Of the software drivers, SwiftShader is several times slower than the others.
        let is_slow = |adapter: &Self| adapter.summary().name.contains("SwiftShader");
        adapters.sort_by_key(|adapter| (adapter.rank_and_kind(), is_slow(adapter)));
        for (index, adapter) in adapters.iter_mut().enumerate() {
            (adapter.index, adapter.sabotage) = (index, Sabotage::from_environment(index));
        }
        adapters
    }

    async fn of(backends: wgpu::Backends) -> Vec<Self> {
        let defaults = wgpu::InstanceDescriptor {
            // No validation of indirect calls: the one indirect draw is always within bounds.
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..defaults.with_env() });
        let adapters = instance.enumerate_adapters(backends).await;
        adapters
            .into_iter()
            .map(|raw| Self {
                index: 0,
                instance: instance.clone(),
                raw,
                sabotage: Sabotage::default(),
            })
            .collect()
    }

    /// The one with this index, or with this text in its name.
    pub fn pick(adapters: &[Self], wanted: &str) -> Result<Self, EngineError> {
        // Longer numbers are models, as in `4090`.
        let index = wanted.parse::<usize>().ok().filter(|_| wanted.len() <= 2);
        let matches = |adapter: &&Self| match index {
            Some(index) => adapter.index == index,
            None => adapter.summary().name.to_lowercase().contains(&wanted.to_lowercase()),
        };
        adapters.iter().find(matches).cloned().ok_or_else(|| {
            let choice = |adapter: &Self| format!("{} ({})", adapter.index, adapter.summary().name);
            let choices = adapters.iter().map(choice).collect::<Vec<_>>().join(", ");
            EngineError::UnknownAdapter { wanted: wanted.into(), choices }
        })
    }

    pub fn summary(&self) -> AdapterSummary {
        let info = self.raw.get_info();
        AdapterSummary {
            name: info.name,
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            kind: self.rank_and_kind().1,
            software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }

    /// With the back end, because Windows lists a GPU once for Vulkan and once for Direct3D.
    pub fn title(&self) -> String {
        let AdapterSummary { name, backend, .. } = self.summary();
        format!("{name} on {backend}")
    }

    pub fn unsuitable(&self, reason: impl ToString) -> EngineError {
        EngineError::Unsuitable { adapter: self.title(), reason: reason.to_string() }
    }

    fn rank_and_kind(&self) -> (u8, &'static str) {
        match self.raw.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => (0, "discrete"),
            wgpu::DeviceType::IntegratedGpu => (1, "integrated"),
            wgpu::DeviceType::VirtualGpu => (2, "virtual"),
            wgpu::DeviceType::Other => (3, "other"),
            wgpu::DeviceType::Cpu => (4, "software"),
        }
    }
}
