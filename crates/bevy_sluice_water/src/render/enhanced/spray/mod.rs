//! Spray: standing on breaking crests, torn from them, and thrown by splashes.
//!
//! A sprite's flight follows from its age, so none is stepped.

use std::{collections::VecDeque, ops::Range};

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    math::DVec3,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{Extract, RenderApp, render_resource::*},
    shader::load_shader_library,
};
use bevy_sluice_core::{SluiceAppExt, TickStage, WorldOrigin};

use crate::{
    Splash, WaterQuery,
    render::{
        shared::{extract::SceneBody, pipeline::Shading},
        splashes::SplashSystems,
    },
};

/// The sprites that fly from crests, as `crests.wgsl` has them, and those of one splash.
const CREST_SPRITES: u32 = 2 * 128 * 128;
pub(super) const SPLASH_SPRITES: u32 = 12;

/// The sprites of the fringe, as `fringe.wgsl` has them.
const FRINGE_SPRITES: u32 = 6 * 96 * 96;

/// The most splashes that are kept, and the most that a view draws on one body.
const MOST_KEPT: usize = 2048;
const MOST_DRAWN: usize = 192;

const LONGEST_FLIGHT_S: f64 = 3.5;

/// Below these winds, in m/s, crests break with no spray, and have no fringe.
const LEAST_WIND: f32 = 11.0;
const LEAST_FRINGING_WIND: f32 = 10.0;

/// A splash's fields in the order of `spray.wgsl`.
pub(super) type Instance = [f32; 9];

#[derive(Clone, Copy)]
struct Burst {
    splash: Splash,
    /// In the whole world.
    place: DVec3,
    seconds: f64,
    seed: u16,
}

/// The splashes in the air, oldest first. Both worlds have one.
#[derive(Resource, Default)]
pub(super) struct Bursts(VecDeque<Burst>);

impl Bursts {
    /// Adds those that are nearest to the eye, from far to near.
    pub fn push_to(
        &self,
        instances: &mut RawBufferVec<Instance>,
        body: &SceneBody,
        eye: Vec3,
        seconds: f64,
    ) -> Range<u32> {
        let from_eye = |burst: &Burst| (burst.place - body.surface.origin).as_vec3() - eye;
        let mut bursts: Vec<_> = self
            .0
            .iter()
            .filter(|burst| burst.splash.water == body.entity && burst.seconds < seconds)
            .collect();
        bursts.sort_by(|a, b| {
            from_eye(a)
                .length_squared()
                .total_cmp(&from_eye(b).length_squared())
        });
        let first = instances.len() as u32;
        instances.extend(bursts.into_iter().take(MOST_DRAWN).rev().map(|burst| {
            let (
                place,
                Splash {
                    velocity, radius, ..
                },
            ) = (from_eye(burst), burst.splash);
            [
                place.x,
                place.y,
                place.z,
                (seconds - burst.seconds) as f32,
                velocity.x,
                velocity.y,
                velocity.z,
                radius,
                burst.seed.into(),
            ]
        }));
        first..instances.len() as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SprayPass {
    /// The ragged top of every crest that breaks.
    Fringe,
    Crests,
    Splashes,
}

impl SprayPass {
    /// Those that a gale needs, in the order that they are drawn.
    pub const ON_CRESTS: [Self; 2] = [Self::Fringe, Self::Crests];

    /// How many sprites it draws on the crests in this wind, if any.
    pub fn crest_sprites(self, wind_speed: f32) -> Option<u32> {
        match self {
            Self::Fringe => (wind_speed > LEAST_FRINGING_WIND).then_some(FRINGE_SPRITES),
            Self::Crests => (wind_speed > LEAST_WIND).then_some(CREST_SPRITES),
            Self::Splashes => None,
        }
    }

    pub fn shading(self, shaders: &Shaders) -> Shading {
        let (shader, entry_point) = match self {
            Self::Fringe => (&shaders.fringe, "fragment"),
            Self::Crests | Self::Splashes => (&shaders.spray, "mist"),
        };
        Shading {
            label: "water_spray",
            shader: shader.clone(),
            entry_point,
            cull_mode: None,
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        }
    }

    /// Has a pipeline draw sprites in place of the mesh.
    pub fn adapt(self, descriptor: &mut RenderPipelineDescriptor, shaders: &Shaders) {
        if self != Self::Splashes {
            descriptor.primitive.topology = PrimitiveTopology::TriangleStrip;
        }
        let vertex = &mut descriptor.vertex;
        vertex.shader = self.shading(shaders).shader;
        let splash = [
            VertexFormat::Float32x4,
            VertexFormat::Float32x4,
            VertexFormat::Float32,
        ];
        let (entry_point, buffers) = match self {
            Self::Fringe => ("vertex", Vec::new()),
            Self::Crests => ("from_crest", Vec::new()),
            Self::Splashes => (
                "from_splash",
                vec![VertexBufferLayout::from_vertex_formats(
                    VertexStepMode::Instance,
                    splash,
                )],
            ),
        };
        (vertex.entry_point, vertex.buffers) = (Some(entry_point.into()), buffers);
    }
}

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "crests.wgsl");
    load_shader_library!(app, "droplets.wgsl");
    embedded_asset!(app, "fringe.wgsl");
    embedded_asset!(app, "spray.wgsl");
    let schedule = app.tick_schedule();
    app.init_resource::<Bursts>()
        .add_systems(schedule, keep.after(SplashSystems).in_set(TickStage::After));
    app.sub_app_mut(RenderApp)
        .init_resource::<Bursts>()
        .add_systems(
            ExtractSchedule,
            |mut copy: ResMut<Bursts>, bursts: Extract<Res<Bursts>>| copy.0.clone_from(&bursts.0),
        );
}

pub(super) struct Shaders {
    fringe: Handle<Shader>,
    spray: Handle<Shader>,
}

pub(super) fn shaders(server: &AssetServer) -> Shaders {
    Shaders {
        fringe: load_embedded_asset!(server, "fringe.wgsl"),
        spray: load_embedded_asset!(server, "spray.wgsl"),
    }
}

fn keep(
    mut splashes: MessageReader<Splash>,
    mut bursts: ResMut<Bursts>,
    water: WaterQuery,
    origin: Res<WorldOrigin>,
    mut seed: Local<u16>,
) {
    let seconds = water.seconds();
    // A rollback goes back a little, and keeps what it has seen.
    bursts
        .0
        .retain(|burst| (seconds - burst.seconds).abs() < LONGEST_FLIGHT_S);
    for &splash in splashes.read() {
        *seed = seed.wrapping_add(1);
        bursts.0.push_back(Burst {
            splash,
            place: origin.offset() + splash.position.as_dvec3(),
            seconds,
            seed: *seed,
        });
    }
    let excess = bursts.0.len().saturating_sub(MOST_KEPT);
    bursts.0.drain(..excess);
}
