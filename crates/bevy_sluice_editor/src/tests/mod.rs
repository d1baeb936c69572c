//! The editor over a real app, worked by pointer and keys. Widgets are found by the text that is drawn.

mod circuits;
mod saving;
mod tuning;

use bevy::prelude::*;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Shape};
use bevy_sluice_core::{SettingsPlugin, file::Step, testing::*};
use bevy_sluice_wiring::CircuitSource;
use tempfile::TempDir;

use crate::{Editor, tuning::Field, window::Window};

/// The fields of the tuning panel that was drawn last.
#[derive(Resource)]
pub(crate) struct Shown(pub Vec<(Vec<Step>, Field)>);

struct Desk {
    app: App,
    folder: TempDir,
    window: Window,
    context: egui::Context,
    shapes: Vec<Shape>,
    copied: String,
    frames: u32,
    camera: Entity,
    level: Entity,
}

impl Desk {
    /// The game loads the first file, and the editor opens at it. The level has entities of these names.
    fn new(files: &[(&str, &str)], names: &[&'static str]) -> Self {
        let folder = TempDir::new().unwrap();
        files
            .iter()
            .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Self::start(folder, files[0].0, names)
    }

    fn start(folder: TempDir, first: &str, names: &[&'static str]) -> Self {
        let first = first.to_owned();
        let settings = first.clone();
        let plugins = (
            bevy_sluice_materials::MaterialsPlugin,
            bevy_sluice_wetmap::WetmapPlugin,
            bevy_sluice_water::WaterPlugin,
            bevy_sluice_wiring::WiringPlugin,
            bevy_sluice_bridges::BridgesPlugin,
            move |app: &mut App| {
                if settings == "sluice.ron" {
                    app.add_plugins(SettingsPlugin::new("sluice.ron"));
                }
            },
        );
        let mut app = app_with_assets(folder.path(), plugins);
        let server = app.world().resource::<AssetServer>().clone();
        let mut level = app
            .world_mut()
            .spawn((Name::new("level"), Transform::default()));
        match first.rsplit('.').nth(1).unwrap() {
            "circuit" => level.insert(CircuitSource(server.load(&first))),
            "liquids" => level.insert(bevy_sluice_wetmap::LiquidSource(server.load(&first))),
            "surfaces" => level.insert(bevy_sluice_materials::SurfaceSource(server.load(&first))),
            "water" => {
                level.insert(bevy_sluice_water::WaterBody::sea().with_profile(server.load(&first)))
            }
            _ => &mut level,
        };
        names
            .iter()
            .for_each(|&name| _ = level.with_child((Name::new(name), Transform::default())));
        let level = level.id();
        wait_for_files(&mut app);
        app.init_resource::<Editor>()
            .world_mut()
            .resource_mut::<Editor>()
            .open_file(first);
        let camera = app.world_mut().spawn_empty().id();
        let mut desk = Self {
            app,
            folder,
            window: default(),
            context: default(),
            shapes: Vec::new(),
            copied: String::new(),
            frames: 0,
            camera,
            level,
        };
        desk.wait(8);
        desk
    }

    /// One frame, of one tick.
    fn frame(&mut self, events: Vec<Event>) {
        self.frames += 1;
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                Pos2::ZERO,
                egui::vec2(1600.0, 1400.0),
            )),
            time: Some(f64::from(self.frames) / 20.0),
            events,
            ..default()
        };
        let mut output = self.context.run_ui(input, |ui| {
            self.window
                .show(ui.ctx(), self.app.world_mut(), self.camera)
        });
        output.textures_delta.clear();
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.copied = text;
            }
        }
        self.shapes.clear();
        let mut waiting: Vec<_> = output
            .shapes
            .into_iter()
            .rev()
            .map(|clipped| clipped.shape)
            .collect();
        while let Some(shape) = waiting.pop() {
            match shape {
                Shape::Vec(parts) => waiting.extend(parts.into_iter().rev()),
                _ => self.shapes.push(shape),
            }
        }
        run_frame(&mut self.app, 1);
    }

    fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.frame(Vec::new()));
    }

    fn texts(&self) -> impl DoubleEndedIterator<Item = (&str, egui::Rect)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text(text) if !text.galley.text().trim().is_empty() => {
                Some((text.galley.text().trim(), text.visual_bounding_rect()))
            }
            _ => None,
        })
    }

    fn shows(&self, part: &str) -> bool {
        self.texts().any(|(text, _)| text.contains(part))
    }

    /// The topmost text that reads so.
    fn at(&self, wanted: &str) -> Pos2 {
        let found = self
            .texts()
            .rfind(|(text, _)| *text == wanted)
            .map(|(_, rect)| rect.center());
        found.unwrap_or_else(|| {
            panic!(
                "no `{wanted}` in {:?}",
                self.texts().map(|text| text.0).collect::<Vec<_>>()
            )
        })
    }

    /// The text that reads so and is nearest to a place.
    fn near(&self, place: Pos2, is_it: impl Fn(&str) -> bool) -> Pos2 {
        let found = self
            .texts()
            .filter(|(text, _)| is_it(text))
            .map(|(_, rect)| rect.center());
        let cost = |at: &Pos2| ((at.x - place.x).abs() + 20.0 * (at.y - place.y).abs()) as u32;
        found.min_by_key(cost).unwrap()
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.frame(vec![Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        }]);
    }

    fn click_at(&mut self, at: Pos2, button: PointerButton) {
        self.frame(vec![Event::PointerMoved(at)]);
        self.button(at, button, true);
        self.button(at, button, false);
        // Longer than a double click.
        self.wait(8);
    }

    fn click(&mut self, text: &str) {
        self.click_at(self.at(text), PointerButton::Primary);
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.frame(vec![Event::PointerMoved(from)]);
        self.button(from, PointerButton::Primary, true);
        (1..=4_u8).for_each(|step| {
            self.frame(vec![Event::PointerMoved(
                from.lerp(to, f32::from(step) / 4.0),
            )])
        });
        self.button(to, PointerButton::Primary, false);
        self.wait(8);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.frame(vec![Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }]);
        }
        self.wait(3);
    }

    /// Replaces all of the line that has the keyboard.
    fn type_in(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.frame(vec![Event::Text(text.to_owned())]);
        self.wait(2);
    }

    fn enter(&mut self, text: &str) {
        self.type_in(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Saves, and gives what the disk then has.
    fn save(&mut self, name: &str) -> String {
        self.press(Modifiers::COMMAND, Key::S);
        self.on_disk(name)
    }

    fn on_disk(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}
