//! Finds a file's elements among the entities of a level, by `Name`.

use std::{cell::LazyCell, rc::Rc};

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
};

use super::{CircuitSource, SpawnedElement, expand::Expanded, source::DuplicateName};

#[derive(SystemParam)]
pub(super) struct Level<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    names: Query<'w, 's, &'static Name, Allow<Disabled>>,
    circuits: Query<'w, 's, (), (With<CircuitSource>, Allow<Disabled>)>,
    pub spawned: Query<'w, 's, (), (With<SpawnedElement>, Allow<Disabled>)>,
    attachments: Query<
        'w,
        's,
        (),
        (
            Or<(
                With<Mesh3d>,
                With<PointLight>,
                With<SpotLight>,
                With<DirectionalLight>,
            )>,
            Allow<Disabled>,
        ),
    >,
}

pub(super) struct Found {
    /// The entity of each element that has one.
    pub entities: Vec<Option<Entity>>,
    /// Each entity whose name, but for its case, is that of an element with no entity. It has that element's index.
    pub near_misses: Vec<(Entity, usize)>,
}

impl Level<'_, '_> {
    /// `bit0/lamp` is an entity of that name, or a `lamp` under a `bit0`.
    pub fn find_elements(&self, root: Entity, file: &Expanded) -> Result<Found, DuplicateName> {
        let indices: HashMap<&str, usize> = file
            .elements
            .iter()
            .zip(0..)
            .map(|(element, index)| (element.name.as_str(), index))
            .collect();
        let (mut authored, mut stand_ins) = (vec![None; indices.len()], vec![None; indices.len()]);
        let mut unused = Vec::new();
        let mut parents = vec![(root, Rc::<str>::from(""))];
        while let Some((parent, prefix)) = parents.pop() {
            for &child in self.children.get(parent).into_iter().flatten() {
                // glTF puts a node's mesh or light on a child, often under the node's own name.
                let is_attachment = |name: &&Name| {
                    parent != root
                        && self.attachments.contains(child)
                        && self.names.get(parent) == Ok(name)
                };
                let name = self
                    .names
                    .get(child)
                    .ok()
                    .filter(|name| !is_attachment(name));
                let full_name = name.map(|name| format!("{prefix}{name}"));
                // What lies under another circuit file is that file's.
                if !self.circuits.contains(child) {
                    let circuit = full_name
                        .as_ref()
                        .filter(|name| file.circuits.contains(*name));
                    parents.push((
                        child,
                        circuit.map_or_else(|| prefix.clone(), |name| format!("{name}/").into()),
                    ));
                }
                let Some((name, full_name)) = name.zip(full_name) else {
                    continue;
                };
                let Some(&index) = indices
                    .get(full_name.as_str())
                    .or_else(|| indices.get(name.as_str()))
                else {
                    if !self.spawned.contains(child) && !file.circuits.contains(&full_name) {
                        unused.push((full_name, child));
                    }
                    continue;
                };
                if self.spawned.contains(child) {
                    // A later one is a clone.
                    stand_ins[index].get_or_insert(child);
                } else if let Some((other, other_name)) = authored[index].replace((child, name)) {
                    let entities = [(other, other_name.clone()), (child, name.clone())];
                    return Err(DuplicateName {
                        element: file.elements[index].name.clone(),
                        entities,
                    });
                }
            }
        }
        let missing =
            (0..authored.len()).filter(|&index| authored[index].is_none() && !unused.is_empty());
        let unused = LazyCell::new(|| {
            let lowered = (unused.iter()).map(|(name, entity)| (name.to_lowercase(), *entity));
            lowered.collect::<HashMap<_, _>>()
        });
        let near_misses = missing
            .filter_map(|index| {
                Some((
                    *unused.get(&file.elements[index].name.to_lowercase())?,
                    index,
                ))
            })
            .collect();
        // An entity that has turned up since the last binding takes over from a spawned one.
        let found = authored.into_iter().zip(stand_ins);
        let entities = found
            .map(|(authored, stand_in)| authored.map(|(entity, _)| entity).or(stand_in))
            .collect();
        Ok(Found {
            entities,
            near_misses,
        })
    }
}
