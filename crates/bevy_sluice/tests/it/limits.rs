//! Every RON format keeps the shared rules, and its limits hold under a cap on memory and time.

use bevy::prelude::*;
#[cfg(target_os = "linux")]
use bevy_rapier3d::prelude::{Collider, ColliderMassProperties, RigidBody};
use bevy_sluice::{
    core::{file::*, testing::*},
    materials::SurfaceLibrary,
    prelude::*,
    wetmap::LiquidLibrary,
    wiring::CircuitFile,
};

#[derive(Clone, Copy, Debug)]
enum Format {
    Settings,
    Liquids,
    Surfaces,
    Profile,
    Circuit,
    Save,
}

use Format::*;

/// For each, a field that is right with `1` for `NUMBER`.
const FIELDS: [(Format, &str); 6] = [
    (Settings, "wetmap: (humidity: NUMBER)"),
    (Liquids, r#"liquids: {"ink": (opacity: NUMBER)}"#),
    (Surfaces, r#"surfaces: {"felt": (porosity: NUMBER)}"#),
    (Profile, "reflectivity: NUMBER"),
    (Circuit, r#"elements: {"a": (inputs: {"in": NUMBER})}"#),
    (
        Save,
        r#"members: [(address: (path: []), state: (inputs: {"in": NUMBER}, outputs: {}, actions: []))]"#,
    ),
];

impl Format {
    /// Through the asset server, as a game does.
    fn load(self, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
        const NAME: &str = "déjà vu.ron";
        if let Save = self {
            return SavedCircuit::from_ron(NAME, bytes).map(drop);
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(NAME), bytes).unwrap();
        let plugins = match self {
            Settings => SluicePlugins::default().with_settings(NAME),
            _ => SluicePlugins::default(),
        };
        let mut app = app_with_assets(folder.path(), plugins);
        let server = app.world().resource::<AssetServer>().clone();
        let file = match self {
            Liquids => Some(server.load::<LiquidLibrary>(NAME).untyped()),
            Surfaces => Some(server.load::<SurfaceLibrary>(NAME).untyped()),
            Profile => Some(server.load::<WaterProfile>(NAME).untyped()),
            Circuit => Some(server.load::<CircuitFile>(NAME).untyped()),
            Settings | Save => None,
        };
        wait_until(&mut app, |_| {
            (file.iter()).all(|file| !server.load_state(file).is_loading())
        });
        wait_for_files(&mut app);
        let errors = &app.world().resource::<FileErrors>().0;
        errors.first().cloned().map_or(Ok(()), Err)
    }

    fn assert_refused(self, bytes: impl AsRef<[u8]>, words: &str) -> FileError {
        let error = self.load(bytes).expect_err(words);
        let shown = error.to_string();
        assert!(shown.contains(words), "{self:?}: {shown}");
        assert!(
            shown.contains("déjà vu.ron") && shown.len() < 2000,
            "{self:?}"
        );
        error
    }
}

#[test]
fn every_format_reads_a_file_as_people_save_it() {
    for (format, field) in FIELDS {
        let field = field.replace("NUMBER", "1");
        let typed = format!("\u{feff}// café\r\n(\r\n\t{field}, /* no version */\r\n)\r\n");
        let wide: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [format!("(version: 1, {field})").into(), typed.into(), wide] {
            assert_eq!(format.load(bytes).err(), None, "{format:?}");
        }
    }
}

#[test]
fn every_format_names_the_line_and_the_cause_of_a_mistake() {
    for (format, template) in FIELDS {
        let field = template.replace("NUMBER", "1");
        let name = field.split(':').next().unwrap();
        for (line, words) in [
            (
                field.replacen(name, &name[1..], 1),
                format!("did you mean `{name}`"),
            ),
            (
                field.replacen(name, &name.to_uppercase(), 1),
                format!("did you mean `{name}`"),
            ),
            (format!("{field}, {field}"), "duplicate".to_owned()),
            (template.replace("NUMBER", "NaN"), "finite".to_owned()),
            (template.replace("NUMBER", "1e999"), "finite".to_owned()),
            ("version: 99".to_owned(), "version".to_owned()),
        ] {
            let error = format.assert_refused(format!("(\n{line}\n)"), &words);
            assert_eq!(error.position().map(|place| place.0), Some(2), "{error}");
        }
    }
}

/// Runs a test again in a process of its own, which the system ends at 1.5 GiB of data or two minutes of processor time.
#[cfg(target_os = "linux")]
fn capped(test: &str, body: fn()) {
    const MARK: &str = "SLUICE_TEST_IS_CAPPED";
    if std::env::var_os(MARK).is_some() {
        return body();
    }
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            r#"ulimit -d 1572864 && ulimit -t 120 && exec "$@""#,
            "sh",
        ])
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", &format!("limits::{test}")])
        .env(MARK, "1")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(text.contains(" 1 passed"), "{}: {text}", output.status);
}

#[cfg(target_os = "linux")]
fn entries(count: usize, entry: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| entry(number) + ",\n").collect()
}

#[test]
#[cfg(target_os = "linux")]
fn the_shared_limits_hold_for_every_format() {
    capped("the_shared_limits_hold_for_every_format", || {
        for (format, field) in FIELDS {
            let mut padded = format!("({})", field.replace("NUMBER", "1")).into_bytes();
            padded.resize(MAX_BYTES, b' ');
            assert_eq!(format.load(&padded).err(), None, "{format:?}");
            padded.push(b' ');
            format.assert_refused(padded, "64 MiB");
            format.assert_refused(format!("(a: {}", "[".repeat(MAX_BYTES - 4)), "128");
            format.assert_refused(format!("(a: [{}])", "0,".repeat(MAX_VALUES)), "8000000");
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn each_format_s_own_counts_are_read_up_to_their_limit_and_refused_beyond() {
    capped(
        "each_format_s_own_counts_are_read_up_to_their_limit_and_refused_beyond",
        || {
            let liquids = |count| {
                format!(
                    "(liquids: {{{}}})",
                    entries(count, |n| format!(r#""l{n}": ()"#))
                )
            };
            // Each extends the one before, which is the most work.
            let surfaces = |count: usize| {
                let link = |n| format!(r#""s{}": (extends: "s{n}")"#, n + 1);
                format!(r#"(surfaces: {{"s0": (), {}}})"#, entries(count - 1, link))
            };
            let tags = |count| {
                let tags = entries(count, |n| format!(r#""t{n}""#));
                format!(r#"(surfaces: {{"s": (tags: [{tags}])}})"#)
            };
            let cases: [(Format, usize, &dyn Fn(usize) -> String); 3] = [
                (Liquids, 200, &liquids),
                (Surfaces, 10_000, &surfaces),
                (Surfaces, 64, &tags),
            ];
            for (format, limit, text) in cases {
                assert_eq!(format.load(text(limit)).err(), None);
                format.assert_refused(text(limit + 1), &limit.to_string());
            }

            let element = |n| format!(r#""e{n}": (outputs: {{"out": Input("in")}})"#);
            let wire = |n| format!(r#"(from: "e{n}.out", to: "e{}.in")"#, n + 1);
            let [elements, wires] = [entries(200_000, element), entries(199_999, wire)];
            let chain = format!("(elements: {{{elements}}}, wires: [{wires}])");
            assert_eq!(Circuit.load(chain).err(), None);
        },
    );
}

#[test]
#[cfg(target_os = "linux")]
fn sub_circuits_past_a_limit_are_refused_under_the_cap() {
    capped(
        "sub_circuits_past_a_limit_are_refused_under_the_cap",
        || {
            let element = r#""e": (outputs: {"out": Input("in")})"#;
            let wires = entries(100, |_| r#"(from: "e.out", to: "e.in")"#.to_owned());
            let padding = " ".repeat(1 << 20);
            let outputs = entries(600, |n| format!(r#""o{n}": Input("i{n}")"#));
            let steps = entries(600, |_| "Send(name: \"\")".to_owned());
            // Each floor uses the one below so many times.
            for (floors, uses, ground, limit) in [
                (7, 10, format!("(elements: {{{element}}})"), "1000000"),
                (
                    5,
                    10,
                    format!("(elements: {{{element}}}, wires: [{wires}])"),
                    "4000000",
                ),
                (3, 10, format!("({padding})"), "bytes"),
                (
                    4,
                    11,
                    format!(r#"(elements: {{"e": (outputs: {{{outputs}}})}})"#),
                    "memory",
                ),
                (
                    4,
                    12,
                    format!(
                        r#"(elements: {{"e": (actions: [(when: Constant(1), effects: [{steps}])])}})"#
                    ),
                    "memory",
                ),
                (3, 10, r#"(elements: {"e": (outputs: {"o": Delay(value: Input("i"), ticks: 1000000)})})"#.to_owned(), "memory"),
(40, 1, "()".to_owned(), "32"),
            ] {
                let folder = tempfile::tempdir().unwrap();
                let save = |floor: usize, text| {
                    std::fs::write(folder.path().join(format!("{floor}.circuit.ron")), text)
                        .unwrap()
                };
                save(0, ground);
                for below in 0..floors {
                    let part = |n| format!(r#""c{n}": (file: "{below}.circuit.ron")"#);
                    save(
                        below + 1,
                        format!("(circuits: {{{}}})", entries(uses, part)),
                    );
                }
                let mut app = app_with_assets(folder.path(), SluicePlugins::default());
                let top = app.world().load_asset(format!("{floors}.circuit.ron"));
                app.world_mut().spawn(CircuitSource(top));
                wait_until(&mut app, |world| {
                    !world.resource::<FileErrors>().0.is_empty()
                });
                let error = &app.world().resource::<FileErrors>().0[0];
                assert!(error.cause().contains(limit), "{error}");
            }
        },
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_file_that_is_no_snapshot_is_refused_unread() {
    capped("a_large_file_that_is_no_snapshot_is_refused_unread", || {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(3 << 30).unwrap();
        let error = Snapshot::load(file.path()).unwrap_err();
        assert!(
            matches!(
                error,
                bevy_sluice::core::snapshot::SnapshotError::NotASnapshot
            ),
            "{error}"
        );
    });
}

#[test]
#[cfg(target_os = "linux")]
fn absurd_places_and_sizes_neither_hang_nor_panic() {
    capped("absurd_places_and_sizes_neither_hang_nor_panic", || {
        let mut app = crate::yard::calm_app();
        let world = app.world_mut();
        world.spawn(WaterBody::sea());
        for far in [3e6, 3e7, 3e8, 3e9] {
            for parts in [&[far][..], &[0.0, far]] {
                let parts = parts.iter().map(|&x| {
                    (
                        Vec3::X * x,
                        Quat::IDENTITY,
                        Collider::cuboid(20.0, 20.0, 20.0),
                    )
                });
                world.spawn((
                    RigidBody::Dynamic,
                    Collider::compound(parts.collect()),
                    ColliderMassProperties::Density(500.0),
                    Transform::from_xyz(0.0, 0.0, far.sqrt()),
                ));
            }
        }
        let mesh = Mesh3d(world.add_asset(Cuboid::default()));
        let sound = world
            .spawn((mesh.clone(), WetCanvas::from_density(8.0)))
            .id();
        let odd = world
            .spawn((mesh, WetCanvas::from_density(8.0), CatchesDrips))
            .id();
        wait_for_files(&mut app);
        for scale in [1e-30, 1e-9, 1e7, 1e12, 1e19, 1e23, 1e38] {
            app.world_mut()
                .entity_mut(odd)
                .insert(Transform::from_scale(Vec3::splat(scale)));
            for (canvas, size) in [(odd, 1.0), (odd, scale), (sound, scale), (sound, 1.0)] {
                let (from, radius) = (Vec3::Z * size, 0.1 * size);
                for paint in [
                    Paint::spatter(from, Vec3::NEG_Z * 8.0, radius),
                    Paint::spatter(from, -from, 0.1),
                    Paint::ray(Ray3d::new(from, Dir3::NEG_Z), radius),
                    Paint::sphere(from / 2.0, radius),
                    Paint::stroke(-from, from, radius),
                    Paint::rain(Dir3::NEG_Y, 5.0, 0.01),
                    Paint::dip(from, Dir3::Y),
                ] {
                    crate::yard::paint(&mut app, canvas, paint);
                }
                run_ticks(&mut app, 1);
            }
        }
        for canvas in [sound, odd] {
            let ledger = app.world().get::<WetCanvas>(canvas).unwrap().ledger();
            assert_eq!(ledger.painted, ledger.accounted());
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn triangles_that_overlap_are_laid_out_under_the_cap() {
    capped("triangles_that_overlap_are_laid_out_under_the_cap", || {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner * 0.1);
        let stacked: fn(usize) -> Transform = |_| default();
        let foliage: fn(usize) -> Transform = |card| {
            Transform::from_rotation(Quat::from_euler(
                EulerRot::YXZ,
                card as f32,
                card as f32 * 0.37,
                0.0,
            ))
        };
        for pose in [stacked, foliage] {
            let mut app = crate::yard::calm_app();
            let positions: Vec<Vec3> = (0..20_000)
                .flat_map(|card| corners.map(|corner| pose(card) * corner))
                .collect();
            let mesh = Mesh::new(default(), default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions);
            let mesh = Mesh3d(app.world_mut().add_asset(mesh));
            let canvas = app
                .world_mut()
                .spawn((mesh, WetCanvas::from_density(32.0)))
                .id();
            wait_for_files(&mut app);
            crate::yard::paint(&mut app, canvas, Paint::below(Vec3::Y, Dir3::Y));
            run_ticks(&mut app, 1);
            assert!(
                app.world()
                    .get::<WetCanvas>(canvas)
                    .unwrap()
                    .ledger()
                    .painted
                    > 0
            );
        }
    });
}
