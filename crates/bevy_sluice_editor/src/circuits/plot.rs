//! Plots of chosen signals over the last ticks.

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{self, Align2, FontId, Sense, Stroke, Ui, pos2, vec2};
use bevy_sluice_wiring::Probe;

use super::{edit::Pin, live::Live};
use crate::widgets::{ACCENT, remove_button, rounded};

const TICKS: u32 = 600;
const HEIGHT: f32 = 46.0;

#[derive(Default)]
pub(super) struct Plots {
    /// Each pin, and whether it is an output.
    pub pins: Vec<(bool, Pin)>,
    /// The elements that have a probe of ours. One that the game has put there is only read.
    probed: Vec<Entity>,
}

impl Plots {
    pub fn toggle(&mut self, pin: (bool, Pin)) {
        match self.pins.iter().position(|other| *other == pin) {
            Some(place) => _ = self.pins.remove(place),
            None => self.pins.push(pin),
        }
    }

    /// Keeps a probe on each element that is plotted, and on no other.
    pub fn follow(&mut self, world: &mut World, live: &Live) {
        let signals = self
            .pins
            .iter()
            .filter_map(|(is_output, pin)| live.at(*is_output, pin));
        let wanted: Vec<_> = signals.map(|(signal, _)| signal.entity).collect();
        for entity in self
            .probed
            .extract_if(.., |entity| !wanted.contains(entity))
        {
            _ = world
                .get_entity_mut(entity)
                .map(|mut entity| _ = entity.remove::<Probe>());
        }
        for entity in wanted {
            if let Ok(mut element) = world.get_entity_mut(entity)
                && !element.contains::<Probe>()
            {
                element.insert(Probe::new(TICKS).without_pauses());
                self.probed.push(entity);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World, live: &Live) {
        self.pins.retain(|(is_output, pin)| {
            let Some((signal, now)) = live.at(*is_output, pin) else {
                return true;
            };
            let mut values: Vec<f32> = match world.get::<Probe>(signal.entity) {
                Some(probe) if *is_output => probe.output(&signal.name).collect(),
                Some(probe) => probe.input(&signal.name).collect(),
                None => Vec::new(),
            };
            values.drain(..values.len().saturating_sub(TICKS as usize));
            let row = ui.horizontal(|ui| {
                let is_removed = remove_button(ui, "Remove the plot");
                draw(
                    ui,
                    &format!("{}.{} = {}", pin.0, pin.1, rounded(*now)),
                    &values,
                );
                is_removed
            });
            !row.inner
        });
    }
}

fn draw(ui: &mut Ui, title: &str, values: &[f32]) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    painter.rect_filled(response.rect, 3.0, ui.visuals().extreme_bg_color);
    let mut area = response.rect.shrink(4.0);
    area.max.x -= 48.0;
    let (low, high) = values
        .iter()
        .fold((0.0_f32, 0.0_f32), |(low, high), &value| {
            (low.min(value), high.max(value))
        });
    let high = if high > low { high } else { 1.0 };
    let step = area.width() / TICKS as f32;
    let left = area.max.x - step * values.len() as f32;
    // A value holds for its whole tick, so the line goes in steps.
    let mut points = Vec::new();
    for (tick, &value) in values.iter().enumerate() {
        let share = (f64::from(value) - f64::from(low)) / (f64::from(high) - f64::from(low));
        let (x, y) = (
            left + step * tick as f32,
            area.max.y - area.height() * share as f32,
        );
        points.extend([pos2(x, y), pos2(x + step, y)]);
    }
    painter.extend(
        points
            .windows(2)
            .map(|ends| egui::Shape::line_segment([ends[0], ends[1]], Stroke::new(1.3, ACCENT))),
    );
    let write = |at, anchor, text: String, colour| {
        painter.text(at, anchor, text, FontId::proportional(11.5), colour)
    };
    write(
        area.min,
        Align2::LEFT_TOP,
        title.to_owned(),
        ui.visuals().strong_text_color(),
    );
    write(
        area.right_top() + vec2(5.0, -2.0),
        Align2::LEFT_TOP,
        rounded(high),
        ui.visuals().weak_text_color(),
    );
    write(
        area.max + vec2(5.0, 2.0),
        Align2::LEFT_BOTTOM,
        rounded(low),
        ui.visuals().weak_text_color(),
    );
    let tick = response
        .hover_pos()
        .filter(|at| at.x >= left)
        .map(|at| ((at.x - left) / step) as usize);
    if let Some((tick, value)) = tick.and_then(|tick| Some((tick, values.get(tick)?))) {
        response
            .on_hover_text_at_pointer(format!("{value}, {} ticks ago", values.len() - 1 - tick));
    }
}
