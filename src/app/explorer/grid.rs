//! Lays out the tiles, with their labels and buttons. The renderer draws their boards under these.

use egui::{Align2, Button, Color32, CursorIcon, FontId, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::tiles::{TILES, Tile};
use crate::{
    app::{
        action::{Action, ExplorerTab},
        style::FINGER,
        view::View,
        widgets::counted,
    },
    controller::{Request, UserDataRequest},
    search::SearchGoal,
    world::Preset,
};

/// The gap between tiles, in points.
const GAP: f32 = 8.0;
const TEXT_HEIGHT: f32 = 32.0;
const BUTTON_HEIGHT: f32 = 24.0;

/// The squares for the boards, as large as they can be, and whether there is room for their labels.
pub fn layout(area: Rect, is_touch: bool) -> (Vec<Rect>, bool) {
    let labeled = squares(area, if is_touch { FINGER } else { TEXT_HEIGHT + BUTTON_HEIGHT });
    if labeled[0].width() >= FINGER { (labeled, true) } else { (squares(area, 0.0), false) }
}

fn squares(area: Rect, label_height: f32) -> Vec<Rect> {
    let beside = vec2(GAP, GAP + label_height);
    let grid = |columns: usize| vec2(columns as f32, TILES.div_ceil(columns) as f32);
    let side = |columns| ((area.size() - Vec2::splat(GAP)) / grid(columns) - beside).min_elem();
    let columns =
        [2, 3, 4, 6].into_iter().max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(4);
    let square = Vec2::splat(side(columns).floor().max(1.0));
    let first = area.center() - ((square + beside) * grid(columns) - Vec2::splat(GAP)) / 2.0;
    let place = |i| vec2((i % columns) as f32, (i / columns) as f32) * (square + beside);
    (0..TILES).map(|i| Rect::from_min_size((first + place(i)).round(), square)).collect()
}

pub fn card(
    ui: &mut Ui,
    view: &View<'_>,
    square: Rect,
    tile: &Tile,
    has_label: bool,
) -> Option<Action> {
    let (recipe, rule) = (tile.recipe, tile.recipe.rule.to_string());
    let preset = Preset::named(&tile.title).filter(|it| it.recipe(recipe.soup.seed) == recipe);
    let board = ui.interact(square, ui.scope_id().with(square.min.to_string()), Sense::click());
    board.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Play {rule}"))
    });
    if board.hovered() || board.has_focus() {
        ui.painter().rect_stroke(
            square,
            0.0,
            Stroke::new(2.0, Color32::WHITE),
            egui::StrokeKind::Outside,
        );
    }
    let soup =
        format!("{}% soup, {}", recipe.soup.percent, counted(recipe.soup.colors.into(), "color"));
    let title = if tile.title.is_empty() { &soup } else { &tile.title };
    let about = preset.map_or(soup.as_str(), |preset| preset.summary);
    let tip = [tile.title.as_str(), about, &rule, "Click to play it on the board"].join("\n");
    let board = board.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(tip.trim_start());
    let mut action = board.clicked().then(|| preset.map_or(Action::Start(recipe), Action::Preset));
    if !has_label {
        return action;
    }

    let below = Rect::from_min_size(square.left_bottom(), vec2(square.width(), TEXT_HEIGHT));
    let (painter, visuals) = (ui.painter_at(below), ui.visuals());
    for (text, down, color) in
        [(title, 3.0, visuals.strong_text_color()), (&rule, 17.0, visuals.text_color())]
    {
        let size = (square.width() * 1.8 / text.chars().count() as f32).clamp(8.0, 12.0).floor();
        painter.text(
            below.min + vec2(0.0, down),
            Align2::LEFT_TOP,
            text,
            FontId::proportional(size),
            color,
        );
    }

    let favorite = view.favorites.iter().find(|favorite| favorite.recipe == recipe);
    let star = match favorite {
        Some(it) => (
            "★",
            "Remove the favorite",
            Action::Request(Request::UserData(UserDataRequest::RemoveFavorite(it.clone()))),
        ),
        None => ("☆", "Keep as a favorite", Action::AddFavorite(recipe)),
    };
    let more = if square.width() >= 175.0 { "More like this" } else { "More" };
    let buttons = [
        preset.is_none().then_some(star),
        Some(("Rule", "Take just the rule", Action::TakeRule(recipe.rule))),
        Some((
            more,
            "More like this",
            Action::Explore(ExplorerTab::Found(SearchGoal::Similar(recipe))),
        )),
    ];
    if view.is_touch {
        // There is no room for three buttons, so the label opens a menu.
        let label = Rect::from_min_size(below.min, vec2(square.width(), FINGER));
        ui.painter().text(
            label.right_bottom(),
            Align2::RIGHT_BOTTOM,
            "•••",
            FontId::proportional(12.0),
            ui.visuals().text_color(),
        );
        let label = ui.interact(label, ui.scope_id().with(label.max.to_string()), Sense::click());
        egui::Popup::menu(&label.accessible_name(format!("Choices for {rule}"))).show(|ui| {
            for (_, name, wanted) in buttons.into_iter().flatten() {
                action = action.take().or(ui.button(name).clicked().then_some(wanted));
            }
        });
        return action;
    }
    let row = Rect::from_min_size(below.left_bottom(), vec2(square.width() + GAP, BUTTON_HEIGHT));
    let mut ui = ui.new_child(
        egui::UiBuilder::new()
            .max_rect(row)
            .layout(egui::Layout::left_to_right(egui::Align::Center)),
    );
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding.x = if square.width() >= 115.0 { 6.0 } else { 2.0 };
    for (label, name, wanted) in buttons.into_iter().flatten() {
        let button = ui.add(Button::new(label)).accessible_name(format!("{name}: {rule}"));
        action = action.or(button.on_hover_text(name).clicked().then_some(wanted));
    }
    action
}
