//! `window.sporelife.run`: what `sporelife run --json` does, for a script.

use std::{cell::RefCell, collections::BTreeMap, error::Error};

use wasm_bindgen::prelude::*;

use crate::{
    analysis::RunSummary,
    engine::{AdapterQueue, EngineChoice, EngineError, Gpu, Processor, SelfCheck, Simulation},
    formats::link,
    platform::{Instant, start_future},
    world::{Size, WorldOptions},
};

pub const NO_WEBGPU: &str = "the GPU engine needs WebGPU, which this browser does not offer";

thread_local! {
    /// Scripts have a device apart from the page's own. It is kept, because its self-check takes long.
    static CHECKED_GPU: RefCell<Option<Gpu>> = const { RefCell::new(None) };
}

/// Takes the options as a JSON object of texts, and gives the report as JSON.
#[wasm_bindgen]
pub async fn run(options: String) -> Result<String, JsError> {
    let task =
        start_future(|| async move { simulate(&options).await.map_err(|error| error.to_string()) });
    task.outcome().await?.map_err(|problem| JsError::new(&problem))
}

async fn simulate(options: &str) -> Result<String, Box<dyn Error>> {
    let mut options: BTreeMap<String, String> = serde_json::from_str(options)?;
    let generations = options.remove("generations").and_then(|text| text.parse().ok());
    let generations: u64 =
        generations.ok_or("`generations` must say how many to advance, from 0")?;
    let (engine, mut choices) = (options.remove("engine"), WorldOptions::default());
    options.iter().try_for_each(|(name, value)| link::choose(&mut choices, name, value))?;
    choices.check()?;
    let processor = match engine.as_deref() {
        None | Some("auto") => {
            checked_gpu(EngineChoice::Auto).await.map_or_else(|_| Processor::cpu(), Processor::Gpu)
        }
        Some("gpu") => Processor::Gpu(checked_gpu(EngineChoice::Gpu).await?),
        Some("cpu") => Processor::cpu(),
        Some("reference") => Processor::Reference,
        Some(_) => return Err("`engine` is auto, gpu, cpu or reference".into()),
    };

    let start = choices.origin(Size::default(), 0).world();
    let mut simulation = Simulation::new(&processor, start.into()).await?;
    let started = Instant::now();
    let limited = simulation.advance(generations).await?.spawn_limited_generations;
    let work = (generations, started.elapsed().as_secs_f64());
    let summary = RunSummary::new(&simulation.snapshot().await?, &processor, work, limited);
    Ok(serde_json::to_string(&summary)?)
}

async fn checked_gpu(choice: EngineChoice) -> Result<Gpu, Box<dyn Error>> {
    let suits =
        |gpu: &Gpu| choice == EngineChoice::Gpu || !gpu.adapter.is_slower_than_cpu(gpu.kind);
    if let Some(gpu) =
        CHECKED_GPU.with_borrow(Clone::clone).filter(|gpu| gpu.check().is_ok() && suits(gpu))
    {
        return Ok(gpu);
    }
    let trial = async |gpu: &Gpu| gpu.self_check(&SelfCheck::ALL).await;
    let gpu = match AdapterQueue::new(None, None).await?.best_gpu(choice, trial).await {
        Ok(None) | Err(EngineError::NoAdapter) => return Err(NO_WEBGPU.into()),
        Ok(Some(gpu)) => gpu,
        Err(error) => return Err(error.into()),
    };
    CHECKED_GPU.set(Some(gpu.clone()));
    Ok(gpu)
}
