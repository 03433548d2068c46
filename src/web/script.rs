//! `window.sporelife.run`: what `sporelife run --json` does, for a script.

use std::{cell::RefCell, collections::BTreeMap, error::Error};

use wasm_bindgen::prelude::*;

use crate::{
    analysis::Summary,
    engine::{Check, Choice, EngineError, Gpu, Lineup, Processor, Simulation},
    formats::link,
    platform::{Instant, start_apart},
    world::{Choices, Size},
};

pub const NO_WEBGPU: &str = "the GPU engine needs WebGPU, which this browser does not offer";

thread_local! {
    /// Apart from the page's own, and kept because its self-check takes long.
    static PROVEN: RefCell<Option<Gpu>> = const { RefCell::new(None) };
}

/// Takes the options as a JSON object of texts, and gives the report as JSON.
#[wasm_bindgen]
pub async fn run(options: String) -> Result<String, JsError> {
    let task =
        start_apart(|| async move { simulate(&options).await.map_err(|error| error.to_string()) });
    task.outcome().await?.map_err(|problem| JsError::new(&problem))
}

async fn simulate(options: &str) -> Result<String, Box<dyn Error>> {
    let mut options: BTreeMap<String, String> = serde_json::from_str(options)?;
    let generations = options.remove("generations").and_then(|text| text.parse().ok());
    let generations: u64 =
        generations.ok_or("`generations` must say how many to advance, from 0")?;
    let (engine, mut choices) = (options.remove("engine"), Choices::default());
    options.iter().try_for_each(|(name, value)| link::choose(&mut choices, name, value))?;
    choices.check()?;
    let processor = match engine.as_deref() {
        None | Some("auto") => {
            proven_gpu(Choice::Auto).await.map_or_else(|_| Processor::cpu(), Processor::Gpu)
        }
        Some("gpu") => Processor::Gpu(proven_gpu(Choice::Gpu).await?),
        Some("cpu") => Processor::cpu(),
        Some("reference") => Processor::Reference,
        Some(_) => return Err("`engine` is auto, gpu, cpu or reference".into()),
    };

    let start = choices.origin(Size::default(), 0).world();
    let mut simulation = Simulation::new(&processor, start.into()).await?;
    let started = Instant::now();
    let limited = simulation.advance(generations).await?.spawn_limited_generations;
    let work = (generations, started.elapsed().as_secs_f64());
    let summary = Summary::new(&simulation.snapshot().await?, &processor, work, limited);
    Ok(serde_json::to_string(&summary)?)
}

async fn proven_gpu(choice: Choice) -> Result<Gpu, Box<dyn Error>> {
    let suits = |gpu: &Gpu| choice == Choice::Gpu || !gpu.adapter.is_slower_than_cpu(gpu.kind);
    if let Some(gpu) =
        PROVEN.with_borrow(Clone::clone).filter(|gpu| gpu.check().is_ok() && suits(gpu))
    {
        return Ok(gpu);
    }
    let mut lineup = Lineup::new(None, None).await?.for_computing(choice);
    let Some((gpu, ())) = lineup.find(async |gpu: &Gpu| gpu.prove(&Check::ALL).await).await? else {
        return Err(match lineup.into_error() {
            EngineError::NoAdapter => NO_WEBGPU.into(),
            error => error.into(),
        });
    };
    PROVEN.set(Some(gpu.clone()));
    Ok(gpu)
}
