use bevy_sluice_core::{Checkpoint, ShiftOrigin, state_digest};

use super::*;

/// Runs, a stream, a puddle, a paint that is still landing, rain and a loaded tread.
fn busy() -> Yard {
    let mut yard = stage();
    yard.insert_resource(WetRain::new(30.0));
    yard.paint(Paint::spatter(vec3(0.0, 1.0, 2.0), Vec3::NEG_Z * 9.0, 0.2));
    yard.paint(
        spot(2.0, 1.0, 0.2)
            .with_liquid(Liquid::PAINT)
            .with_age(u16::MAX),
    );
    yard.paint(Paint::pour(vec3(-1.0, 3.0, -0.03), 2.0).with_liquid(Liquid::OIL));
    yard.run(40);
    yard.paint(Paint::sphere(vec3(8.0, 0.3, 8.0), 1.5));
    yard
}

fn stage() -> Yard {
    let mut yard = Yard::new(default());
    yard.wall();
    yard.run(1);
    yard
}

fn digest_after(yard: &mut Yard, ticks: u32) -> u64 {
    yard.run(ticks);
    state_digest(yard.world_mut())
}

#[test]
fn a_snapshot_goes_on_exactly_in_another_app() {
    let (mut yard, mut other) = (busy(), stage());
    let snapshot = Snapshot::capture(yard.world_mut()).unwrap();
    Snapshot::from_bytes(snapshot.as_bytes())
        .unwrap()
        .restore(other.world_mut())
        .unwrap();
    let before = digest_after(&mut yard, 0);
    assert_eq!(before, digest_after(&mut other, 0));
    assert_eq!(digest_after(&mut yard, 150), digest_after(&mut other, 150));
    assert!(yard.ledger() == other.ledger() && digest_after(&mut yard, 0) != before);
}

#[test]
fn a_checkpoint_replays_exactly() {
    let mut yard = busy();
    let checkpoint = Checkpoint::capture(yard.world_mut());
    let first = digest_after(&mut yard, 100);
    yard.paint(Paint::sphere(Vec3::Z, 1.0));
    checkpoint.restore(yard.world_mut());
    assert_eq!(digest_after(&mut yard, 100), first);
}

#[test]
fn a_save_holds_only_what_is_stained_and_refuses_what_is_not_one() {
    let mut yard = Yard::new(STILL);
    yard.paint(spot(3.0, 3.0, 0.1));
    let (texels, bytes) = (
        (yard.wet_area() * 1e4).round() as usize,
        yard.level().to_bytes(),
    );
    assert!((17 * texels..17 * texels + 1000).contains(&bytes.len()));
    assert_eq!(
        WetLevel::from_bytes(&bytes[..bytes.len() - 1]).unwrap_err(),
        WetLevelError::Damaged
    );
    assert_eq!(
        WetLevel::from_bytes(&WetCanvas::default().to_bytes()).unwrap_err(),
        WetLevelError::NotALevel
    );
}

#[test]
fn a_save_of_version_1_opens_whole() {
    let mut yard = stage();
    *yard.level() = WetLevel::from_bytes(include_bytes!("../../fixtures/v1.wetlevel")).unwrap();
    yard.run(1);
    let found = yard.along([
        Vec3::Y,
        vec3(2.0, 0.0, 1.0),
        vec3(-1.0, 0.0, 1.0),
        vec3(0.0, 0.0, 2.0),
    ]);
    let liquids: Vec<_> = found
        .iter()
        .map(|texel| (texel.liquid, texel.dry_liquid))
        .collect();
    assert_eq!(
        liquids,
        [
            (Some(Liquid::BLOOD), None),
            (None, Some(Liquid::PAINT)),
            (Some(Liquid::OIL), None),
            (Some(Liquid::BLOOD), None)
        ]
    );
    assert_eq!(yard.ledger().cleared, 0);
}

#[test]
fn a_snapshot_of_version_1_opens_whole() {
    let mut yard = Yard::empty(default());
    yard.ground(4.0, 1, |_| 0.0);
    let shoe = (
        Name::new("shoe"),
        Tread::default(),
        Transform::from_xyz(0.0, 1.0, 0.0),
    );
    let shoe = yard.world_mut().spawn(shoe).id();
    yard.run(1);
    let snapshot =
        Snapshot::from_bytes(include_bytes!("../../fixtures/v1-levels.snapshot")).unwrap();
    snapshot.restore(yard.world_mut()).unwrap();
    yard.run(10);
    // It was taken in rain, by a flood, with 0.2 litres still spreading and a paint waiting.
    assert_eq!(*yard.world().resource::<WetRain>(), WetRain::new(200.0));
    assert_eq!(yard.ask(|query, _| query.rain_at(Vec3::ZERO)), 1.0);
    assert_eq!(yard.at((1.0, 0.0, -1.0)).liquid, Some(Liquid::PAINT));
    assert_near(yard.wet_area(), 0.11, 0.05);
    assert_eq!(
        yard.world()
            .get::<Tread>(shoe)
            .unwrap()
            .load()
            .map(|load| load.0),
        Some(Liquid::OIL)
    );
}

#[test]
fn a_stain_waits_while_its_mesh_is_streamed_out() {
    let mut yard = Yard::new(STILL);
    let wall = yard.wall();
    yard.paint(Paint::sphere(vec3(0.0, 0.2, 0.2), 0.5));
    let (area, ledger) = (yard.wet_area(), yard.ledger());
    yard.world_mut().despawn(wall);
    yard.run(1);
    assert!(yard.wet_area() < 0.6 * area && yard.ledger() == ledger);
    assert!(
        yard.ask(|query, _| query.raycast(Ray3d::new(vec3(0.0, 0.3, 1.0), Dir3::NEG_Z), 5.0))
            .is_none()
    );

    *yard.level() = WetLevel::from_bytes(&yard.level().to_bytes()).unwrap();
    yard.run(1);
    yard.wall();
    yard.run(1);
    assert_eq!((yard.wet_area(), yard.ledger()), (area, ledger));
}

#[test]
fn a_mesh_that_moves_is_painted_where_it_is_now() {
    let mut yard = Yard::new(STILL);
    let wall = yard.wall();
    yard.run(1);
    yard.world_mut()
        .get_mut::<Transform>(wall)
        .unwrap()
        .translation
        .z += 1.0;
    yard.paint(Paint::ray(
        Ray3d::new(vec3(0.0, 1.0, 5.0), Dir3::NEG_Z),
        0.1,
    ));
    assert_eq!(yard.at((0.0, 1.0, 1.0)).wet, 255);
}

#[test]
fn stains_keep_their_places_when_the_origin_shifts() {
    let mut yard = Yard::new(STILL);
    yard.paint(spot(1.0, 1.0, 0.1));
    yard.level().paint(spot(2.0, 2.0, 0.1));
    yard.world_mut()
        .commands()
        .queue(ShiftOrigin(vec3(1024.0, 0.0, 0.0)));
    yard.world_mut().flush();
    yard.run(2);
    assert_eq!(
        [1.0, 1.5, 2.0].map(|side| yard.at((side - 1024.0, 0.0, side)).wet),
        [255, 0, 255]
    );
}

#[test]
fn a_water_mark_sinks_alike_after_a_restore_into_an_app_that_has_never_ticked() {
    let mut flooded = stage();
    flooded.level().mark_water(|_| Some(1.0));
    flooded.run(30);
    let snapshot = Snapshot::capture(flooded.world_mut()).unwrap();
    let mut fresh = Yard::new(default());
    fresh.wall();
    fresh.update();
    let [ticked, fresh] = [flooded, fresh].map(|mut yard| {
        snapshot.restore(yard.world_mut()).unwrap();
        yard.level().mark_water(|_| None);
        yard.level().to_bytes()
    });
    assert!(ticked == fresh && ticked != stage().level().to_bytes());
}
