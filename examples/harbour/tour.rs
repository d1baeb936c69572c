//! A script that plays the whole game through the player's own controls, and the shots that show it.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::Velocity;
use bevy_sluice::{core::InterpolationSystems, prelude::*};
use sluice_examples::{Directed, Report, scenery::ease};

use super::{
    beacon::BEACON,
    errands::{LANDING, Load},
    launch::{BERTH, Launch},
    lock::LEVER,
    player::{Intent, Player, PlayerSystems},
    trap::{OIL, PLATE},
};

/// The stages that `harbour.circuit.ron` sends with its lines.
mod stage {
    pub const FULL: u8 = 3;
    pub const PAINT_LANDED: u8 = 4;
    pub const LOADED: u8 = 5;
    pub const GATES_OPEN: u8 = 7;
    pub const PAINTED: u8 = 8;
    pub const IN_THE_LOCK: u8 = 9;
    pub const RAISED: u8 = 11;
    pub const WON: u8 = 13;
}

#[derive(Clone, Copy)]
enum Step {
    Wait(u64),
    Await(u8),
    Walk(Vec2),
    WalkToLoad,
    Use,
    Land,
    /// To within so many metres, at this throttle.
    Sail(Vec2, f32, f32),
    Shoot,
    Film(Shot),
}

/// Where the camera stands and looks.
#[derive(Clone, Copy)]
enum Shot {
    Fixed(Vec3, Vec3),
    /// From the launch, along the world's axes.
    Following(Vec3, Vec3),
}

const OPENING: Shot = Shot::Fixed(vec3(-5.0, 9.6, 16.5), vec3(2.0, 3.6, -5.0));
const OVER_THE_LOCK: Shot = Shot::Fixed(vec3(-3.5, 8.4, 0.5), vec3(6.0, 1.2, -4.4));

const SCRIPT: &[Step] = {
    use {Shot::*, Step::*};
    let fairway = BERTH.y + 0.5;
    &[
        Wait(140),
        Film(OVER_THE_LOCK),
        Walk(vec2(LEVER.x, LEVER.z + 1.0)),
        Use,
        Await(stage::FULL),
        Film(Fixed(vec3(2.2, 7.0, 8.6), vec3(8.0, 2.9, 2.2))),
        Walk(vec2(5.2, 4.0)),
        Wait(300),
        Film(Fixed(vec3(4.0, 6.4, 12.4), vec3(7.8, 3.3, 6.2))),
        Await(stage::PAINT_LANDED),
        Wait(200),
        WalkToLoad,
        Use,
        Film(OVER_THE_LOCK),
        Walk(vec2(5.2, 4.0)),
        Walk(vec2(LANDING.x, LANDING.z)),
        Use,
        Await(stage::LOADED),
        Wait(90),
        Use,
        Await(stage::GATES_OPEN),
        Wait(220),
        Film(Fixed(vec3(-17.0, 4.0, 3.0), vec3(-2.0, 1.4, -5.0))),
        Sail(vec2(-16.0, fairway), 5.0, 0.7),
        Film(Following(vec3(10.0, 4.0, 4.5), vec3(-6.0, 1.2, -4.0))),
        Sail(vec2(BEACON.x, BEACON.z), 22.0, 1.0),
        Shoot,
        Wait(120),
        Sail(vec2(BEACON.x + 22.0, BEACON.z + 22.0), 8.0, 1.0),
        Film(Following(vec3(-10.5, 3.6, -3.0), vec3(6.0, 1.6, 3.0))),
        Sail(vec2(-30.0, fairway - 2.0), 6.0, 1.0),
        Sail(vec2(-9.0, fairway), 3.0, 0.6),
        Film(Fixed(vec3(-14.0, 5.0, -1.0), vec3(4.0, 2.4, -5.0))),
        Sail(vec2(BERTH.x + 2.0, fairway), 5.0, 0.35),
        Await(stage::IN_THE_LOCK),
        Wait(150),
        Film(OVER_THE_LOCK),
        Use,
        Await(stage::RAISED),
        Land,
        Wait(90),
        Walk(vec2(5.0, OIL.z)),
        Film(Fixed(vec3(6.6, 6.0, 17.2), vec3(13.4, 3.5, 11.6))),
        Wait(120),
        // To stop here, of all places.
        Walk(vec2(OIL.x, OIL.z)),
        Walk(vec2(PLATE.x, PLATE.z)),
        Await(stage::WON),
        Wait(360),
        Film(Fixed(vec3(-15.0, 4.4, 20.0), vec3(2.0, 3.0, -2.0))),
    ]
};

const PAN_TICKS: f32 = 110.0;

#[derive(Resource)]
struct Tour {
    step: usize,
    /// The tick on which the step began.
    began: u64,
    stage: u8,
    /// The tick on which each stage was first reached.
    reached: Vec<(u8, u64)>,
    /// The camera pans from the first to the second, from this tick on.
    shots: (Shot, Shot, u64),
}

pub fn start(world: &mut World) {
    world.insert_resource(Tour {
        step: 0,
        began: 0,
        stage: 0,
        reached: Vec::new(),
        shots: (OPENING, OPENING, 0),
    });
    Report::add(world, "stages", |world| {
        let reached = world.resource::<Tour>().reached.iter();
        let reached: Vec<_> = reached
            .map(|(stage, tick)| format!("{stage}@{tick}"))
            .collect();
        reached.join(" ")
    });
}

pub fn plugin(app: &mut App) {
    let is_touring = resource_exists::<Tour>;
    app.add_systems(
        FixedUpdate,
        (
            act.before(PlayerSystems),
            follow_stage.after(SluiceTickSystems),
        )
            .run_if(is_touring),
    )
    .add_systems(
        PostUpdate,
        film.run_if(is_touring)
            .after(InterpolationSystems)
            .before(TransformSystems::Propagate),
    );
}

fn follow_stage(
    mut lines: MessageReader<CircuitEvent>,
    mut tour: ResMut<Tour>,
    tick: Res<SluiceTick>,
) {
    if let Some(stage) = lines.read().last().map(|line| line.value as u8) {
        tour.stage = stage;
        if tour.reached.iter().all(|reached| reached.0 != stage) {
            tour.reached.push((stage, tick.0));
        }
    }
}

fn act(
    (mut intent, mut tour, tick): (ResMut<Intent>, ResMut<Tour>, Res<SluiceTick>),
    (player, load): (
        Single<&Transform, With<Player>>,
        Single<&Transform, With<Load>>,
    ),
    launch: Single<(&Transform, &Velocity), With<Launch>>,
) {
    *intent = default();
    let Some(&step) = SCRIPT.get(tour.step) else {
        return;
    };
    let (boat, velocity) = *launch;
    let walk = |intent: &mut Intent, goal: Vec2| {
        let way = goal - player.translation.xz();
        intent.walk = way.normalize_or_zero() * (1.5 * way.length()).min(1.0);
        way.length() < 0.3
    };
    // It gives the goal's distance, and its bearing from the bow.
    let steer = |intent: &mut Intent, goal: Vec2, throttle: f32| {
        let way = goal - boat.translation.xz();
        let bearing = boat.right().xz().angle_to(way);
        intent.helm = vec2(
            (4.0 * bearing + 2.5 * velocity.angular.y).clamp(-1.0, 1.0),
            throttle,
        );
        (way.length(), bearing)
    };
    let is_done = match step {
        Step::Wait(ticks) => tick.0 >= tour.began + ticks,
        Step::Await(stage) => tour.stage == stage,
        Step::Walk(goal) => walk(&mut intent, goal),
        Step::WalkToLoad => walk(&mut intent, load.translation.xz() - vec2(1.2, 0.0)),
        Step::Use => !std::mem::replace(&mut intent.uses, true),
        Step::Land => !std::mem::replace(&mut intent.jumps, true),
        Step::Sail(goal, near, throttle) => steer(&mut intent, goal, throttle).0 < near,
        Step::Shoot => {
            let range = boat.translation.xz().distance(BEACON.xz());
            let speed = velocity.linear.dot(*boat.right());
            let throttle = (0.1 * (range - 12.0) - 0.3 * speed).clamp(-0.6, 0.6);
            intent.fires = steer(&mut intent, BEACON.xz(), throttle).1.abs() < 0.12 && range < 17.0;
            tour.stage == stage::PAINTED
        }
        Step::Film(shot) => {
            tour.shots = (tour.shots.1, shot, tick.0);
            true
        }
    };
    if is_done {
        (tour.step, tour.began) = (tour.step + 1, tick.0);
    }
}

fn film(
    mut camera: Single<&mut Transform, With<Directed>>,
    launch: Single<&Transform, (With<Launch>, Without<Directed>)>,
    (tour, tick, time): (Res<Tour>, Res<SluiceTick>, Res<Time<Fixed>>),
) {
    let (from, to, began) = tour.shots;
    let [(eye, target), (next_eye, next_target)] = [from, to].map(|shot| match shot {
        Shot::Fixed(eye, target) => (eye, target),
        Shot::Following(eye, target) => {
            let place = launch.translation * vec3(1.0, 0.5, 1.0);
            (place + eye, place + target)
        }
    });
    let share = ease(
        0.0,
        PAN_TICKS,
        tick.0.saturating_sub(began) as f32 + time.overstep_fraction(),
    );
    **camera = Transform::from_translation(eye.lerp(next_eye, share))
        .looking_at(target.lerp(next_target, share), Vec3::Y);
}
