//! The machine's adapters: finding, ranking and describing them.

use std::{fmt, sync::Arc};

use super::fault_injection::InjectedFaults;
use crate::{
    engine::EngineError,
    platform::{Canvas, IS_BROWSER, adapters_of, catch_panic_async},
};

/// An adapter, described for people and for scripts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct AdapterSummary {
    /// The name that its driver gives it.
    pub name: String,
    /// `vulkan`, `metal` or `dx12`; `gl` computes only if `WGPU_BACKEND` asks for it.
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

/// Where frames will be shown, which OpenGL must know before it lists any adapter.
pub type Display = Arc<dyn wgpu::wgt::WgpuHasDisplayHandle>;

/// One GPU, as one back end reaches it.
#[derive(Clone)]
pub struct Adapter {
    /// The adapter's index in [`Adapter::all`].
    pub index: usize,
    pub instance: wgpu::Instance,
    pub raw: wgpu::Adapter,
    pub canvas: Canvas,
    pub faults: InjectedFaults,
}

impl Adapter {
    /// Wraps an adapter that the library's caller has chosen.
    pub fn given(instance: &wgpu::Instance, raw: &wgpu::Adapter) -> Self {
        let (instance, raw) = (instance.clone(), raw.clone());
        Self {
            index: 0,
            instance,
            raw,
            canvas: Default::default(),
            faults: InjectedFaults::default(),
        }
    }

    /// Lists the adapters that may compute, best first.
    pub async fn all(display: Option<&Display>) -> Vec<Self> {
        Self::ranked(wgpu::Backends::PRIMARY.with_env(), display, 0).await
    }

    /// Lists the adapters that are left for drawing when none of [`all`](Self::all) can. Their indices follow
    /// those.
    pub async fn draw_only(display: Option<&Display>, first_index: usize) -> Vec<Self> {
        let is_allowed = wgpu::Backends::from_env().is_none();
        let wanted = if is_allowed { wgpu::Backends::GL } else { wgpu::Backends::empty() };
        Self::ranked(wanted, display, first_index).await
    }

    /// Finds the same GPU again, for a second device beside a window's. Two devices of one OpenGL adapter would
    /// share a context and corrupt each other's state, and a browser's adapter gives only one device.
    pub async fn for_second_device(&self) -> Option<Self> {
        match self.raw.get_info().backend {
            backend if IS_BROWSER || backend == wgpu::Backend::Gl => {
                Self::ranked(backend.into(), None, self.index).await.pop()
            }
            _ => Some(self.clone()),
        }
    }

    /// Each back end has an instance of its own, so that one that panics hides no other.
    async fn ranked(
        wanted: wgpu::Backends,
        display: Option<&Display>,
        first_index: usize,
    ) -> Vec<Self> {
        let mut adapters = Vec::new();
        for backends in wgpu::Backend::ALL.map(wgpu::Backends::from) {
            if (wanted & wgpu::Instance::enabled_backend_features()).contains(backends) {
                adapters.extend(
                    catch_panic_async(Self::of(backends, display)).await.unwrap_or_default(),
                );
            }
        }
        // Of the software drivers, SwiftShader is several times slower than the others.
        let is_slow = |adapter: &Self| adapter.summary().name.contains("SwiftShader");
        adapters.sort_by_key(|adapter| (adapter.rank_and_kind(), is_slow(adapter)));
        // `AdapterQueue` refuses an unknown fault before it opens any of these.
        let faults = InjectedFaults::from_environment().unwrap_or_default();
        for (index, adapter) in (first_index..).zip(&mut adapters) {
            (adapter.index, adapter.faults) = (index, faults.for_adapter(index));
        }
        adapters
    }

    async fn of(backends: wgpu::Backends, display: Option<&Display>) -> Vec<Self> {
        let defaults = wgpu::InstanceDescriptor {
            // Indirect calls are not validated, because the one indirect draw is always within bounds.
            flags: wgpu::InstanceFlags::empty(),
            display: display
                .filter(|_| backends == wgpu::Backends::GL)
                .map(|display| Box::new(display.clone()) as _),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..defaults.with_env() });
        let adapters = adapters_of(&instance, backends).await;
        adapters
            .into_iter()
            .filter(|(raw, _)| {
                !is_early_lavapipe(&raw.get_info().driver, &raw.get_info().driver_info)
            })
            .map(|(raw, canvas)| Self { canvas, ..Self::given(&instance, &raw) })
            .collect()
    }

    /// Returns the adapter with this index, or with this text in its name.
    pub fn pick(adapters: &[Self], wanted: &str) -> Result<Self, EngineError> {
        // A longer number is part of a model's name, such as `4090`.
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

    /// Whether the adapter is among [`all`](Self::all), and not one that can only draw.
    pub fn may_compute(&self) -> bool {
        wgpu::Backends::PRIMARY.with_env().contains(self.raw.get_info().backend.into())
    }

    /// Whether an adapter of this kind is slower than the CPU engine.
    pub fn is_slower_than_cpu(&self, kind: wgpu::DeviceType) -> bool {
        kind == wgpu::DeviceType::Cpu && !self.faults.poses_as_gpu()
    }

    pub fn summary(&self) -> AdapterSummary {
        let info = self.raw.get_info();
        AdapterSummary {
            // Browsers do not reveal the adapter's name.
            name: if info.name.is_empty() { "the GPU".into() } else { info.name },
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            kind: self.rank_and_kind().1,
            software: info.device_type == wgpu::DeviceType::Cpu,
        }
    }

    /// The title includes the back end, because Windows lists a GPU once for Vulkan and once for Direct3D.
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

/// Mesa's software Vulkan driver was not conformant before version 22, and that of Debian 11 crashes the process as it
/// draws. No self-check survives that, so such a driver is left out, and OpenGL draws in its place.
fn is_early_lavapipe(driver: &str, version: &str) -> bool {
    let major =
        version.strip_prefix("Mesa ").and_then(|it| it.split('.').next()?.parse::<u32>().ok());
    driver == "llvmpipe" && major.is_some_and(|major| major < 22)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_early_lavapipe_is_left_out() {
        assert!(is_early_lavapipe("llvmpipe", "Mesa 20.3.5 (LLVM 11.0.1)"));
        assert!(!is_early_lavapipe("llvmpipe", "Mesa 22.3.6 (LLVM 15.0.6)"));
        assert!(!is_early_lavapipe("radv", "Mesa 20.3.5"));
    }
}
