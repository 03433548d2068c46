//! Runs the program as on a machine with other graphics drivers.

use std::{path::PathBuf, process::Command};

use crate::support::CommandExt;

/// Two software Vulkan drivers that share no code.
#[derive(Clone, Copy)]
pub enum Driver {
    Lavapipe,
    SwiftShader,
}

impl Driver {
    fn manifest(self) -> PathBuf {
        let usual = match self {
            Self::Lavapipe => vec![
                format!("/usr/share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH),
                "/usr/share/vulkan/icd.d/lvp_icd.json".into(),
            ],
            Self::SwiftShader => ["/usr/lib/chromium", "/opt/google/chrome"]
                .map(|browser| format!("{browser}/vk_swiftshader_icd.json"))
                .into(),
        };
        let name = ["LAVAPIPE_ICD", "SWIFTSHADER_ICD"][self as usize];
        let mut places = std::env::var(name).into_iter().chain(usual).map(PathBuf::from);
        let found = places.find(|path| path.is_file());
        found.unwrap_or_else(|| panic!("set {name} to that driver's manifest, or run scripts/test"))
    }
}

pub trait DriverChoice {
    /// The only driver is OpenGL ES 3.0, which is what WebGL2 has.
    fn on_plain_opengl(&mut self) -> &mut Self;
    /// The only drivers are these Vulkan ones, in this order.
    fn on_drivers(&mut self, drivers: &[Driver]) -> &mut Self;
}

impl DriverChoice for Command {
    fn on_plain_opengl(&mut self) -> &mut Self {
        self.without_adapters()
            .env_remove("WGPU_BACKEND")
            .env("MESA_GL_VERSION_OVERRIDE", "2.1")
            .env("MESA_GLES_VERSION_OVERRIDE", "3.0")
    }

    fn on_drivers(&mut self, drivers: &[Driver]) -> &mut Self {
        let files = std::env::join_paths(drivers.iter().map(|driver| driver.manifest())).unwrap();
        self.env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", &files)
            .env("VK_DRIVER_FILES", files)
    }
}
