//! Shows elements where they are in the world, and picks one with the pointer.

use bevy::{
    camera::primitives::Aabb,
    math::bounding::{Aabb3d, RayCast3d},
    prelude::*,
};
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Sense, Stroke};

use super::live::Use;
use crate::widgets::ACCENT;

/// How near to a marker a click counts, in points.
const REACH: f32 = 14.0;

/// Beyond this many, markers have no names until the pointer is on them.
const MAX_NAMED: usize = 40;

/// The game's view, as the editor sees it.
pub(super) struct View<'a> {
    pub context: &'a egui::Context,
    pub world: &'a World,
    pub camera: Entity,
    pub used: &'a Use,
}

pub(super) enum Picked {
    /// An element or a sub-circuit of the file.
    Node(String),
    /// An entity of the level, which could become an element.
    Entity(String),
}

impl View<'_> {
    fn eye(&self) -> Option<(&Camera, &GlobalTransform)> {
        self.world.get(self.camera).zip(self.world.get(self.camera))
    }

    fn on_screen(&self, entity: Entity) -> Option<Pos2> {
        let ((camera, eye), screen) = (self.eye()?, self.context.content_rect());
        let ndc = camera.world_to_ndc(
            eye,
            self.world.get::<GlobalTransform>(entity)?.translation(),
        )?;
        (ndc.z > 0.0 && ndc.xy().abs().max_element() <= 1.0)
            .then(|| screen.lerp_inside(egui::vec2(0.5 + 0.5 * ndc.x, 0.5 - 0.5 * ndc.y)))
    }

    fn mark(&self, at: Pos2, name: Option<&str>, colour: Color32) {
        let painter = self.context.layer_painter(egui::LayerId::background());
        painter.circle(at, 5.0, colour, Stroke::new(1.5, Color32::BLACK));
        if let Some(name) = name {
            let text = painter.layout_no_wrap(name.to_owned(), FontId::proportional(13.0), colour);
            let rect = Align2::CENTER_BOTTOM.anchor_size(at - egui::vec2(0.0, 10.0), text.size());
            painter.rect_filled(rect.expand(2.0), 3.0, Color32::from_black_alpha(190));
            painter.galley(rect.min, text, colour);
        }
    }

    /// Marks an element, or all those of a sub-circuit.
    pub fn mark_node(&self, node: &str) {
        let own = self
            .used
            .elements(self.world)
            .filter(|(name, _)| *name == node || name.split('/').next() == Some(node));
        for (name, at) in own
            .filter_map(|(name, entity)| Some((name, self.on_screen(entity)?)))
            .take(MAX_NAMED)
        {
            self.mark(at, (name == node).then_some(name), ACCENT);
        }
    }

    /// Takes the pointer over `area`, and gives what is clicked there.
    pub fn pick(&self, area: egui::Rect) -> Option<Picked> {
        let layer = egui::Area::new(egui::Id::new("sluice picking"))
            .fixed_pos(area.min)
            .constrain(false);
        let response = layer
            .show(self.context, |ui| {
                ui.allocate_response(area.size(), Sense::click())
            })
            .inner;
        let response = response.on_hover_cursor(egui::CursorIcon::Crosshair);
        let elements = self.used.elements(self.world);
        let markers: Vec<_> = elements
            .filter_map(|(name, entity)| Some((name, self.on_screen(entity)?)))
            .collect();
        for &(name, at) in markers.iter().take(25 * MAX_NAMED) {
            self.mark(
                at,
                (markers.len() <= MAX_NAMED).then_some(name),
                Color32::WHITE,
            );
        }
        let pointer = response.hover_pos()?;
        let near = markers
            .iter()
            .filter(|(_, at)| at.distance(pointer) < REACH);
        let picked =
            match near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer))) {
                Some((name, _)) => Picked::Node((*name).to_owned()),
                None => self.under(pointer)?,
            };
        let title = match &picked {
            Picked::Node(name) => name.clone(),
            Picked::Entity(name) => format!("Add {name} as an element"),
        };
        response
            .on_hover_text_at_pointer(title)
            .clicked()
            .then_some(picked)
    }

    /// The nearest mesh's element, or else its nearest ancestor with a name, if that is in the level.
    fn under(&self, pointer: Pos2) -> Option<Picked> {
        let ((camera, eye), screen) = (self.eye()?, self.context.content_rect());
        let ndc = (pointer - screen.center()) / screen.size() * egui::vec2(2.0, -2.0);
        let [near, far] =
            [1.0, 1e-6].map(|depth| camera.ndc_to_world(eye, vec3(ndc.x, ndc.y, depth)));
        let (near, along) = (near?, (far? - near?).normalize());
        let mut meshes = self
            .world
            .try_query::<(Entity, &Aabb, &GlobalTransform, &InheritedVisibility)>()?;
        let hit = |(entity, bounds, pose, visibility): (
            Entity,
            &Aabb,
            &GlobalTransform,
            &InheritedVisibility,
        )| {
            let inverse = pose.affine().inverse();
            let (direction, scale) = Dir3::new_and_length(inverse.transform_vector3(along)).ok()?;
            let ray = RayCast3d::new(inverse.transform_point3(near), direction, f32::MAX);
            let distance =
                ray.aabb_intersection_at(&Aabb3d::new(bounds.center, bounds.half_extents))? / scale;
            (visibility.get() && distance > 0.0).then_some((entity, distance))
        };
        let mut hits: Vec<_> = meshes.iter(self.world).filter_map(hit).collect();
        hits.sort_by(|a, b| a.1.total_cmp(&b.1));
        hits.into_iter().find_map(|(mesh, _)| {
            let lineage: Vec<_> = std::iter::successors(Some(mesh), |&child| {
                Some(self.world.get::<ChildOf>(child)?.parent())
            })
            .collect();
            let below = &lineage[..lineage
                .iter()
                .position(|&entity| entity == self.used.source)?];
            let element = below.iter().find_map(|&entity| {
                self.used
                    .elements(self.world)
                    .find(|element| element.1 == entity)
            });
            // A glTF scene puts a node's mesh on a child, whose name is the mesh's and its material's.
            let is_node = |&&entity: &&Entity| {
                entity != mesh
                    || below.len() == 1
                    || !self
                        .world
                        .get::<Name>(mesh)
                        .is_some_and(|name| name.contains('.'))
            };
            let named = below
                .iter()
                .filter(is_node)
                .find_map(|&entity| self.world.get::<Name>(entity));
            element
                .map(|(name, _)| Picked::Node(name.to_owned()))
                .or(named.map(|name| Picked::Entity(name.to_string())))
        })
    }
}
