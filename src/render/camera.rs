//! Which part of the board a viewport shows. Lengths are in physical pixels and in cells.

use glam::{DVec2, IVec2};

use crate::world::{Point, Size};

const MAX_SCALE: f64 = 96.0;

/// A view in board coordinates, which means the same at any resolution.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Framing {
    #[default]
    WholeBoard,
    Part {
        center: DVec2,
        extent: DVec2,
    },
}

impl Framing {
    fn center_and_extent(self, board: Size) -> (DVec2, DVec2) {
        match self {
            Self::WholeBoard => (extent_of(board) / 2.0, extent_of(board)),
            Self::Part { center, extent } => (center, extent),
        }
    }

    /// Returns the view as a fixed rectangle of this board's cells, which stays the same on a board that has
    /// grown.
    pub fn fixed_on(self, board: Size) -> Self {
        let (center, extent) = self.center_and_extent(board);
        Self::Part { center, extent }
    }

    pub fn shifted(self, by: IVec2) -> Self {
        match self {
            Self::WholeBoard => self,
            Self::Part { center, extent } => Self::Part { center: center + by.as_dvec2(), extent },
        }
    }

    /// Interpolates `share` of the way to `other`.
    pub fn toward(self, other: Self, share: f64, board: Size) -> Self {
        if share >= 1.0 {
            return other;
        }
        let ((from_center, from_extent), (center, extent)) =
            (self.center_and_extent(board), other.center_and_extent(board));
        Self::Part {
            center: from_center.lerp(center, share),
            extent: from_extent.lerp(extent, share),
        }
    }
}

/// Returns the position of a cell's top-left corner.
pub fn place_of(cell: Point) -> DVec2 {
    DVec2::new(cell.x.into(), cell.y.into())
}

fn extent_of(board: Size) -> DVec2 {
    DVec2::new(board.width().into(), board.height().into())
}

/// Zoom and pan stop at the board's edges: along each axis the board either fills the viewport or
/// is centered in it. A board that grows is only kept under the viewport's center, because growing on one
/// side must not move its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    board: Size,
    viewport: DVec2,
    center: DVec2,
    /// The zoom that the user has asked for, or 0 to fit. Small steps add up here while the scale snaps to
    /// whole numbers.
    zoom: f64,
    snaps: bool,
    /// Whether zooming out stops when the board fills the viewport.
    fills: bool,
    board_grows: bool,
}

impl Camera {
    pub fn fitting(board: Size, viewport: DVec2) -> Self {
        Self {
            board,
            viewport: viewport.max(DVec2::ONE),
            center: extent_of(board) / 2.0,
            zoom: 0.0,
            snaps: true,
            fills: false,
            board_grows: false,
        }
    }

    pub fn filling(mut self, fills: bool) -> Self {
        self.fills = fills;
        self.look_at(self.center);
        self
    }

    pub fn over_growing_board(mut self, board_grows: bool) -> Self {
        self.board_grows = board_grows;
        self.look_at(self.center);
        self
    }

    /// Stays on the same cells of a board whose size has changed, with `shift` added to their coordinates.
    pub fn follow_cells(&mut self, board: Size, shift: IVec2) {
        if self.zoom <= self.fit_scale() {
            (self.zoom, self.snaps) = (self.scale(), false);
        }
        self.board = board;
        self.look_at(self.center + shift.as_dvec2());
    }

    /// Returns a camera that shows all of `framing` at its exact scale, or if it `fills`, nothing but
    /// `framing`.
    pub fn showing(self, framing: Framing) -> Self {
        let mut camera = Self { zoom: 0.0, snaps: true, ..self };
        camera.look_at(extent_of(self.board) / 2.0);
        if let Framing::Part { center, extent } = framing {
            (camera.zoom, camera.snaps) = (camera.scale_for(extent), false);
            camera.look_at(center);
        }
        camera
    }

    /// Moves `share` of the way to `goal`, or all the way once no pixel is far from there. The scale changes by
    /// a constant ratio, about the one point that both cameras show at the same pixel.
    pub fn toward(self, goal: Self, share: f64) -> Self {
        let (from, to) = (self.scale(), goal.scale());
        let drift = self.center.distance(goal.center) * to
            + (to / from).ln().abs() * self.viewport.length() / 2.0;
        if drift < 1.0 || (self.board, self.viewport) != (goal.board, goal.viewport) {
            return goal;
        }
        let zoom = from * (to / from).powf(share);
        let way = if (to / from - 1.0).abs() < 1e-9 {
            share
        } else {
            (1.0 / zoom - 1.0 / from) / (1.0 / to - 1.0 / from)
        };
        let mut camera = Self { zoom, snaps: false, ..goal };
        camera.look_at(self.center.lerp(goal.center, way));
        camera
    }

    /// Keeps the zoom through a change of viewport, and fits a board of a new size.
    pub fn adapt(&mut self, board: Size, viewport: DVec2) {
        if board != self.board {
            *self = Self::fitting(board, viewport).filling(self.fills);
        }
        self.viewport = viewport.max(DVec2::ONE);
        self.look_at(self.center);
    }

    pub fn board(&self) -> Size {
        self.board
    }

    pub fn viewport(&self) -> DVec2 {
        self.viewport
    }

    pub fn center(&self) -> DVec2 {
        self.center
    }

    fn scale_for(&self, extent: DVec2) -> f64 {
        let scales = self.viewport / extent;
        if self.fills { scales.max_element() } else { scales.min_element() }
    }

    fn fit_scale(&self) -> f64 {
        self.scale_for(extent_of(self.board))
    }

    /// Returns the pixels along a cell's side. From 2 up it is a whole number if it can be, which is crispest.
    pub fn scale(&self) -> f64 {
        let snapped = if self.snaps && self.zoom >= 2.0 { self.zoom.round() } else { self.zoom };
        snapped.max(self.fit_scale())
    }

    pub fn framing(&self) -> Framing {
        let (center, extent) = (self.center, self.viewport / self.scale());
        match self.board_grows {
            true => Framing::Part { center, extent },
            false if self.scale() == self.fit_scale() && !self.fills => Framing::WholeBoard,
            false => Framing::Part { center, extent: extent.min(extent_of(self.board)) },
        }
    }

    /// Where the board's top-left corner is in the viewport, on a whole pixel.
    pub fn origin(&self) -> DVec2 {
        (self.viewport / 2.0 - self.center * self.scale()).round()
    }

    pub fn to_board(self, pixel: DVec2) -> DVec2 {
        (pixel - self.origin()) / self.scale()
    }

    pub fn to_pixel(self, place: DVec2) -> DVec2 {
        self.origin() + place * self.scale()
    }

    /// The corners of the pixels that show the board.
    pub fn covered(&self) -> (DVec2, DVec2) {
        let end = self.to_pixel(extent_of(self.board)).round().max(self.origin() + 1.0);
        (self.origin().max(DVec2::ZERO), end.min(self.viewport))
    }

    /// Returns the part of the board that is in view, without anything around the board.
    pub fn covered_part(&self) -> Framing {
        let (low, high) = self.covered();
        Framing::Part {
            center: self.to_board(low.midpoint(high)),
            extent: (high - low) / self.scale(),
        }
    }

    pub fn fit(&mut self) {
        *self = self.showing(Framing::WholeBoard);
    }

    /// Zooms, and keeps the point under `anchor` where it is as far as the edges allow.
    pub fn zoom_by(&mut self, factor: f64, anchor: DVec2) {
        let from_center = anchor - self.viewport / 2.0;
        let place = self.center + from_center / self.scale();
        let zoom =
            (self.zoom.max(self.fit_scale()) * factor).min(MAX_SCALE.max(self.fit_scale() * 2.0));
        (self.zoom, self.snaps) = (if zoom > self.fit_scale() { zoom } else { 0.0 }, true);
        self.look_at(place - from_center / self.scale());
    }

    /// Drags the board along by `pixels`.
    pub fn pan(&mut self, pixels: DVec2) {
        self.look_at(self.center - pixels / self.scale());
    }

    fn look_at(&mut self, center: DVec2) {
        let board = extent_of(self.board);
        let margin = match self.board_grows && self.zoom > 0.0 {
            true => DVec2::ZERO,
            false => (self.viewport / self.scale()).min(board) / 2.0,
        };
        self.center = center.max(margin).min(board - margin);
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::testing::seeded;

    fn pair(range: std::ops::Range<f64>) -> impl Strategy<Value = DVec2> {
        (range.clone(), range).prop_map(|(x, y)| DVec2::new(x, y))
    }

    fn any_camera() -> impl Strategy<Value = Camera> {
        let side = || prop_oneof![4..100u32, 4..=16384u32];
        let moves = vec((0.3..6.0, pair(0.0..1.0), pair(-900.0..900.0)), 0..8);
        (side(), side(), pair(1.0..3000.0), moves).prop_map(|(width, height, viewport, moves)| {
            let mut camera = Camera::fitting(Size::clamped(width, height), viewport.round());
            for (factor, anchor, drag) in moves {
                camera.zoom_by(factor, anchor * viewport);
                camera.pan(drag);
            }
            camera
        })
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn the_board_fills_each_axis_or_is_centered_on_it(mut camera in any_camera(), viewport in proptest::option::of(pair(1.0..3000.0))) {
            camera.adapt(camera.board, viewport.map_or(camera.viewport, DVec2::round));
            let (before, after) = (camera.origin(), camera.viewport - camera.to_pixel(extent_of(camera.board)));
            for axis in 0..2 {
                prop_assert!(before[axis].max(after[axis]) <= 0.5 || (before[axis] - after[axis]).abs() <= 1.01);
            }
            prop_assert!(before.max(after).min_element() <= 0.5, "one axis is always filled");
        }

        #[test]
        fn zooming_in_keeps_the_place_under_the_pointer(mut camera in any_camera(), factor in 1.0..4.0, share in pair(0.0..1.0)) {
            // Only a board that fills the viewport is free to follow the pointer.
            let fill = (camera.viewport / extent_of(camera.board)).max_element();
            prop_assume!(fill < 40.0);
            camera.zoom_by((1.5 * fill / camera.scale()).max(1.0), DVec2::ZERO);
            let anchor = share * camera.viewport;
            let (place, old_scale) = (camera.to_board(anchor), camera.scale());
            camera.zoom_by(factor, anchor);
            prop_assert!((camera.to_pixel(place) - anchor).abs().max_element() <= 1.0 + camera.scale() / old_scale);
        }

        #[test]
        fn a_framing_shows_the_same_view_again(camera in any_camera()) {
            let again = camera.showing(camera.framing());
            prop_assert!((again.scale() / camera.scale() - 1.0).abs() < 1e-9);
            prop_assert!((again.origin() - camera.origin()).abs().max_element() <= 1.0);
        }
    }

    #[test]
    fn small_zoom_steps_add_up_and_zooming_out_ends_at_the_fit() {
        let mut camera = Camera::fitting(Size::clamped(100, 100), DVec2::splat(400.0));
        (0..70).for_each(|_| camera.zoom_by(1.01, DVec2::ZERO));
        assert_eq!(camera.scale(), 8.0);
        camera.zoom_by(0.01, DVec2::ZERO);
        assert_eq!((camera.scale(), camera.framing()), (4.0, Framing::WholeBoard));
    }
}
