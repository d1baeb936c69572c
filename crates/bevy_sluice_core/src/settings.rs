//! The settings file: one optional section per plugin, applied whole or not at all.

use std::collections::BTreeMap;

use bevy::{
    asset::{AssetEventSystems, AssetPath},
    prelude::*,
};
use serde::de::DeserializeOwned;

use crate::{
    Pending, SluiceAppExt, SluiceCorePlugin,
    file::{Document, FileError, Problem, RonAsset, load_file},
};

const VERSION: u32 = 1;

/// A file may hold these even where their plugin is left out.
const FAMILY_SECTIONS: [&str; 4] = ["wetmap", "materials", "water", "bridges"];

/// One plugin's part of the settings file.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// #[derive(Resource, serde::Deserialize, Clone, Default, PartialEq)]
/// #[serde(default, deny_unknown_fields)]
/// struct Tide {
///     range: f32,
/// }
///
/// impl SettingsSection for Tide {
///     const NAME: &'static str = "tide";
///
///     fn check(&self) -> Result<(), file::Problem> {
///         file::Problem::check_range("range", self.range, 0.0..=20.0)
///     }
///
///     fn apply(&self, _previous: Option<&Self>, world: &mut World) {
///         world.insert_resource(self.clone());
///     }
/// }
///
/// App::new().add_plugins(SluiceCorePlugin).add_settings_section::<Tide>();
/// ```
pub trait SettingsSection: DeserializeOwned + Default + PartialEq + Send + Sync + 'static {
    /// The section's key in the file.
    const NAME: &'static str;

    /// Refuses values that parse but are out of range. The problem's path starts inside the section.
    fn check(&self) -> Result<(), Problem>;

    /// Puts the values in force. `previous` is what the file said before this edit, if anything.
    fn apply(&self, previous: Option<&Self>, world: &mut World);
}

/// Loads a settings file and follows its edits.
#[derive(Clone, Debug)]
pub struct SettingsPlugin(AssetPath<'static>);

impl SettingsPlugin {
    /// Follows the file at `path`, which is relative to the assets folder.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        Self(path.into())
    }
}

impl Plugin for SettingsPlugin {
    fn build(&self, app: &mut App) {
        let path = self.0.clone();
        app.add_plugins(SluiceCorePlugin)
            .init_ron_asset::<SettingsFile>()
            .add_systems(PreStartup, move |world: &mut World| {
                match load_file(world.resource::<AssetServer>(), path.clone()) {
                    Ok(handle) => {
                        world.spawn((Followed(handle), Pending::<Followed>::default()));
                    }
                    Err(error) => report(world, error),
                }
            })
            .add_systems(PostUpdate, follow_settings.after(AssetEventSystems));
    }
}

/// Sections are parsed where they are applied, since only the app knows which plugins it has.
#[derive(Asset, TypePath)]
#[type_path = "bevy_sluice_core::settings"]
pub(crate) struct SettingsFile(Document);

impl RonAsset for SettingsFile {
    const EXTENSIONS: &'static [&'static str] = &["sluice.ron"];

    fn read(document: Document) -> Result<Self, FileError> {
        document.version(VERSION)?;
        Ok(Self(document))
    }

    fn check_in(&self, world: &World) -> Result<(), FileError> {
        read_sections(&self.0, world.resource()).map(drop)
    }
}

#[derive(Component)]
struct Followed(Handle<SettingsFile>);

type Apply = Box<dyn FnOnce(&mut World)>;

#[derive(Resource, Default)]
pub(crate) struct Sections(BTreeMap<&'static str, fn(&Document) -> Result<Apply, FileError>>);

impl Sections {
    pub fn add<S: SettingsSection>(&mut self) {
        self.0.insert(S::NAME, read_section::<S>);
    }
}

#[derive(Resource)]
struct LastRead<S: SettingsSection>(S);

fn read_section<S: SettingsSection>(document: &Document) -> Result<Apply, FileError> {
    let section: Option<S> = document.parse_field(S::NAME)?;
    if let Some(Err(problem)) = section.as_ref().map(S::check) {
        return Err(document.error(problem.within(S::NAME)));
    }
    Ok(Box::new(move |world| {
        let previous = world.remove_resource::<LastRead<S>>().map(|last| last.0);
        // A section that the file never had, or that an edit left alone, keeps what code has set.
        if section.is_none() && previous.is_none() {
            return;
        }
        let section = section.unwrap_or_default();
        if previous.as_ref() != Some(&section) {
            section.apply(previous.as_ref(), world);
        }
        world.insert_resource(LastRead(section));
    }))
}

fn read_sections(document: &Document, sections: &Sections) -> Result<Vec<Apply>, FileError> {
    let known = || sections.0.keys().copied().chain(FAMILY_SECTIONS);
    for name in document.field_names()? {
        if name == "version" || sections.0.contains_key(name) {
            continue;
        }
        if !FAMILY_SECTIONS.contains(&name) {
            let problem = Problem::unknown("section", name, known().chain(["version"]));
            return Err(document.error(problem.on_key().within(name)));
        }
    }
    sections.0.values().map(|read| read(document)).collect()
}

fn follow_settings(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<SettingsFile>>,
    followed: Single<(Entity, &Followed, Has<Pending<Followed>>)>,
    server: Res<AssetServer>,
) {
    let (entity, Followed(handle), is_pending) = *followed;
    let id = handle.id();
    let changes = events
        .read()
        .filter(|event| event.is_added(id) || event.is_modified(id));
    let has_changed = changes.count() > 0;
    if has_changed {
        commands.queue(move |world: &mut World| apply_file(world, id));
    }
    if is_pending && (has_changed || server.load_state(id).is_failed()) {
        commands.entity(entity).remove::<Pending<Followed>>();
    }
}

fn apply_file(world: &mut World, id: AssetId<SettingsFile>) {
    let Some(SettingsFile(document)) = world.resource::<Assets<SettingsFile>>().get(id) else {
        return;
    };
    match read_sections(document, world.resource::<Sections>()) {
        Ok(sections) => {
            let known = &world.resource::<Sections>().0;
            for name in document.field_names().into_iter().flatten() {
                if name != "version" && !known.contains_key(name) {
                    let file = document.name();
                    info!("{file}: skipping `{name}`, whose plugin is not in this app");
                }
            }
            info!("{}: settings in force", document.name());
            sections.into_iter().for_each(|apply| apply(world));
        }
        Err(error) => report(world, error),
    }
}

/// Puts settings in force that no asset holds.
pub(crate) fn apply_document(world: &mut World, document: &Document) -> Result<(), FileError> {
    document.version(VERSION)?;
    let sections = read_sections(document, world.resource())?;
    sections.into_iter().for_each(|apply| apply(world));
    Ok(())
}

fn report(world: &mut World, error: FileError) {
    error!("{error}");
    world.write_message(error);
}
