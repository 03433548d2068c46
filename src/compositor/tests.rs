//! A frame that is put together from kept parts equals one that is drawn whole, as a real GPU does it.

use glam::UVec2;
use wgpu::TextureUsages;

use super::*;
use crate::{
    engine::{Processor, Simulation, gpu::Readback},
    render::{Camera, FrameContent, Look, Scene, passes::COLOR_FORMAT},
    testing::*,
};

fn interface(ui: &mut egui::Ui, step: u32) {
    ui.label(format!("Generation {}", step * step * 37));
    ui.add(egui::ProgressBar::new(step as f32 / 12.0));
    (0..step % 4).for_each(|i| _ = ui.button(format!("Button {i}")));
    // Two boxes that change places, and one that travels across the board.
    let mut boxes = [(20.0, egui::Color32::RED), (35.0, egui::Color32::BLUE)];
    boxes.rotate_left(step as usize / 5 % 2);
    for (x, color) in
        boxes.into_iter().chain([(step as f32 * 19.3, egui::Color32::from_white_alpha(99))])
    {
        let rect = egui::Rect::from_min_size(egui::pos2(x, 110.5), egui::vec2(40.0, 30.0));
        ui.painter().rect_filled(rect, 6.0, color);
    }
}

#[test]
fn kept_panels_are_never_stale() {
    let world = soup("30x30", "B3/S23", 40, 9);
    let mut simulation = block_on(Simulation::new(&Processor::cpu(), world.into())).unwrap();
    let board = block_on(simulation.board(gpu(), Look::Flat.detail())).unwrap();
    let [drawn, copied] = [TextureUsages::empty(), TextureUsages::COPY_DST].map(|usage| {
        let (mut painter, context) = (Painter::new(gpu(), COLOR_FORMAT), egui::Context::default());
        let usage = usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let frame = |step: u32| {
            let size = [if step < 10 { 350 } else { 333 }, 260];
            context.set_pixels_per_point(if step < 7 { 1.0 } else { 1.5 });
            let mut output = context.run_ui(Default::default(), |ui| interface(ui, step));
            let layer = painter.prepare(&context, &mut output);
            let camera = Camera::fitting(board.setup.size, glam::DVec2::new(131.0, 150.0));
            let content = FrameContent::Board(
                Scene::plain(board.clone(), camera, Look::Flat, Look::Flat.palette()).into(),
            );
            let placed = PlacedContent {
                content,
                corner: UVec2::new(101 + step / 3 * 40, 70),
                guarded_at: None,
            };
            let target = gpu().texture("frame", size, COLOR_FORMAT, usage);
            let encoder =
                painter.paint(&target, Some(&placed).filter(|_| step > 0), layer).unwrap();
            let all = [0..size[0], 0..size[1], 0..1];
            block_on(Readback::of_texels(gpu(), encoder, target.texture(), all).values(gpu()))
                .unwrap()
        };
        (0..14).map(frame).collect::<Vec<Vec<[u8; 4]>>>()
    });
    assert!(drawn.windows(2).all(|pair| pair[0] != pair[1]));
    for (step, (drawn, copied)) in drawn.iter().zip(&copied).enumerate() {
        assert!(drawn == copied, "at step {step}");
    }
}
