//! The top of Help: small worlds that play in a loop, each beside a sentence.

use std::sync::{Arc, OnceLock};

use egui::{CursorIcon, Rect, Sense, Ui, Vec2, vec2};

use crate::{
    app::{action::Action, view::View},
    compositor::color32,
    engine::{EngineError, Simulation},
    platform,
    world::{Color, Lesson, Palette, Point, World},
};

const GENERATIONS_A_SECOND: f64 = 7.0;
/// A spore's trail shows where it was in this many generations.
const TRAIL: usize = 6;

/// Every generation of each lesson. They are computed in the background, when they are first shown.
#[derive(Default)]
pub struct Lessons(Option<Arc<OnceLock<Vec<Vec<World>>>>>);

async fn play_all() -> Result<Vec<Vec<World>>, EngineError> {
    let mut all = Vec::new();
    for lesson in &Lesson::ALL {
        let (mut simulation, mut worlds) =
            (Simulation::single_threaded(&lesson.world()), Vec::new());
        for _ in 0..lesson.generations {
            worlds.push(simulation.snapshot().await?);
            simulation.advance(1).await?;
        }
        all.push(worlds);
    }
    Ok(all)
}

impl Lessons {
    pub fn show(&mut self, ui: &mut Ui, view: &View<'_>) -> Option<Action> {
        let played = self.0.get_or_insert_with(|| {
            let played = Arc::new(OnceLock::new());
            let result = played.clone();
            platform::spawn_future(move || async move {
                _ = result.set(play_all().await.unwrap_or_default())
            });
            played
        });
        let (tick, mut action) =
            ((ui.input(|input| input.time) * GENERATIONS_A_SECOND) as usize, None);
        let (low, high) = Lesson::STAGE;
        let cell = if ui.available_width() < 340.0 { 4.0 } else { 5.0 };
        let size = vec2((high.x - low.x + 1) as f32, (high.y - low.y + 1) as f32) * cell;
        for (number, lesson) in Lesson::ALL.iter().enumerate() {
            ui.horizontal(|ui| {
                let (rect, picture) = ui.allocate_exact_size(size, Sense::click());
                let name = format!("Put on the board: {}", lesson.title);
                picture.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
                if ui.is_rect_visible(rect) {
                    let rim = egui::Stroke::new(1.0, ui.style().interact(&picture).bg_fill);
                    ui.painter().rect(
                        rect,
                        3.0,
                        color32(view.palette(), Color::Empty),
                        rim,
                        egui::StrokeKind::Outside,
                    );
                    if let Some(worlds) = played.get().and_then(|all| all.get(number)) {
                        paint(
                            &ui.painter_at(rect),
                            rect,
                            cell,
                            view.palette(),
                            &worlds[..=tick % worlds.len()],
                        );
                    }
                    ui.ctx().request_repaint_after_secs(1.0 / GENERATIONS_A_SECOND as f32);
                }
                if picture
                    .on_hover_cursor(CursorIcon::PointingHand)
                    .on_hover_text("Put it on the board")
                    .clicked()
                {
                    action = Some(Action::Lesson(number));
                }
                ui.vertical(|ui| {
                    ui.add_space(size.y / 2.0 - 32.0);
                    ui.label(egui::RichText::new(lesson.title).size(14.0).strong());
                    ui.label(lesson.sentence);
                });
            });
        }
        action
    }
}

/// Paints the last of some generations, with its spores' trails through those before.
fn paint(painter: &egui::Painter, rect: Rect, cell: f32, palette: Palette, worlds: &[World]) {
    let ((low, high), Some(world)) = (Lesson::STAGE, worlds.last()) else { return };
    let corner = |at: Point| rect.min + vec2((at.x - low.x) as f32, (at.y - low.y) as f32) * cell;
    let mut cells = egui::Mesh::default();
    for span in world.region(low, high).own_spans() {
        let start = rect.min + vec2(span.start as f32, span.y as f32) * cell;
        let run = Rect::from_min_size(start, vec2((span.end - span.start) as f32, 1.0) * cell);
        cells.add_colored_rect(run, color32(palette, span.color));
    }
    painter.add(cells);
    for (back, earlier) in worlds.iter().rev().take(TRAIL).enumerate() {
        let strength = 1.0 - back as f32 / TRAIL as f32;
        for mover in earlier.movers() {
            let color = color32(palette, mover.color).gamma_multiply(strength * strength);
            painter.circle_filled(
                corner(mover.at) + Vec2::splat(cell / 2.0),
                cell * 0.7 * strength,
                color,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::block_on;

    #[test]
    fn each_lesson_does_what_it_says_within_its_stage() {
        let all = block_on(play_all()).unwrap();
        let (low, high) = Lesson::STAGE;
        for (first, last) in all.iter().flatten().filter_map(World::living_bounds) {
            assert_eq!((first.corners(low).0, last.corners(high).1), (low, high));
        }
        let [life, evolution, spores, takeover, fight] = &all[..] else {
            panic!("a lesson is missing")
        };
        assert!(
            life.iter().all(|world| world.population()[0] == 5 + 3 + 6)
                && life[0].colors() != life[4].colors()
        );
        assert!((0..9).all(|color| evolution.iter().any(|world| world.population()[color] > 0)));
        assert_eq!([19, 20].map(|generation| spores[generation].movers().len()), [0, 4]);
        let ends =
            |worlds: &[World]| [&worlds[0], &worlds[worlds.len() - 8]].map(World::population);
        assert_eq!(ends(takeover), [[49, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 50]]);
        assert_eq!(ends(fight), [[0, 150, 0, 0, 0, 0, 30, 0, 0], [0, 0, 0, 0, 0, 0, 180, 0, 0]]);
    }
}
