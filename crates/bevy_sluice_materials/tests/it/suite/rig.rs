//! A box on a slope, and a ball over a floor.

use bevy::{ecs::system::RunSystemOnce, math::ops, prelude::*};
use bevy_sluice_materials::{
    CombineMode, Combined, Footing, Impact, MaterialsPlugin, PhysicsMaterial, SurfaceQuery,
};

use super::*;

pub const GRAVITY: f32 = 9.81;

pub fn grip(friction: f32, mode: CombineMode) -> PhysicsMaterial {
    PhysicsMaterial::new(friction, 0.0)
        .unwrap()
        .with_friction_combine(mode)
}

pub fn bounce(restitution: f32, mode: CombineMode) -> PhysicsMaterial {
    PhysicsMaterial::new(0.5, restitution)
        .unwrap()
        .with_restitution_combine(mode)
}

/// The acceleration of a sliding box, in m/s².
pub fn sliding(degrees: f32, friction: f32) -> f32 {
    let (sin, cos) = ops::sin_cos(degrees.to_radians());
    GRAVITY * (sin - friction * cos)
}

#[track_caller]
pub fn assert_within_3_percent(measured: f32, expected: f32) {
    assert!(
        (measured / expected - 1.0).abs() < 0.03,
        "measured {measured}, expected {expected}"
    );
}

pub struct Rig {
    pub app: App,
    pub ground: Entity,
    pub body: Entity,
}

impl Rig {
    pub fn within(
        mut app: App,
        degrees: f32,
        ground: impl Bundle,
        height: f32,
        body: impl Bundle,
    ) -> Self {
        let tilt = Quat::from_rotation_z(degrees.to_radians());
        let place = |y: f32| Transform::from_translation(tilt * Vec3::Y * y).with_rotation(tilt);
        let level = part_of_level(app.world_mut());
        let ground = app
            .world_mut()
            .spawn((cuboid(200.0, 0.5, 5.0), place(-0.5), level, ground))
            .id();
        let body = app
            .world_mut()
            .spawn((
                RigidBody::Dynamic,
                moving_at(Vec3::ZERO),
                place(height),
                body,
            ))
            .id();
        Self { app, ground, body }
    }

    pub fn slope(degrees: f32, ground: impl Bundle, body: impl Bundle) -> Self {
        Self::slope_within(app(MaterialsPlugin), degrees, ground, body)
    }

    pub fn slope_within(app: App, degrees: f32, ground: impl Bundle, body: impl Bundle) -> Self {
        Self::within(app, degrees, ground, 0.1, (cuboid(0.5, 0.1, 0.5), body))
    }

    pub fn drop(ground: impl Bundle, body: impl Bundle) -> Self {
        Self::ball(0.0, 4.0, ground, body)
    }

    pub fn ball(degrees: f32, height: f32, ground: impl Bundle, body: impl Bundle) -> Self {
        Self::within(
            app(MaterialsPlugin),
            degrees,
            ground,
            height + 0.25,
            (ball(0.25), body),
        )
    }

    pub fn velocity(&self) -> Vec3 {
        velocity(&self.app, self.body)
    }

    pub fn footing(&self) -> Footing {
        self.app.world().get::<Footing>(self.body).unwrap().clone()
    }

    pub fn place(&self) -> Vec3 {
        self.app
            .world()
            .get::<Transform>(self.body)
            .unwrap()
            .translation
    }

    /// Sets the body's speed along its own X.
    pub fn push(&mut self, speed: f32) {
        let along = self
            .app
            .world()
            .get::<Transform>(self.body)
            .unwrap()
            .right();
        self.edit(self.body).insert(moving_at(along * speed));
    }

    pub fn run(&mut self, ticks: u32) {
        run_ticks(&mut self.app, ticks);
    }

    pub fn ask<T: 'static>(
        &mut self,
        question: impl Fn(&SurfaceQuery) -> T + Send + Sync + 'static,
    ) -> T {
        self.app
            .world_mut()
            .run_system_once(move |surfaces: SurfaceQuery| question(&surfaces))
            .unwrap()
    }

    /// What the query says of the body and the ground.
    pub fn combined(&mut self) -> Combined {
        let (body, ground, place) = (self.body, self.ground, self.place());
        self.ask(move |surfaces| surfaces.between(body, ground, place))
            .unwrap()
    }

    pub fn acceleration(&mut self) -> f32 {
        run_ticks(&mut self.app, 20);
        let before = self.velocity();
        run_ticks(&mut self.app, 60);
        self.velocity().distance(before)
    }

    pub fn fall_asleep(&mut self) {
        run_ticks(&mut self.app, 300);
        assert!(is_asleep(&self.app, self.body));
    }

    /// The highest that the ball gets within `ticks` of its first landing, as a share of its drop.
    pub fn rebound(&mut self, ticks: u32) -> f32 {
        run_ticks(&mut self.app, 56);
        let heights = (0..ticks).map(|_| {
            run_ticks(&mut self.app, 1);
            self.app
                .world()
                .get::<Transform>(self.body)
                .unwrap()
                .translation
                .y
        });
        (heights.fold(0.0, f32::max) - 0.25) / 4.0
    }

    pub fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }
}

pub fn impacts(rig: &mut Rig, ticks: u32) -> Vec<Impact> {
    let mut all = Vec::new();
    for _ in 0..ticks {
        rig.run(1);
        all.extend(
            rig.app
                .world_mut()
                .resource_mut::<Messages<Impact>>()
                .drain(),
        );
    }
    all
}
