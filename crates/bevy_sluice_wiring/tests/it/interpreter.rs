//! The three stages done plainly, on hash maps, for everything on every tick.
//!
//! It is the oracle of the property tests and the baseline of the benchmark, and shares no code with the
//! plugin. It is told what each entity senses, and of the effects it knows `Send`.

use std::{
    collections::VecDeque,
    f64::consts::TAU,
    mem::{Discriminant, discriminant, replace},
};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{Action, Circuit, Effect, FireMode, LogicKind, Merge, OutputFormula, Wiring};

const TICK_RATE: f64 = 60.0;

#[derive(Resource, Default)]
pub struct Interpreter {
    /// For the next tick to take in.
    pub interactions: HashSet<Entity>,
    /// Metres from every element, for the next tick to take in.
    pub deaths: Vec<f32>,
    pub touched: HashSet<Entity>,
    /// By the last tick.
    pub sent: Vec<(Entity, f32)>,
    /// The first is 1, so that 0 can mean never.
    tick: u64,
    entities: HashMap<Entity, State>,
}

#[derive(Default)]
struct State {
    computed_at: u64,
    inputs: HashMap<String, Input>,
    outputs: HashMap<String, (f32, Cells)>,
    actions: Vec<ActionState>,
}

#[derive(Default)]
struct Input {
    delivered: Option<f32>,
    /// Circuit, priority and value.
    offers: Vec<(Entity, i32, f32)>,
}

#[derive(Default)]
struct ActionState {
    condition: String,
    was_high: bool,
    ready_at: u64,
    cells: Cells,
}

/// The memory of one output or action, by kind of formula and number within that kind.
type Cells = HashMap<(Discriminant<OutputFormula>, usize), Cell>;

#[derive(Default)]
struct Cell {
    used_at: u64,
    value: f32,
    count: u64,
    were_true: [bool; 2],
    history: VecDeque<f32>,
}

fn finite(value: f32) -> f32 {
    if value.is_finite() && value != 0.0 {
        value
    } else {
        0.0
    }
}

impl Interpreter {
    pub fn output(&self, entity: Entity, name: &str) -> f32 {
        let state = self
            .entities
            .get(&entity)
            .filter(|state| state.computed_at == self.tick);
        state
            .and_then(|state| state.outputs.get(name))
            .map_or(0.0, |(value, _)| *value)
    }

    pub fn delivered(&self, entity: Entity, name: &str) -> Option<f32> {
        self.entities.get(&entity)?.inputs.get(name)?.delivered
    }

    /// A system that runs one tick.
    pub fn run(
        mut this: ResMut<Self>,
        elements: Query<(Entity, Ref<Wiring>)>,
        circuits: Query<(Entity, &Circuit)>,
    ) {
        this.tick += 1;
        this.sent.clear();
        elements
            .iter()
            .for_each(|(entity, wiring)| this.compute(entity, &wiring, wiring.is_changed()));
        circuits
            .iter()
            .for_each(|(entity, circuit)| this.offer(entity, circuit));
        for (&entity, state) in &mut this.entities {
            let merges = elements
                .get(entity)
                .ok()
                .map(|(_, wiring)| &wiring.into_inner().merge);
            for (name, input) in &mut state.inputs {
                input.deliver(
                    merges
                        .and_then(|merges| merges.get(name))
                        .copied()
                        .unwrap_or_default(),
                );
            }
        }
        for (entity, wiring) in elements
            .iter()
            .filter(|(_, wiring)| !wiring.actions.is_empty())
        {
            this.dispatch(entity, &wiring);
        }
        this.interactions.clear();
        this.deaths.clear();
    }

    fn compute(&mut self, entity: Entity, wiring: &Wiring, is_edited: bool) {
        let state = self.entities.entry(entity).or_default();
        if replace(&mut state.computed_at, self.tick) + 1 != self.tick {
            (state.outputs, state.actions) = default();
        }
        if is_edited {
            state
                .outputs
                .retain(|name, _| wiring.outputs.contains_key(name));
            state.actions = pair_actions(
                std::mem::take(&mut state.actions),
                &wiring.actions,
                self.tick,
            );
        }
        let scope = Scope {
            wiring,
            inputs: &state.inputs,
            tick: self.tick,
            is_used: self.interactions.contains(&entity),
            is_touched: self.touched.contains(&entity),
            deaths: &self.deaths,
        };
        for (name, formula) in &wiring.outputs {
            let (value, cells) = state.outputs.entry_ref(name).or_default();
            *value = scope.evaluate(formula, cells);
        }
    }

    fn offer(&mut self, entity: Entity, circuit: &Circuit) {
        for wire in &circuit.wires {
            let value = self.output(wire.from, &wire.output);
            let input = self
                .entities
                .entry(wire.to)
                .or_default()
                .inputs
                .entry_ref(&wire.input)
                .or_default();
            input.offers.push((entity, circuit.priority, value));
        }
    }

    fn dispatch(&mut self, entity: Entity, wiring: &Wiring) {
        let state = self.entities.entry(entity).or_default();
        let scope = Scope {
            wiring,
            inputs: &state.inputs,
            tick: self.tick,
            is_used: self.interactions.contains(&entity),
            is_touched: self.touched.contains(&entity),
            deaths: &self.deaths,
        };
        for (action, state) in wiring.actions.iter().zip(&mut state.actions) {
            let is_high = scope.evaluate(&action.when, &mut state.cells) >= action.threshold;
            let is_due = match (action.fire, replace(&mut state.was_high, is_high)) {
                (FireMode::Rising, was_high) => is_high && !was_high,
                (FireMode::Falling, was_high) => !is_high && was_high,
                _ => is_high,
            };
            let fires = is_due && self.tick >= state.ready_at;
            if fires {
                state.ready_at = self.tick + u64::from(action.cooldown);
            }
            for effect in &action.effects {
                if let Effect::Send { value, .. } = effect {
                    let value = scope.evaluate(value, &mut state.cells);
                    self.sent.extend(fires.then_some((entity, value)));
                }
            }
        }
    }
}

/// Actions with an unchanged condition keep their state, and the rest take what is left in order.
fn pair_actions(mut old: Vec<ActionState>, actions: &[Action], tick: u64) -> Vec<ActionState> {
    let condition = |action: &Action| format!("{:?} {:?}", action.when, action.threshold);
    let take_same = |action| {
        Some(
            old.remove(
                old.iter()
                    .position(|old| old.condition == condition(action))?,
            ),
        )
    };
    let same: Vec<_> = actions.iter().map(take_same).collect();
    let mut rest = old.into_iter();
    let pair = |(action, same): (&Action, Option<ActionState>)| {
        let state = same.or_else(|| rest.next()).unwrap_or_default();
        ActionState {
            condition: condition(action),
            ready_at: state.ready_at.min(tick - 1 + u64::from(action.cooldown)),
            ..state
        }
    };
    actions.iter().zip(same).map(pair).collect()
}

impl Input {
    fn deliver(&mut self, merge: Merge) {
        let offers = &mut self.offers;
        let values = offers.iter().map(|&(.., value)| value);
        self.delivered = match merge {
            _ if offers.is_empty() => None,
            Merge::Max => values.reduce(f32::max),
            Merge::Min => values.reduce(f32::min),
            Merge::Sum => {
                offers.sort_unstable_by(|a, b| a.2.total_cmp(&b.2));
                Some(finite(
                    offers.iter().map(|offer| f64::from(offer.2)).sum::<f64>() as f32,
                ))
            }
            _ => {
                let last_of_each = offers.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
                last_of_each
                    .max_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2)))
                    .map(|offer| offer.2)
            }
        };
        offers.clear();
    }
}

struct Scope<'a> {
    wiring: &'a Wiring,
    inputs: &'a HashMap<String, Input>,
    tick: u64,
    is_used: bool,
    is_touched: bool,
    deaths: &'a [f32],
}

impl Scope<'_> {
    fn evaluate(&self, formula: &OutputFormula, cells: &mut Cells) -> f32 {
        use OutputFormula as F;
        let mut of = |operand: &F| self.evaluate(operand, cells);
        finite(match formula {
            F::Constant(value) => *value,
            F::Input(name) => {
                let delivered = self.inputs.get(name).and_then(|input| input.delivered);
                delivered
                    .or_else(|| self.wiring.inputs.get(name).copied())
                    .unwrap_or(0.0)
            }
            F::Logic(kind, left, right) => logic(*kind, of(left), of(right)),
            F::Abs(value) => of(value).abs(),
            F::Floor(value) => of(value).floor(),
            F::Not(value) => (of(value) <= 0.0).into(),
            F::Clamp { value, min, max } => of(value).max(of(min)).min(of(max)),
            F::Select {
                when,
                then,
                otherwise,
            } => match [of(when), of(then), of(otherwise)] {
                [when, then, _] if when > 0.0 => then,
                [.., otherwise] => otherwise,
            },
            F::SineWave {
                amplitude,
                frequency,
                phase,
            } => {
                let frequency: f64 = frequency.to_string().parse().unwrap();
                let cycle = (frequency * (self.tick - 1) as f64) % TICK_RATE / TICK_RATE;
                amplitude * libm::sin(TAU * cycle + f64::from(*phase)) as f32
            }
            F::OnInteract(value) if self.is_used => *value,
            F::OnCollide(value) if self.is_touched => *value,
            F::OnDeath { value, radius } => {
                value
                    * self
                        .deaths
                        .iter()
                        .filter(|&distance| distance <= radius)
                        .count() as f32
            }
            F::Sensor(_, period) => {
                (self.tick - 1) as f32 % period.as_str().parse::<f32>().unwrap()
            }
            F::Rising(a) | F::Falling(a) | F::Delay { value: a, .. } => {
                self.remember(formula, [of(a), 0.0, 0.0], cells)
            }
            F::Latch { set: a, reset }
            | F::Toggle { flip: a, reset }
            | F::Total { add: a, reset }
            | F::Timer {
                start: a, reset, ..
            } => self.remember(formula, [of(a), 0.0, of(reset)], cells),
            F::Counter {
                up: a,
                down: b,
                reset,
            }
            | F::Hold {
                value: a,
                write: b,
                reset,
            } => self.remember(formula, [of(a), of(b), of(reset)], cells),
            F::Random { seed, roll } => self.remember(formula, [of(seed), of(roll), 0.0], cells),
            _ => 0.0,
        })
    }

    fn remember(&self, formula: &OutputFormula, [a, b, reset]: [f32; 3], cells: &mut Cells) -> f32 {
        use OutputFormula as F;
        let mut keys = (0..).map(|number| (discriminant(formula), number));
        let key = keys
            .find(|key| cells.get(key).is_none_or(|cell| cell.used_at != self.tick))
            .unwrap();
        let cell = cells.entry(key).or_default();
        // One that the last tick did not use was edited out, and this is a new one.
        if cell.used_at + 1 != self.tick {
            *cell = default();
        }
        cell.used_at = self.tick;
        let are_true = [a > 0.0, b > 0.0];
        let were_true = replace(&mut cell.were_true, are_true);
        let rose = |operand: usize| are_true[operand] && !were_true[operand];
        if reset > 0.0 {
            (cell.value, cell.count) = (0.0, 0);
            return 0.0;
        }
        cell.value = finite(match *formula {
            F::Rising(_) => rose(0).into(),
            F::Falling(_) => (were_true[0] && !are_true[0]).into(),
            F::Latch { .. } if are_true[0] => 1.0,
            F::Toggle { .. } if rose(0) => 1.0 - cell.value,
            F::Counter { .. } => cell.value + f32::from(rose(0)) - f32::from(rose(1)),
            F::Total { .. } => cell.value + a,
            F::Hold { .. } if are_true[1] => a,
            F::Random { .. } if are_true[1] => {
                cell.count += 1;
                (split_mix(a.to_bits().into(), cell.count) >> 40) as f32 / 16_777_216.0
            }
            F::Timer { ticks, .. } => {
                if are_true[0] {
                    cell.count = self.tick + u64::from(ticks);
                }
                (self.tick < cell.count).into()
            }
            F::Delay { ticks, .. } => {
                cell.history.push_back(a);
                // Only after an idle tick may more of them be dropped or added.
                let (is_idle, ticks) = (cell.value == 0.0, ticks as usize);
                while is_idle && cell.history.len() > ticks + 1 && cell.history[0] == 0.0 {
                    cell.history.pop_front();
                }
                let is_due = !is_idle || cell.history.len() > ticks;
                cell.history.pop_front_if(|_| is_due).unwrap_or(0.0)
            }
            _ => cell.value,
        });
        cell.value
    }
}

fn logic(kind: LogicKind, a: f32, b: f32) -> f32 {
    use LogicKind::*;
    match kind {
        Min => a.min(b),
        Max => a.max(b),
        Sub => a - b,
        Sum => a + b,
        Mul => a * b,
        Div => a / b,
        Rem => Some(a.rem_euclid(b))
            .filter(|&left| left != b.abs())
            .unwrap_or(0.0),
        Less => (a < b).into(),
        LessOrEqual => (a <= b).into(),
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
        GreaterOrEqual => (a >= b).into(),
        Greater => (a > b).into(),
        And => (a > 0.0 && b > 0.0).into(),
        Or => (a > 0.0 || b > 0.0).into(),
        Xor => ((a > 0.0) != (b > 0.0)).into(),
        _ => unimplemented!("{kind:?}"),
    }
}

fn split_mix(seed: u64, number: u64) -> u64 {
    let state = seed.wrapping_add(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(number));
    let rounds = [
        (30, 0xbf58_476d_1ce4_e5b9),
        (27, 0x94d0_49bb_1331_11eb),
        (31, 1),
    ];
    rounds.into_iter().fold(state, |bits, (shift, factor)| {
        (bits ^ (bits >> shift)).wrapping_mul(factor)
    })
}
