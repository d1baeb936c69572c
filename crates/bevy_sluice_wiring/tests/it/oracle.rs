//! Random circuits with random live edits, compiled and interpreted side by side.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemState},
    prelude::*,
};
use bevy_sluice_core::{SluiceSystems, testing::*};
use bevy_sluice_wiring::*;
use proptest::{
    collection::{btree_map, vec},
    prelude::*,
    sample::{Index, select},
};

use crate::{interpreter::Interpreter, *};

const INPUTS: &[&str] = &["a", "b", "c"];
const OUTPUTS: &[&str] = &["x", "y"];
const CIRCUITS: usize = 3;

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![3 => select(&[0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3e38, 1e-40][..]), 1 => -9.0_f32..9.0]
}

fn name(names: &'static [&str]) -> impl Strategy<Value = String> {
    select(names).prop_map(str::to_owned)
}

pub fn formula() -> impl Strategy<Value = OutputFormula> {
    use LogicKind::*;
    let leaf = prop_oneof![
        8 => name(INPUTS).prop_map(input),
        3 => number().prop_map(constant),
        2 => number().prop_map(OutputFormula::OnInteract),
        1 => number().prop_map(OutputFormula::OnCollide),
        1 => (number(), select(&[0.0, 2.0][..])).prop_map(|(value, radius)| OutputFormula::OnDeath { value, radius }),
        1 => select(&["2", "3"][..]).prop_map(|period| sensor("TickWithin", period)),
        1 => (number(), select(&[0.3, 7.0, 20.0][..]), number()).prop_map(|(amplitude, frequency, phase)| OutputFormula::SineWave { amplitude, frequency, phase }),
    ];
    let kinds = &[
        Min,
        Max,
        Sub,
        Sum,
        Mul,
        Div,
        Rem,
        Less,
        LessOrEqual,
        Equal,
        NotEqual,
        GreaterOrEqual,
        Greater,
        And,
        Or,
        Xor,
    ][..];
    leaf.prop_recursive(3, 12, 2, move |inner| {
        let reset = prop_oneof![2 => Just(constant(0.0)), 1 => inner.clone()];
        (0..24, select(kinds), inner.clone(), inner, reset, 0..6_u32).prop_map(
            |(which, kind, a, b, reset, ticks)| match which {
                0 => a.abs(),
                1 => a.floor(),
                2 => !a,
                3 => a.clamp(reset, b),
                4 => a.select(b, reset),
                5 => a.rising(),
                6 => a.falling(),
                7 => a.latch(reset),
                8 => a.toggle(reset),
                9 => a.counter(b, reset),
                10 => a.total(reset),
                11 | 12 => a.delay(ticks),
                13 => a.timer(ticks, reset),
                14 => a.hold(b, reset),
                15 => a.random(b),
                _ => a.logic(kind, b),
            },
        )
    })
}

fn action() -> impl Strategy<Value = Action> {
    let modes = &[FireMode::While, FireMode::Rising, FireMode::Falling][..];
    (formula(), formula(), number(), select(modes), 0..5_u32).prop_map(
        |(when, value, threshold, fire, cooldown)| {
            Action::when(when)
                .with_threshold(threshold)
                .with_fire(fire)
                .with_cooldown(cooldown)
                .with_effect(Effect::Send {
                    name: default(),
                    value,
                })
        },
    )
}

pub fn wiring() -> impl Strategy<Value = Wiring> {
    let merges = select(&[Merge::Last, Merge::Sum, Merge::Max, Merge::Min][..]);
    (
        btree_map(name(INPUTS), number(), 0..3),
        btree_map(name(INPUTS), merges, 0..3),
        btree_map(name(OUTPUTS), formula(), 1..3),
        vec(action(), 0..3),
    )
        .prop_map(|parts| {
            let mut wiring = Wiring::default();
            (wiring.inputs, wiring.merge, wiring.outputs, wiring.actions) = parts;
            wiring
        })
}

#[derive(Clone, Debug)]
enum Edit {
    /// To the wiring of another element.
    Copy(Index),
    Replace(Wiring),
    SetOutput(String, OutputFormula),
    Wrap(String, u32),
    SetInput(String, f32),
    AddAction(Action),
    RemoveWiring,
    Respawn,
    Interact,
    Touch(bool),
    Death(f32),
    AddWire(usize, String, Index, String),
    CutWire(usize),
    SetPriority(usize, i32),
    RemoveCircuit(usize),
}

fn add_wire() -> impl Strategy<Value = Edit> {
    (0..CIRCUITS, name(OUTPUTS), any::<Index>(), name(INPUTS))
        .prop_map(|(circuit, output, to, input)| Edit::AddWire(circuit, output, to, input))
}

fn any_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        2 => any::<Index>().prop_map(Edit::Copy),
        2 => wiring().prop_map(Edit::Replace),
        2 => (name(OUTPUTS), formula()).prop_map(|(name, formula)| Edit::SetOutput(name, formula)),
        2 => (name(OUTPUTS), 0..6_u32).prop_map(|(name, ticks)| Edit::Wrap(name, ticks)),
        4 => (name(INPUTS), number()).prop_map(|(name, value)| Edit::SetInput(name, value)),
        2 => action().prop_map(Edit::AddAction),
        1 => Just(Edit::RemoveWiring),
        1 => Just(Edit::Respawn),
        8 => Just(Edit::Interact),
        4 => any::<bool>().prop_map(Edit::Touch),
        3 => select(&[0.0, 2.0, 3.0][..]).prop_map(Edit::Death),
        5 => add_wire(),
        3 => (0..CIRCUITS).prop_map(Edit::CutWire),
        1 => (0..CIRCUITS, 0..2).prop_map(|(circuit, priority)| Edit::SetPriority(circuit, priority)),
        1 => (0..CIRCUITS).prop_map(Edit::RemoveCircuit),
    ]
}

/// Edits, the ticks that follow them, and whether to save first if there are no edits.
type Scene = (Vec<(Index, Edit)>, i32, bool);

struct Bench {
    app: App,
    root: Entity,
    elements: Vec<Entity>,
    circuits: [Entity; CIRCUITS],
}

impl Bench {
    fn new(wirings: impl Iterator<Item = Wiring>, idle: usize) -> Self {
        let mut app = app(WiringPlugin);
        let tick_within = |mut sensors: Sensors<f32>, tick: Res<bevy_sluice_core::SluiceTick>| {
            sensors.read(|_, period| tick.0 as f32 % period)
        };
        app.add_sensor("TickWithin", tick_within)
            .init_resource::<Interpreter>()
            .add_systems(FixedUpdate, Interpreter::run.after(SluiceSystems::Logic));
        let world = app.world_mut();
        // Transport copies everything if much has changed, and among many idle inputs follows the changes.
        let bystander = (0..idle).fold(Wiring::default(), |wiring, number| {
            wiring.with_input(number.to_string(), 0.0)
        });
        world.spawn(bystander);
        let root = world.spawn(Transform::default()).id();
        let elements = wirings
            .map(|wiring| world.spawn((wiring, ChildOf(root))).id())
            .collect();
        let circuits = [(); CIRCUITS].map(|()| world.spawn(ChildOf(root)).id());
        Self {
            app,
            root,
            elements,
            circuits,
        }
    }

    fn apply(&mut self, target: Index, edit: Edit) {
        let (world, element) = (self.app.world_mut(), *target.get(&self.elements));
        let mut wiring = world.get::<Wiring>(element).cloned().unwrap_or_default();
        let circuit = |world: &mut World, index: usize, edit: &dyn Fn(&mut Circuit)| {
            edit(
                &mut world
                    .entity_mut(self.circuits[index])
                    .entry::<Circuit>()
                    .or_default()
                    .get_mut(),
            );
        };
        match edit {
            Edit::Copy(other) => {
                wiring = world
                    .get(*other.get(&self.elements))
                    .cloned()
                    .unwrap_or_default()
            }
            Edit::Replace(new) => wiring = new,
            Edit::SetOutput(name, formula) => wiring = wiring.with_output(name, formula),
            Edit::Wrap(name, ticks) => {
                let mut formula = wiring.outputs.remove(&name).unwrap_or_default();
                match &mut formula {
                    OutputFormula::Delay { ticks: old, .. } => *old = ticks,
                    other => *other = other.clone().delay(ticks),
                }
                wiring = wiring.with_output(name, formula);
            }
            Edit::SetInput(name, value) => wiring.set_input(name, value),
            Edit::AddAction(action) => wiring.actions.insert(0, action),
            Edit::RemoveWiring => {
                world.entity_mut(element).remove::<Wiring>();
                return;
            }
            Edit::Respawn => {
                world.despawn(element);
                return *target.get_mut(&mut self.elements) =
                    world.spawn((wiring, ChildOf(self.root))).id();
            }
            Edit::Interact => {
                world
                    .resource_mut::<Interpreter>()
                    .interactions
                    .insert(element);
                return world.trigger(Interact::with(element));
            }
            Edit::Touch(true) => {
                world.entity_mut(element).insert(Touched);
                world.resource_mut::<Interpreter>().touched.insert(element);
                return;
            }
            Edit::Touch(false) => {
                world.entity_mut(element).remove::<Touched>();
                world.resource_mut::<Interpreter>().touched.remove(&element);
                return;
            }
            Edit::Death(distance) => {
                world.resource_mut::<Interpreter>().deaths.push(distance);
                return world.trigger(Death::at(Vec3::X * distance));
            }
            Edit::AddWire(index, output, to, input) => {
                return circuit(world, index, &|circuit| {
                    circuit
                        .wires
                        .push(Wire::new(element, &output, *to.get(&self.elements), &input))
                });
            }
            Edit::CutWire(index) => {
                return circuit(world, index, &|circuit| {
                    if !circuit.wires.is_empty() {
                        circuit.wires.remove(target.index(circuit.wires.len()));
                    }
                });
            }
            Edit::SetPriority(index, priority) => {
                return circuit(world, index, &|circuit| circuit.priority = priority);
            }
            Edit::RemoveCircuit(index) => {
                world.entity_mut(self.circuits[index]).remove::<Circuit>();
                return;
            }
        }
        world.entity_mut(element).insert(wiring);
    }

    /// Restoring a save at once must change nothing, and the interpreter is not told of it.
    fn save_and_restore(&mut self) {
        let text = SavedCircuit::capture(self.app.world(), self.root)
            .to_ron()
            .unwrap();
        self.app
            .world_mut()
            .entity_mut(self.root)
            .insert(SavedCircuit::from_ron("", text.as_bytes()).unwrap());
    }

    fn play(&mut self, wires: Vec<(Index, Edit)>, script: Vec<Scene>) {
        wires
            .into_iter()
            .for_each(|(from, wire)| self.apply(from, wire));
        for (edits, ticks, is_saved) in script {
            if edits.is_empty() && is_saved {
                self.save_and_restore();
            }
            edits
                .into_iter()
                .for_each(|(target, edit)| self.apply(target, edit));
            (0..ticks).for_each(|_| self.tick_and_compare());
        }
    }

    fn tick_and_compare(&mut self) {
        let mut sent: Vec<_> = sent(&mut self.app)
            .iter()
            .map(|event| (event.element, event.value))
            .collect();
        let mut signals = SystemState::<Signals>::new(self.app.world_mut());
        let world = self.app.world();
        let (signals, oracle) = (signals.get(world).unwrap(), world.resource::<Interpreter>());
        for &element in &self.elements {
            for name in OUTPUTS {
                assert_eq!(
                    signals.output(element, name).to_bits(),
                    oracle.output(element, name).to_bits(),
                    "output {name} of {element}"
                );
            }
            for &name in INPUTS {
                let start = world
                    .get::<Wiring>(element)
                    .and_then(|wiring| wiring.inputs.get(name))
                    .map_or(0.0, |start| start + 0.0);
                assert_eq!(
                    signals.input(element, name).to_bits(),
                    oracle.delivered(element, name).unwrap_or(start).to_bits(),
                    "input {name} of {element}"
                );
            }
        }
        let mut expected = oracle.sent.clone();
        [&mut sent, &mut expected]
            .into_iter()
            .for_each(|sent| sent.sort_by_key(|&(element, _)| element));
        assert_eq!(sent, expected);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn compiled_and_interpreted_agree_bit_for_bit(
        wirings in vec(wiring(), 1..6),
        count in 1..40_usize,
        idle in select(&[0, 200, 2000][..]),
        wires in vec((any::<Index>(), add_wire()), 0..80),
        script in vec((vec((any::<Index>(), any_edit()), 0..4), 1..5, any::<bool>()), 1..25),
    ) {
        Bench::new(wirings.into_iter().cycle().take(count), idle).play(wires, script);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// Enough elements to be run by operation, with bursts of edits that have them sorted again.
    #[test]
    fn they_agree_on_a_crowd_of_unlike_elements(
        wirings in vec(wiring(), 300..900),
        idle in select(&[0, 50_000][..]),
        wires in vec((any::<Index>(), add_wire()), 500..1500),
        script in vec((prop_oneof![vec((any::<Index>(), any_edit()), 0..4), vec((any::<Index>(), any_edit()), 100)], 1..5, any::<bool>()), 10),
    ) {
        Bench::new(wirings.into_iter(), idle).play(wires, script);
    }
}

#[test]
fn they_agree_on_formulas_that_are_as_deep_as_can_be_or_too_large_to_sort() {
    use LogicKind::*;
    let clock = || constant(0.3).total(0.0);
    let deep = |seed: usize| {
        let kinds = [Sum, Max, Rem, Sub, Xor, Mul, Less, Min, Div, Or, Greater];
        (2..OutputFormula::MAX_DEPTH).fold(clock(), |inner, level| {
            match (seed + level) * level % 14 {
                11 => input("a").clamp(-1.0, inner),
                12 => constant(1.0).select(inner, 0.5),
                13 => inner.delay(1),
                kind => constant(level as f32).logic(kinds[kind], inner),
            }
        })
    };
    let wide = (0..15).fold(clock(), |half, _| half.clone().min(half));
    let formulas = (0..300).map(deep).chain([wide]).chain((0..20).map(deep));
    let mut bench = Bench::new(
        formulas.map(|formula| Wiring::default().with_output("x", formula)),
        0,
    );
    (0..4).for_each(|_| bench.tick_and_compare());
}

#[test]
fn a_disabled_element_stands_still_among_many_that_run() {
    let mut app = app(WiringPlugin);
    let clock = element(&mut app, constant(1.0).total(0.0));
    let wiring = Wiring::default()
        .with_output("out", constant(1.0).total(0.0) + input("in") * 100.0)
        .with_action(sender(1.0));
    let crowd: Vec<_> = app.world_mut().spawn_batch(vec![wiring; 200]).collect();
    connect(
        &mut app,
        &Vec::from_iter(crowd.iter().map(|&to| (clock, to))),
    );
    assert_eq!(trace(&mut app, crowd[7], 2), [1.0, 102.0]);

    app.world_mut().entity_mut(crowd[7]).insert(Disabled);
    assert_eq!(trace(&mut app, crowd[7], 2), [102.0; 2]);
    assert_eq!(sent(&mut app).len(), 199);
    assert_eq!(delivered(&mut app, crowd[7]), 2.0);
    assert_eq!(output(&mut app, crowd[8]), 405.0);

    app.world_mut().entity_mut(crowd[7]).remove::<Disabled>();
    assert_eq!(trace(&mut app, crowd[7], 2), [203.0, 604.0]);
}
