//! Circuits in which no two formulas have one shape. They are random trees of the sort that a designer writes.

use std::collections::HashSet;

use bevy_sluice::wiring::*;

use crate::circuits::{CIRCUIT, Element};

const INPUTS: [&str; 3] = ["a", "b", "c"];

/// Each has one to three inputs, and an output that nearly every tick changes. One in eight has an action.
pub fn elements(count: usize) -> Vec<Element> {
    let (mut dice, mut shapes) = (Dice::default(), HashSet::new());
    let unlike = |number| loop {
        let element = dice.element(number);
        if shapes.insert(shape(&element.wiring.outputs["out"])) {
            return element;
        }
    };
    (0..count).map(unlike).collect()
}

/// A formula without its names and numbers.
fn shape(formula: &OutputFormula) -> String {
    let text = format!("{formula:?}");
    let words = text.split(|letter: char| !letter.is_alphabetic());
    words
        .filter(|word| word.starts_with(char::is_uppercase))
        .collect()
}

/// Where a method takes a `size`, that is about how many operations its formula has.
#[derive(Default)]
struct Dice {
    state: u64,
    /// How many the present element has.
    inputs: usize,
    is_clock: bool,
}

impl Dice {
    /// SplitMix64.
    fn below(&mut self, end: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % end as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.below(1000) as f32 / 1000.0
    }

    fn element(&mut self, number: usize) -> Element {
        self.inputs = 1 + self.below(INPUTS.len());
        let (mut wiring, mut wires) = (Wiring::default(), Vec::new());
        let earlier = number % CIRCUIT;
        for &name in &INPUTS[..self.inputs] {
            if earlier == 0 || name != "a" && self.below(8) == 0 {
                wiring.set_input(name, self.between(-4.0, 4.0));
                continue;
            }
            let is_merged = self.below(16) == 0;
            if is_merged {
                wiring = wiring.with_merge(name, self.pick(&[Merge::Sum, Merge::Max, Merge::Min]));
            }
            for _ in 0..=usize::from(is_merged) {
                wires.push((number - 1 - self.below(earlier), name));
            }
        }
        // The first of a circuit is its clock: a saw, so that conditions keep changing.
        self.is_clock = earlier == 0;
        let signal = match self.is_clock {
            true => constant(0.37).total(0.0) % self.between(6.0, 10.0) - 4.0,
            // With a gain, the rest of the formula seldom cancels it.
            false => input("a") * self.between(0.6, 1.4),
        };
        let size = 1 + self.below(13);
        wiring = wiring.with_output("out", self.passing_on(signal, size));
        if self.below(8) == 0 {
            wiring = wiring.with_action(self.action());
        }
        Element { wiring, wires }
    }

    fn action(&mut self) -> Action {
        let [condition, value] = [4, 3].map(|end| self.below(end));
        let action = Action::when(self.condition(1 + condition)).with_effect(Effect::Send {
            name: "alarm".into(),
            value: self.number(value),
        });
        match self.below(3) {
            0 => action.with_fire(FireMode::Rising),
            1 => action.with_fire(FireMode::Falling),
            _ => action.with_cooldown(30 + self.below(60) as u32),
        }
    }

    /// A formula that changes whenever `signal` does.
    fn passing_on(&mut self, signal: OutputFormula, size: usize) -> OutputFormula {
        if size == 0 {
            return signal;
        }
        let side = self.below(size);
        let (formula, used) = match self.below(12) {
            0..=2 => (signal + self.number(side), side),
            3 | 4 => (self.number(side) + signal, side),
            5 => (signal - self.number(side), side),
            6 => (self.number(side) - signal, side),
            7 => (signal * self.between(0.2, 1.2), 0),
            8 => (signal / self.between(1.0, 3.0), 0),
            9 => (signal % self.between(2.0, 9.0), 0),
            10 if !self.is_clock => (
                self.condition(side).select(signal, input("a") * 0.5),
                side + 1,
            ),
            _ => (signal.abs(), 0),
        };
        self.passing_on(formula, (size - 1).saturating_sub(used))
    }

    /// Shares the operations under a node between two operands.
    fn split(&mut self, size: usize) -> (usize, usize) {
        let left = self.below(size);
        (left, size - 1 - left)
    }

    fn input(&mut self) -> OutputFormula {
        input(self.pick(&INPUTS[..self.inputs]))
    }

    /// The right side of an operation, which is often a constant.
    fn operand(&mut self, size: usize) -> OutputFormula {
        if size == 0 && self.below(3) > 0 {
            constant(self.between(-4.0, 4.0))
        } else {
            self.number(size)
        }
    }

    /// Products, quotients and totals are bounded, so that values stay modest along a chain of elements.
    fn number(&mut self, size: usize) -> OutputFormula {
        use LogicKind::*;
        if size == 0 {
            return self.input();
        }
        let (left, right) = self.split(size);
        match self.below(32) {
            0..=10 => {
                let kind = self.pick(&[Sum, Sum, Sub, Sub, Min, Max]);
                self.number(left).logic(kind, self.operand(right))
            }
            11..=13 => self.number(size - 1) * self.between(0.2, 1.2),
            14 | 15 => self.number(left) * self.condition(right.max(1)),
            16 => self.number(left) / self.operand(right).max(1.0),
            17 => self.number(size - 1) % self.between(2.0, 9.0),
            18 => self.number(size - 1).abs(),
            19 => self.number(size - 1).floor(),
            20 | 21 => self
                .number(size - 1)
                .clamp(self.between(-4.0, 0.0), self.between(0.0, 4.0)),
            22..=25 => {
                let (then, otherwise) = self.split(right + 1);
                self.condition(left)
                    .select(self.number(then), self.operand(otherwise))
            }
            26 | 27 => self.number(left).hold(self.condition(right), 0.0),
            28 => self.condition(left).counter(0.0, self.condition(right)),
            29 => self.condition(left.max(1)).total(self.condition(right)),
            30 => self.number(size - 1).delay(1 + self.below(12) as u32),
            _ if size == 1 => OutputFormula::SineWave {
                amplitude: self.between(0.5, 4.0),
                frequency: self.pick(&[0.25, 0.5, 1.0, 2.0, 3.0]),
                phase: self.between(0.1, 3.0),
            },
            _ => self.condition(size),
        }
    }

    /// With a size of 0 it is a bare input, and otherwise 0 or 1.
    fn condition(&mut self, size: usize) -> OutputFormula {
        use LogicKind::*;
        if size == 0 {
            return self.input();
        }
        let (left, right) = self.split(size);
        match self.below(20) {
            0..=7 => {
                let kind = self.pick(&[
                    Less,
                    Less,
                    LessOrEqual,
                    Greater,
                    Greater,
                    GreaterOrEqual,
                    Equal,
                    NotEqual,
                ]);
                self.number(left).logic(kind, self.operand(right))
            }
            8..=12 => {
                let kind = self.pick(&[And, And, Or, Or, Xor]);
                self.condition(left).logic(kind, self.condition(right))
            }
            13 | 14 => !self.condition(size - 1),
            15 => self.condition(size - 1).rising(),
            16 => self.condition(size - 1).falling(),
            17 => self.condition(left).latch(self.condition(right)),
            18 => self.condition(size - 1).toggle(0.0),
            _ => self
                .condition(size - 1)
                .timer(2 + self.below(12) as u32, 0.0),
        }
    }
}
