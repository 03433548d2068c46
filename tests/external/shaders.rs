//! Every entry point of every module, translated as wgpu does for each back end. naga's writers have
//! faults that its validator does not see, so real front ends read the results where there are any.

use std::panic::catch_unwind;

use naga::{
    EntryPoint, Module, ShaderStage,
    back::{hlsl, msl, pipeline_constants::process_overrides, spv},
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

use crate::support::*;

const BOUNDS: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

/// The names and sources of what `doctor` writes.
fn modules() -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    sandbox.sporelife("doctor --shaders .").without_adapters().succeeds();
    sandbox.names().into_iter().map(|name| (name.clone(), text(&sandbox.read(&name)))).collect()
}

/// Fails with all the entry points for which `translate` fails or panics.
fn translate_all(translate: fn(&Sandbox, &Module, &ModuleInfo, &EntryPoint) -> Result<(), String>) {
    let (sandbox, mut failures, mut count) = (Sandbox::new(), Vec::new(), 0);
    for (name, source) in modules() {
        let whole = naga::front::wgsl::parse_str(&source).unwrap();
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(&whole).unwrap();
        assert!(whole.overrides.is_empty(), "{name}: a variant must be a module of its own");
        for entry in &whole.entry_points {
            let only = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                process_overrides(&whole, &info, only, &Default::default()).unwrap();
            let attempt =
                std::panic::AssertUnwindSafe(|| translate(&sandbox, &module, &info, entry));
            if let Err(problem) = catch_unwind(attempt).unwrap_or(Err("naga panicked".into())) {
                failures.push(format!("{name}, {}: {problem}", entry.name));
            }
            count += 1;
        }
    }
    assert_eq!(
        count, 102,
        "33 compute entry points that read in two ways, and 32 entry points that draw"
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn accepted(sandbox: &Sandbox, program: &str, arguments: &str) -> Result<(), String> {
    let output = sandbox.program(program, arguments).output();
    let output =
        output.unwrap_or_else(|error| panic!("{program}: {error}; scripts/test installs it"));
    output.status.success().then_some(()).ok_or(text(&[output.stdout, output.stderr].concat()))
}

#[test]
fn every_entry_point_translates_to_spirv_that_its_validator_accepts() {
    translate_all(|sandbox, module, info, entry| {
        let options = spv::Options { bounds_check_policies: BOUNDS, ..Default::default() };
        let only =
            spv::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone() };
        let words = spv::write_vec(module, info, &options, Some(&only));
        sandbox.write("a.spv", bytemuck::cast_slice(&words.map_err(|error| error.to_string())?));
        accepted(sandbox, "spirv-val", "--target-env vulkan1.1 a.spv")
    });
}

#[test]
fn every_entry_point_translates_to_msl_old_and_new() {
    translate_all(|_, module, info, entry| {
        [(2, 0), (3, 2)].into_iter().try_for_each(|lang_version| {
            let options =
                msl::Options { lang_version, bounds_check_policies: BOUNDS, ..Default::default() };
            let entry_point = Some((entry.stage, entry.name.clone()));
            let only = msl::PipelineOptions { entry_point, ..Default::default() };
            let (_, written) =
                msl::write_string(module, info, &options, &only).map_err(|e| e.to_string())?;
            written.entry_point_names[0].as_ref().map(drop).map_err(|error| error.to_string())
        })
    });
}

#[test]
fn every_entry_point_translates_to_hlsl_that_glslang_compiles() {
    translate_all(|sandbox, module, info, entry| {
        let special = hlsl::BindTarget { space: 9, ..Default::default() };
        let options =
            hlsl::Options { special_constants_binding: Some(special), ..Default::default() };
        let only = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
        let mut source = String::new();
        let written = hlsl::Writer::new(&mut source, &options, &only).write(module, info, None);
        let name = written.map_err(|error| error.to_string())?.entry_point_names.remove(0);
        let name = name.map_err(|error| error.to_string())?;
        sandbox.write("a.hlsl", without_array_casts(&source));
        let stage = match entry.stage {
            ShaderStage::Vertex => "vert",
            ShaderStage::Fragment => "frag",
            _ => "comp",
        };
        accepted(
            sandbox,
            "glslangValidator",
            &format!("-D -V -S {stage} -e {name} -o a.spv a.hlsl"),
        )
    });
}

/// `static uint2 a[16] = (uint2[16])0;` is valid HLSL that glslang does not know.
fn without_array_casts(source: &str) -> String {
    let plain = |line: &str| match line.split_once(" = (") {
        Some((declaration, cast)) if cast.ends_with("])0;") => format!("{declaration};\n"),
        _ => format!("{line}\n"),
    };
    source.lines().map(plain).collect()
}

/// For Metal and Direct3D, naga moves the block to the top of its loop and writes the body's `let`s
/// out again there. That can be a syntax error, or valid code with other values, which no parser sees.
#[test]
fn no_loop_has_a_continuing_block() {
    for (name, source) in modules() {
        let mut code = source.lines().filter_map(|line| line.split("//").next());
        assert!(!code.any(|line| line.contains("continuing")), "{name}");
    }
}
