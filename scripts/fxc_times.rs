//! Prints how long FXC takes over each entry point of some WGSL files, and fails if one does not compile
//! or takes too long. `scripts/test-packages` builds it for Windows against the project's own naga.

use std::{
    error::Error,
    ffi::{CString, c_char, c_void},
    path::Path,
    process::ExitCode,
    ptr::null,
    time::{Duration, Instant},
};

use naga::{
    EntryPoint, Module,
    back::{hlsl, pipeline_constants::process_overrides},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

/// The most processor time for an entry point. The time on the clock depends on what else is running.
const LIMIT: Duration = Duration::from_millis(1500);
/// Direct3D 12 never gets these modules and entry points. See `Tuning::has_large_stages`.
const UNUSED: [&str; 3] = ["fused_colors", "fused_colors_built_in", "wind_and_fly"];
/// The only flag that wgpu passes.
const D3DCOMPILE_ENABLE_STRICTNESS: u32 = 1 << 11;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// An `ID3DBlob` starts with a pointer to this table.
#[repr(C)]
struct BlobMethods {
    inherited: [usize; 3],
    pointer: unsafe extern "system" fn(Blob) -> *const u8,
    size: unsafe extern "system" fn(Blob) -> usize,
}
type Blob = *const *const BlobMethods;

#[link(name = "d3dcompiler_47")]
unsafe extern "system" {
    fn D3DCompile(
        source: *const u8,
        length: usize,
        name: *const c_char,
        defines: *const c_void,
        include: *const c_void,
        entry_point: *const c_char,
        target: *const c_char,
        flags: u32,
        effect_flags: u32,
        code: &mut Blob,
        errors: &mut Blob,
    ) -> i32;
}

unsafe extern "system" {
    safe fn GetCurrentProcess() -> isize;
    safe fn GetProcessTimes(
        process: isize,
        created: &mut u64,
        exited: &mut u64,
        kernel: &mut u64,
        user: &mut u64,
    ) -> i32;
}

fn processor_time() -> Duration {
    let (mut kernel, mut user) = (0, 0);
    assert_ne!(GetProcessTimes(GetCurrentProcess(), &mut 0, &mut 0, &mut kernel, &mut user), 0);
    Duration::from_nanos((kernel + user) * 100)
}

/// The HLSL, and the entry point's name there. Only the registers differ from those that wgpu picks.
fn translate(
    file: &str,
    whole: &Module,
    info: &ModuleInfo,
    entry: &EntryPoint,
) -> Outcome<(String, String)> {
    let only = Some((entry.stage, entry.name.as_str()));
    let (module, info) = process_overrides(whole, info, only, &Default::default())?;
    let target = |space: u32, register| hlsl::BindTarget {
        space: space as u8,
        register,
        ..Default::default()
    };
    let mut options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_1,
        special_constants_binding: Some(target(8, 0)),
        fake_missing_bindings: false,
        // These two must be as `Gpu::compile` and `Gpu::pipeline` set them on Direct3D 12.
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: file != "fly",
        ..Default::default()
    };
    options.sampler_heap_target.standard_samplers = target(9, 0);
    options.sampler_heap_target.comparison_samplers = target(10, 0);
    for place in module.global_variables.iter().filter_map(|(_, variable)| variable.binding) {
        options.binding_map.insert(place, target(place.group, place.binding));
        let samplers = hlsl::SamplerIndexBufferKey { group: place.group };
        options.sampler_buffer_binding_map.insert(samplers, target(11, place.group));
    }
    let only = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
    let mut source = String::new();
    let mut written =
        hlsl::Writer::new(&mut source, &options, &only).write(&module, &info, None)?;
    Ok((source, written.entry_point_names.remove(0)?))
}

fn compile(source: &str, entry_point: &str, stage: naga::ShaderStage) -> Outcome<()> {
    let entry_point = CString::new(entry_point)?;
    let target = CString::new(format!("{}_5_1", hlsl::shader_stage_to_hlsl_str(stage)))?;
    let (mut code, mut errors) = (null(), null());
    // SAFETY: The strings outlive the call, and a blob that is not null is never released.
    unsafe {
        let status = D3DCompile(
            source.as_ptr(),
            source.len(),
            null(),
            null(),
            null(),
            entry_point.as_ptr(),
            target.as_ptr(),
            D3DCOMPILE_ENABLE_STRICTNESS,
            0,
            &mut code,
            &mut errors,
        );
        match (status, errors.as_ref()) {
            (0.., _) => Ok(()),
            (_, None) => Err(format!("FXC failed with {status:#x}").into()),
            (_, Some(&methods)) => {
                let (start, size) = (((*methods).pointer)(errors), ((*methods).size)(errors));
                Err(String::from_utf8_lossy(std::slice::from_raw_parts(start, size)).into())
            }
        }
    }
}

/// Returns the processor time of each entry point.
fn time_file(path: &Path) -> Outcome<Vec<Duration>> {
    let module = naga::front::wgsl::parse_str(&std::fs::read_to_string(path)?)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)?;
    let file = path.file_stem().unwrap_or_default().to_string_lossy();
    let time = |entry: &EntryPoint| {
        let (source, name) = translate(&file, &module, &info, entry)?;
        let attempt = || -> Outcome<_> {
            let (started, used) = (Instant::now(), processor_time());
            compile(&source, &name, entry.stage)?;
            Ok((processor_time() - used, started.elapsed().as_secs_f64()))
        };
        // A busy machine adds to the processor time too, so a slow entry point gets a second try.
        let first = attempt()?;
        let (used, clock) = if first.0 > LIMIT { attempt()? } else { first };
        let verdict = if used > LIMIT { "  TOO SLOW" } else { "" };
        println!("{:9.2} {clock:6.2}  {file}: {}{verdict}", used.as_secs_f64(), entry.name);
        Ok(used)
    };
    let is_used =
        |entry: &&EntryPoint| !UNUSED.contains(&&*file) && !UNUSED.contains(&&*entry.name);
    module.entry_points.iter().filter(is_used).map(time).collect()
}

fn main() -> ExitCode {
    println!("processor  clock  seconds in FXC");
    let mut times = Vec::new();
    for path in std::env::args().skip(1) {
        match time_file(Path::new(&path)) {
            Ok(more) => times.extend(more),
            Err(error) => {
                eprintln!("{path}: {error}");
                return ExitCode::FAILURE;
            }
        }
    }
    let total = times.iter().sum::<Duration>().as_secs_f64();
    println!("{total:9.2}         all {} entry points", times.len());
    let passed = times.iter().max().is_some_and(|&longest| longest <= LIMIT);
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
