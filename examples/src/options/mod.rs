//! A panel, on the Tab key, for every setting. It can write them to a settings file.

mod dials;

use std::{path::Path, sync::Arc};

use bevy::{prelude::*, ui::RelativeCursorPosition};
use bevy_sluice::prelude::WaterMirror;

pub use dials::Dial;

/// In the working folder. The files in `assets/` keep their comments.
const FILE: &str = "options.sluice.ron";

const ACCENT: Color = Color::srgb(0.16, 0.5, 0.66);
const ROW_HEIGHT: f32 = 16.0;

/// On the panel's root while it is open.
#[derive(Component)]
pub struct OptionsPanel;

/// A dial's bar, with the entities of its filling and its text.
#[derive(Component, Clone)]
struct Bar {
    dial: Arc<Dial>,
    filling: Entity,
    text: Entity,
}

#[derive(Component)]
struct WriteButton;

pub(crate) fn plugin(app: &mut App) {
    let is_tab = |keys: Res<ButtonInput<KeyCode>>| keys.just_pressed(KeyCode::Tab);
    let while_open = (follow_presses, show_values).chain();
    app.add_systems(
        Update,
        (
            OptionsPanel::toggle.run_if(is_tab),
            while_open.run_if(any_with_component::<OptionsPanel>),
        )
            .chain(),
    );
}

impl OptionsPanel {
    /// Opens or closes it.
    pub fn toggle(world: &mut World) {
        let mut panels = world.query_filtered::<Entity, With<Self>>();
        match panels.single(world) {
            Ok(panel) => _ = world.despawn(panel),
            Err(_) => open(world),
        }
    }

    /// Writes every dial as a settings file.
    pub fn write(world: &World, path: &Path) -> std::io::Result<()> {
        bevy_sluice::core::file::write_atomically(path, dials::settings_text(world).as_bytes())
    }
}

fn words(text: impl Into<String>) -> impl Bundle {
    let font = TextFont::from_font_size(12.0);
    (Text::new(text), font, TextLayout::no_wrap())
}

fn open(world: &mut World) {
    let node = Node {
        position_type: PositionType::Absolute,
        right: px(0),
        max_height: percent(100),
        flex_direction: FlexDirection::Column,
        padding: px(8).all(),
        row_gap: px(2),
        overflow: Overflow::scroll_y(),
        ..default()
    };
    let shade = BackgroundColor(Color::BLACK.with_alpha(0.96));
    let panel = world
        .spawn((OptionsPanel, node, shade, GlobalZIndex(1)))
        .id();
    // Bevy looks for a window's camera by itself, and a capture has no window.
    let mut cameras = world.query_filtered::<Entity, (With<Camera>, Without<WaterMirror>)>();
    if let Ok(camera) = cameras.single(world) {
        world.entity_mut(panel).insert(UiTargetCamera(camera));
    }

    let mut last_group = "";
    for dial in Dial::all() {
        let is_first = std::mem::replace(&mut last_group, dial.group) != dial.group;
        row(world, panel, dial, is_first);
    }
    let node = Node {
        margin: px(4).top(),
        padding: px(3).all(),
        ..default()
    };
    let button = (WriteButton, Interaction::None, BackgroundColor(ACCENT));
    world.spawn((button, node, words(format!("Write {FILE}")), ChildOf(panel)));
}

fn row(world: &mut World, panel: Entity, dial: Dial, is_first: bool) {
    let cell = |width| Node {
        width: px(width),
        height: px(ROW_HEIGHT),
        ..default()
    };
    let group = words(if is_first { dial.group } else { "" });
    let group = (group, cell(72), TextColor(Color::srgb(0.95, 0.75, 0.35)));
    let cells = children![group, (words(&dial.name), cell(204))];
    let row = world.spawn((Node::default(), cells, ChildOf(panel))).id();

    let filling = Node {
        position_type: PositionType::Absolute,
        ..cell(0)
    };
    let filling = world.spawn((filling, BackgroundColor(ACCENT))).id();
    let margin = Node {
        margin: px(4).left(),
        ..default()
    };
    let text = world.spawn((words(""), margin)).id();
    let bar = Bar {
        dial: Arc::new(dial),
        filling,
        text,
    };
    let pointer = (Interaction::None, RelativeCursorPosition::default());
    let trough = BackgroundColor(Color::srgb(0.17, 0.19, 0.22));
    world
        .spawn((bar, cell(156), pointer, trough, ChildOf(row)))
        .add_children(&[filling, text]);
}

fn follow_presses(
    mut commands: Commands,
    bars: Query<(&Bar, Ref<Interaction>, &RelativeCursorPosition)>,
    write: Single<(Entity, Ref<Interaction>), With<WriteButton>>,
    mut scroll: Single<&mut ScrollPosition, With<OptionsPanel>>,
    wheel: Res<bevy::input::mouse::AccumulatedMouseScroll>,
) {
    scroll.y = (scroll.y - 2.0 * ROW_HEIGHT * wheel.delta.y.clamp(-1.0, 1.0)).max(0.0);
    for (bar, interaction, cursor) in &bars {
        let counts = bar.dial.slides || interaction.is_changed();
        if let (Interaction::Pressed, true, Some(place)) = (*interaction, counts, cursor.normalized)
        {
            let dial = bar.dial.clone();
            commands.queue(move |world: &mut World| (dial.press)(world, place.x + 0.5));
        }
    }
    let (button, interaction) = write.into_inner();
    if interaction.is_changed() && *interaction == Interaction::Pressed {
        commands.queue(move |world: &mut World| {
            let outcome = match OptionsPanel::write(world, FILE.as_ref()) {
                Ok(()) => format!("Written: run with --settings {FILE}"),
                Err(error) => format!("Cannot write {FILE}: {error}"),
            };
            world.entity_mut(button).insert(Text(outcome));
        });
    }
}

fn show_values(world: &mut World, bars: &mut QueryState<&Bar>) {
    for bar in bars.iter(world).cloned().collect::<Vec<_>>() {
        let (value, share) = (bar.dial.read)(world);
        if let Some(mut text) = world.get_mut::<Text>(bar.text) {
            text.set_if_neq(Text(value));
        }
        if let Some(node) = world.get_mut::<Node>(bar.filling) {
            let width = percent(100.0 * share.clamp(0.0, 1.0));
            node.map_unchanged(|node| &mut node.width).set_if_neq(width);
        }
    }
}
