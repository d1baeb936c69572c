//! Runs the shipped WGSL through wgpu, against the CPU's query and against physics.

use std::sync::Arc;

use bevy::{
    math::{Vec3Swizzles, ops},
    prelude::*,
    render::{
        render_resource::encase::UniformBuffer,
        renderer::{RenderQueue, WgpuWrapper},
    },
    tasks::block_on,
};
use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue,
};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::WaveUniform;
use crate::render::shared::{
    atlas::Atlas,
    extract::WaterScene,
    uniforms::{BedUniform, BodyUniform},
};
use crate::{
    WaterKind, WaterWind,
    model::{
        Area, Bed, BedJob, BedMap, Footprint, Mouth, Placement, Scattered, Sea, Shared, Site,
        WaterSurface, WaveTable, Zone,
    },
};

const MODULES: [&str; 11] = [
    include_str!("../../shared/features.wgsl"),
    include_str!("../../shared/lattice.wgsl"),
    include_str!("../../shared/atlas.wgsl"),
    include_str!("../../shared/bed.wgsl"),
    include_str!("../../shared/influence.wgsl"),
    include_str!("../../shared/flow/stream.wgsl"),
    include_str!("../../shared/body.wgsl"),
    include_str!("waves.wgsl"),
    include_str!("breakers.wgsl"),
    include_str!("displacement.wgsl"),
    include_str!("../light/optics.wgsl"),
];

const SURFACE: &str = "
    #import bevy_sluice::{body::influence_at, body::Spot, breakers::breaker, displacement::felt_shore, stream::Stream, waves::{normal_of, wave_gain, wave_sum}}
    @group(0) @binding(0) var<storage, read_write> cells: array<array<vec4<f32>, 2>>;
    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        let rest = cells[id.x][0].xy;
        let water = influence_at(rest);
        let shore = felt_shore(rest, Spot(true, 0.0, 0.0, vec2(0.0), water, Stream()));
        let wave = breaker(rest, shore);
        let sum = wave_sum(rest, wave_gain(shore), vec2(0.0), vec2(0.0));
        cells[id.x] = array(vec4(vec3(rest.x, wave.rise + water.rise, rest.y) + sum.offset, 0.0), vec4(normal_of(sum, wave.slope), 0.0));
    }";

const REFLECTANCE: &str = "
    #import bevy_sluice::optics::fresnel
    @group(0) @binding(0) var<storage, read_write> cells: array<array<vec4<f32>, 2>>;
    @compute @workgroup_size(1)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        cells[id.x][0].x = fresnel(cells[id.x][0].x);
    }";

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::ComputePipeline,
}

impl Gpu {
    fn new(source: &str) -> Self {
        let mut composer = Composer::default();
        for source in MODULES {
            composer
                .add_composable_module(ComposableModuleDescriptor {
                    source,
                    ..default()
                })
                .unwrap();
        }
        let module = composer
            .make_naga_module(NagaModuleDescriptor {
                source,
                // It has every flag but that of simulated water.
                shader_defs: [("WATER_LANES", 0), ("WATER_BODY_FLAGS", !(1 << 11))]
                    .map(|(name, bits)| (name.to_owned(), ShaderDefValue::UInt(bits)))
                    .into(),
                ..default()
            })
            .unwrap();
        let adapter = block_on(wgpu::Instance::default().request_adapter(&default()))
            .expect("a GPU adapter, which `scripts/test` installs");
        let (device, queue) = block_on(adapter.request_device(&default())).unwrap();
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: default(),
            cache: None,
        });
        Self {
            device,
            queue,
            pipeline,
        }
    }

    fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    fn uniform(&self, write: impl FnOnce(&mut UniformBuffer<Vec<u8>>)) -> wgpu::Buffer {
        let mut bytes = UniformBuffer::new(Vec::new());
        write(&mut bytes);
        self.buffer(bytes.as_ref(), wgpu::BufferUsages::UNIFORM)
    }

    /// Runs the shader once per input. `groups` are the bind groups from 1 on.
    fn run(&self, inputs: &[Vec2], groups: &[&[(u32, wgpu::BindingResource)]]) -> Vec<[Vec3; 2]> {
        let cells: Vec<[f32; 8]> = inputs
            .iter()
            .map(|input| [input.x, input.y, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0])
            .collect();
        let storage = self.buffer(
            bytemuck::cast_slice(&cells),
            wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        );
        let readable = self.buffer(
            bytemuck::cast_slice(&cells),
            wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        );
        let mut encoder = self.device.create_command_encoder(&default());
        let mut pass = encoder.begin_compute_pass(&default());
        pass.set_pipeline(&self.pipeline);
        let first = [(0, storage.as_entire_binding())];
        for (index, group) in (0..).zip([&first[..]].iter().chain(groups)) {
            let entries: Vec<_> = group
                .iter()
                .map(|(binding, resource)| wgpu::BindGroupEntry {
                    binding: *binding,
                    resource: resource.clone(),
                })
                .collect();
            let layout = self.pipeline.get_bind_group_layout(index);
            pass.set_bind_group(
                index,
                &self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &layout,
                    entries: &entries,
                }),
                &[],
            );
        }
        pass.dispatch_workgroups(inputs.len() as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&storage, 0, &readable, 0, None);
        self.queue.submit([encoder.finish()]);
        readable.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .unwrap();
        let bytes = readable.get_mapped_range(..);
        bytemuck::cast_slice::<_, [[f32; 4]; 2]>(&bytes)
            .iter()
            .map(|cell| cell.map(|part| Vec4::from(part).xyz()))
            .collect()
    }

    /// Where the shader puts each place of rest, from the eye, and the normal there.
    fn displace(
        &self,
        surface: &WaterSurface,
        eye: Vec2,
        seconds: f64,
        places: &[Vec2],
    ) -> Vec<[Vec3; 2]> {
        let device = self.device.clone().into();
        let mut atlas = Atlas::new(&device);
        atlas.hold(
            [surface].into_iter(),
            &device,
            &RenderQueue(Arc::new(WgpuWrapper::new(self.queue.clone()))),
        );
        let lens = eye.extend(0.0).xzy();
        let body = BodyUniform::new(
            surface,
            lens,
            1.0,
            &WaterScene::default(),
            &default(),
            &atlas,
        );
        let body = self.uniform(|bytes| bytes.write(&body).unwrap());
        let bed = self.uniform(|bytes| {
            bytes
                .write(&BedUniform::new(surface, lens, seconds, &atlas))
                .unwrap()
        });
        let waves = self.uniform(|bytes| {
            bytes
                .write(&WaveUniform::new(&surface.waves, eye.as_dvec2(), seconds))
                .unwrap()
        });
        self.run(
            places,
            &[
                &[
                    (0, body.as_entire_binding()),
                    (1, bed.as_entire_binding()),
                    (2, wgpu::BindingResource::TextureView(&atlas.view)),
                ],
                &[(0, waves.as_entire_binding())],
            ],
        )
    }
}

/// A body in a wind of 9 m/s, with a swell across it.
fn open(kind: WaterKind) -> WaterSurface {
    let profile = kind.profile();
    let swells = [Some(crate::Swell::new(0.5, 9.0, 100.0)), None, None, None];
    let wanted = crate::model::Wanted {
        wind: WaterWind::new(9.0, 30.0),
        swells,
        ..default()
    };
    let waves = WaveTable::new(Sea::settled(wanted, 0.0).forcing(), &profile);
    WaterSurface::open(profile, waves)
}

/// A beach that rises to the surface `shoreline` metres along X from `centre`, and shelters the water.
fn beach(surface: &WaterSurface, centre: Vec2, shoreline: f32) -> Arc<Bed> {
    let edits = vec![Area::of(
        Rect::from_center_size(centre, Vec2::splat(200.0)),
        default(),
    )];
    let mut job = BedJob::new(
        default(),
        Site::of(surface, surface.water().level, true),
        edits,
        false,
    );
    let bed = job.run(&mut (i64::MAX / 2), &mut Vec::new(), |survey, _| {
        let corner = survey.area.measured_from(centre.as_dvec2()).min;
        survey.set_heights(|place| {
            0.06 * (corner.x + place.x - shoreline) + 0.3 * ops::sin((corner.y + place.y) / 9.0)
        });
        true
    });
    Arc::new(bed.unwrap())
}

fn on_beach(kind: WaterKind, centre: Vec2) -> WaterSurface {
    let surface = open(kind);
    WaterSurface {
        bed: BedMap::settled(beach(&surface, centre, 40.0)),
        ..surface
    }
}

/// The same while it blends into another beach, with a zone and a river's mouth on it.
fn with_everything(centre: Vec2, seconds: f64) -> WaterSurface {
    let mut surface = on_beach(WaterKind::Ocean, centre);
    surface.bed.latest = beach(&surface, centre, 47.0);
    surface.bed = surface.bed.advanced(seconds - 2.0).unwrap();
    let zone = Zone {
        centre,
        axis: vec2(0.6, 0.8),
        half_size: vec2(9.0, 3.0),
        radius: 2.0,
        fade: 40.0,
        scale: 1.4,
    };
    let river = Footprint::Rectangle(Rect::new(-30.0, -5.0, 30.0, 5.0));
    let pose = Transform::from_xyz(centre.x + 30.0, 0.1, centre.y - 30.0)
        .with_rotation(Quat::from_rotation_y(0.3));
    let mouth = Mouth {
        lowest: 0.1,
        field: Shared(Arc::new(Mouth::field(&river, 40.0).unwrap())),
        placement: Placement::new(pose.compute_affine()).unwrap(),
        flow: Vec2::X,
        colour: Vec3::ONE,
        extinction: Vec3::ONE,
        wave_energy: 0.2,
    };
    (surface.influences.zones, surface.influences.mouths) = (
        Scattered::new(vec![zone], None),
        Scattered::new(vec![mouth], None),
    );
    surface
}

#[test]
fn the_shader_and_the_query_agree_within_a_millimetre_and_half_a_degree() {
    let gpu = Gpu::new(SURFACE);
    let places: Vec<Vec2> = (0..400)
        .map(|index| {
            vec2(
                (index % 20) as f32 * 5.3 - 50.0,
                (index / 20) as f32 * 4.9 - 47.0,
            )
        })
        .collect();
    for (eye, seconds) in [Vec2::ZERO, vec2(1e5, -1e5)]
        .into_iter()
        .flat_map(|eye| [0.0, 30.0 * 86_400.0].map(|seconds| (eye, seconds)))
    {
        for (kind, surface) in [
            ("the open sea", open(WaterKind::Ocean)),
            ("a beach", on_beach(WaterKind::Ocean, eye)),
            ("a lake", on_beach(WaterKind::Lake, eye)),
            ("a changing estuary", with_everything(eye, seconds)),
        ] {
            let mut tallest: f32 = 0.0;
            for [drawn, normal] in gpu.displace(&surface, eye, seconds, &places) {
                // 100 km out an `f32` place is only good to 8 mm, so go along the surface to the one that is asked.
                let place = eye + drawn.xz();
                let height = drawn.y - normal.xz().dot(place - eye - drawn.xz()) / normal.y;
                let asked = surface.point_at(place, seconds);
                assert!(
                    (asked.height - height).abs() < 0.001,
                    "{kind} at {place}: {} asked, {height} drawn",
                    asked.height
                );
                assert!(
                    asked.normal.angle_between(normal).to_degrees() < 0.5,
                    "{kind} at {place}: {} asked, {normal} drawn",
                    asked.normal
                );
                tallest = tallest.max(height);
            }
            assert!(tallest > 0.01, "{kind} is flat, so nothing was compared");
        }
    }
}

#[test]
fn reflectance_follows_the_fresnel_equations() {
    let table = [
        (0.0_f32, 0.020),
        (45.0, 0.028),
        (60.0, 0.060),
        (70.0, 0.134),
        (80.0, 0.348),
        (85.0, 0.584),
    ];
    let cosines = table.map(|(degrees, _)| Vec2::X * ops::cos(degrees.to_radians()));
    for ([reflected, _], (degrees, expected)) in Gpu::new(REFLECTANCE)
        .run(&cosines, &[])
        .into_iter()
        .zip(table)
    {
        assert!(
            (reflected.x - expected).abs() < 0.002,
            "{} at {degrees}°",
            reflected.x
        );
    }
}
