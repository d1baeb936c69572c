//! The harbour as a player has it: by the keys, and by what the banner says.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput},
    },
    math::Vec3Swizzles,
    prelude::{
        KeyCode::{F5, F9, KeyA, KeyD, KeyE, KeyF, KeyR, KeyS, KeyW, Space},
        *,
    },
};
use bevy_rapier3d::prelude::Velocity;
use bevy_sluice::prelude::WaterWind;
use clap::Parser;
use sluice_examples::{Directed, Flags, Played, Studio};

use crate::{
    combinations::is_exhaustive,
    harbour::{find, game},
    stage::assert_in,
};

const TICKS_A_FRAME: u32 = 4;

/// A minute and a half, which no leg of the voyage needs.
const MOST_FRAMES: u32 = 1350;

/// The Z of the way out of the lock.
const FAIRWAY: f32 = -4.5;

struct Player {
    studio: Studio,
}

impl Player {
    fn new() -> Self {
        let flags = Flags::parse_from(["harbour"]);
        let mut studio = game::EXAMPLE.in_studio(&flags, default()).unwrap();
        studio.insert_resource(Played);
        studio.load().unwrap();
        Self { studio }
    }

    fn held(&self) -> Vec<KeyCode> {
        let keys = self.studio.world().resource::<ButtonInput<KeyCode>>();
        keys.get_pressed().copied().collect()
    }

    /// One frame with just these keys down.
    fn hold(&mut self, keys: &[KeyCode]) {
        let held = self.held();
        let changes = [
            (&held[..], keys, ButtonState::Released),
            (keys, &held[..], ButtonState::Pressed),
        ];
        for (these, others, state) in changes {
            for &key_code in these.iter().filter(|key| !others.contains(key)) {
                self.studio.world_mut().write_message(KeyboardInput {
                    key_code,
                    logical_key: Key::Dead(None),
                    state,
                    text: None,
                    repeat: false,
                    window: Entity::PLACEHOLDER,
                });
            }
        }
        self.studio.frame(TICKS_A_FRAME, false).unwrap();
    }

    fn press(&mut self, key: KeyCode) {
        self.hold(&[key]);
        self.hold(&[]);
    }

    fn rest(&mut self, seconds: u32) {
        (0..seconds * 60 / TICKS_A_FRAME).for_each(|_| self.hold(&[]));
    }

    /// Holds the keys that `choose` gives, until it gives none.
    #[track_caller]
    fn play(&mut self, mut choose: impl FnMut(&mut Self) -> Option<Vec<KeyCode>>) {
        for _ in 0..MOST_FRAMES {
            match choose(self) {
                Some(keys) => self.hold(&keys),
                None => return,
            }
        }
        let places = ["player", "launch"].map(|name| self.place(name));
        panic!("stuck at {places:?}, with {:?}", self.screen());
    }

    fn screen(&mut self) -> String {
        let world = self.studio.world_mut();
        let mut lines = world.query::<&Text>();
        lines.iter(world).map(|line| line.0.as_str()).collect()
    }

    fn reads(&mut self, words: &str) -> bool {
        self.screen().contains(words)
    }

    #[track_caller]
    fn wait_for(&mut self, words: &str) {
        self.play(|player| (!player.reads(words)).then(Vec::new));
    }

    fn find<C: Component + Copy>(&mut self, wanted: &str) -> C {
        find(self.studio.world_mut(), wanted)
    }

    fn place(&mut self, name: &str) -> Vec2 {
        self.find::<GlobalTransform>(name).translation().xz()
    }

    fn keys_to_walk(&mut self, goal: Vec2) -> Vec<KeyCode> {
        let way = (goal - self.place("player")).normalize();
        let world = self.studio.world_mut();
        let mut cameras = world.query_filtered::<&Transform, With<Directed>>();
        let right = cameras.single(world).unwrap().right().xz();
        let keys = [
            key_for(way.dot(right), 0.38, [KeyA, KeyD]),
            key_for(way.dot(right.perp()), 0.38, [KeyW, KeyS]),
        ];
        keys.into_iter().flatten().collect()
    }

    #[track_caller]
    fn walk(&mut self, goal: Vec2) {
        self.play(|player| {
            (player.place("player").distance(goal) > 0.5).then(|| player.keys_to_walk(goal))
        });
    }

    /// For a speed in m/s. It also gives the goal's bearing from the bow.
    fn keys_to_steer(&mut self, goal: Vec2, speed: f32) -> (Vec<KeyCode>, f32) {
        let bow = self.find::<GlobalTransform>("launch").right().xz();
        let velocity = self.find::<Velocity>("launch");
        let bearing = bow.angle_to(goal - self.place("launch"));
        let keys = [
            key_for(4.0 * bearing + 2.5 * velocity.angular.y, 0.2, [KeyA, KeyD]),
            key_for(speed - velocity.linear.xz().dot(bow), 0.3, [KeyS, KeyW]),
        ];
        (keys.into_iter().flatten().collect(), bearing)
    }

    #[track_caller]
    fn sail(&mut self, goal: Vec2, near: f32, speed: f32) {
        self.play(|player| {
            let is_far = player.place("launch").distance(goal) > near;
            is_far.then(|| player.keys_to_steer(goal, speed).0)
        });
    }

    fn wind(&self) -> f32 {
        self.studio.world().resource::<WaterWind>().speed
    }
}

fn key_for(wish: f32, slack: f32, [less, more]: [KeyCode; 2]) -> Option<KeyCode> {
    (wish.abs() > slack).then_some(if wish < 0.0 { less } else { more })
}

fn put_to_sea(player: &mut Player) {
    player.wait_for("red lever");
    player.walk(vec2(3.0, -0.1));
    player.press(KeyE);
    player.walk(vec2(5.2, 4.0));
    player.wait_for("A wet crate");
    player.wait_for("Pick up the blue crate");
    player.rest(3);
    let paint = player.place("dry crate");
    player.walk(paint - vec2(1.1, 0.0));
    player.press(KeyE);
    player.walk(vec2(5.2, 4.0));
    player.walk(vec2(5.2, -0.8));
    player.press(KeyE);
    player.wait_for("go down to the sea");
    player.press(KeyE);
    player.wait_for("white beacon");
    player.rest(4);
    player.sail(vec2(-1.0, FAIRWAY), 1.5, 3.0);
    // E lies beside W, and a slip here must not shut the gates behind the launch.
    player.press(KeyE);
    player.sail(vec2(-30.0, FAIRWAY), 5.0, 9.0);
}

fn paint_the_beacon_and_come_home(player: &mut Player) {
    let beacon = player.place("beacon");
    player.sail(beacon, 22.0, 9.0);
    player.play(|player| {
        let range = player.place("launch").distance(beacon);
        let (mut keys, bearing) = player.keys_to_steer(beacon, 0.3 * (range - 12.0));
        if bearing.abs() < 0.12 && range < 17.0 && !player.held().contains(&KeyF) {
            keys.push(KeyF);
        }
        (!player.reads("beacon is painted")).then_some(keys)
    });
    player.sail(beacon + 22.0, 8.0, 9.0);
    player.sail(vec2(-30.0, FAIRWAY - 2.0), 6.0, 9.0);
    // The player keeps to the fairway, and stops once the banner names the lever, with the stern in the gateway.
    player.play(|player| {
        let x = player.place("launch").x;
        let speed = if x < -1.0 { 3.0 } else { 1.0 };
        let keys = player.keys_to_steer(vec2(x + 6.0, FAIRWAY), speed).0;
        (!player.reads("lever")).then_some(keys)
    });
    player.play(|player| (player.find::<Velocity>("launch").linear.x > 0.0).then(|| vec![KeyS]));
    assert_in(..4.2, player.place("launch").x);
    player.press(KeyE);
    player.wait_for("Step ashore");
    player.press(Space);
    player.rest(2);
    player.walk(vec2(5.0, 12.2));
    let plate = player.place("plate");
    player.play(|player| (!player.reads("Well done")).then(|| player.keys_to_walk(plate)));
}

#[test]
fn keys_take_the_launch_to_sea_save_start_again_and_load() {
    let mut player = Player::new();
    player.rest(1);
    let start = ["player", "launch", "dry crate"].map(|name| (name, player.place(name)));
    put_to_sea(&mut player);
    assert!(player.reads("white beacon"), "{}", player.screen());

    player.press(F5);
    std::fs::remove_file("harbour.snapshot").unwrap();
    let (at_sea, wind) = (player.place("launch"), player.wind());
    assert_in(4.5.., wind);
    player.press(KeyR);
    assert_in(..2.0, player.place("launch").distance(at_sea));
    player.press(KeyR);
    player.wait_for("red lever");
    assert_eq!(player.wind(), 4.0);
    for (name, place) in start {
        assert!(player.place(name).distance(place) < 0.5, "{name}");
    }
    player.walk(vec2(3.0, -0.1));
    player.press(KeyE);
    player.wait_for("the lock fills");

    player.press(F9);
    assert_in(..2.0, player.place("launch").distance(at_sea));
    assert_in(wind - 0.1..wind + 0.1, player.wind());
    player.wait_for("white beacon");
    assert_in(
        ..2.5,
        player.place("player").distance(player.place("launch")),
    );
    if is_exhaustive() {
        paint_the_beacon_and_come_home(&mut player);
    }
}
