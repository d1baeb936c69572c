//! Writes a circuit as a Lua chunk, which returns its functions and its memory.

use std::{collections::HashMap, f64::consts::TAU};

use bevy_sluice::wiring::*;

use super::Style;
use crate::circuits::{CIRCUIT, Element};

/// Elements in one function. Fewer are slower, and more are no quicker.
const GROUP: usize = 50;

pub fn of_circuit(circuit: &[Element], style: Style) -> String {
    let mut writer = Writer {
        style,
        text: "local min, max, abs, floor, sin = math.min, math.max, math.abs, math.floor, math.sin\nreturn {steps = {\n".into(),
        memory: Vec::new(),
        locals: 0,
        inputs: HashMap::new(),
    };
    let numbered: Vec<_> = (1..).zip(circuit).collect();
    for group in numbered.chunks(GROUP) {
        writer.function(group, "old", |writer, number, wiring| {
            let value = writer.number(&wiring.outputs["out"]);
            writer.line(format!("new[{number}] = {value}"));
        });
    }
    let acting = numbered
        .into_iter()
        .filter(|(_, element)| !element.wiring.actions.is_empty());
    writer.function(&Vec::from_iter(acting), "new", |writer, _, wiring| {
        wiring
            .actions
            .iter()
            .for_each(|action| writer.action(action));
    });
    let (memory, size) = (writer.memory.join(", "), circuit.len());
    format!("{}}}, memory = {{{memory}}}, size = {size}}}", writer.text)
}

/// Its methods return Lua expressions. A truth is a boolean or a number, as the style has it.
struct Writer {
    style: Style,
    text: String,
    /// What each slot holds at first.
    memory: Vec<&'static str>,
    locals: usize,
    /// The present element's.
    inputs: HashMap<String, String>,
}

fn literal(value: f32) -> String {
    format!("({:?})", f64::from(value))
}

fn is_never(formula: &OutputFormula) -> bool {
    *formula == constant(0.0)
}

impl Writer {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    /// Each element is a block, since a function has at most 200 locals at a time.
    fn function(
        &mut self,
        elements: &[(usize, &Element)],
        outputs: &str,
        body: impl Fn(&mut Self, usize, &Wiring),
    ) {
        self.line("function(old, new, m, tick, sent, n)\nlocal min, max, abs, floor = min, max, abs, floor");
        for &(number, element) in elements {
            self.line("do");
            self.read_inputs(element, outputs);
            body(self, number, &element.wiring);
            self.line("end");
        }
        self.line("return n\nend,");
    }

    fn read_inputs(&mut self, element: &Element, outputs: &str) {
        let starts = element.wiring.inputs.iter();
        self.inputs = starts
            .map(|(name, &value)| (name.clone(), literal(value)))
            .collect();
        let read = |source: usize| format!("{outputs}[{}]", source % CIRCUIT + 1);
        for wires in element.wires.chunk_by(|one, other| one.1 == other.1) {
            let value = match *wires {
                [(source, _)] => read(source),
                [(one, name), (other, _)] => match element.wiring.merge[name] {
                    Merge::Sum => self.rounded(format!("{} + {}", read(one), read(other))),
                    Merge::Max => self.extreme("max", read(one), read(other)),
                    _ => self.extreme("min", read(one), read(other)),
                },
                _ => unimplemented!("three wires into one input"),
            };
            self.inputs.insert(wires[0].1.into(), value);
        }
    }

    /// Names a value, unless it is a name or a number already.
    fn local(&mut self, value: String) -> String {
        if !value.contains([' ', '[']) {
            return value;
        }
        self.locals += 1;
        self.line(format!("local v{} = {value}", self.locals));
        format!("v{}", self.locals)
    }

    /// Veltkamp's split rounds a double to the 24 bits of an `f32`. The FFI's floats would need `unsafe` to load.
    fn rounded(&mut self, value: String) -> String {
        let value = self.local(value);
        let scaled = self.local(format!("{value} * 536870913"));
        format!("({scaled} - ({scaled} - {value}))")
    }

    fn slot(&mut self, start: &'static str) -> String {
        self.memory.push(start);
        format!("m[{}]", self.memory.len())
    }

    fn truth_slot(&mut self) -> String {
        self.slot(self.by_style("false", "0"))
    }

    /// Stores a value, and returns it.
    fn keep(&mut self, slot: &str, value: String) -> String {
        let value = self.local(value);
        self.line(format!("{slot} = {value}"));
        value
    }

    fn by_style<T>(&self, bytecode: T, traces: T) -> T {
        match self.style {
            Style::Bytecode => bytecode,
            Style::Traces => traces,
        }
    }

    /// In bytecode a comparison is quicker than a call.
    fn extreme(&mut self, function: &str, a: String, b: String) -> String {
        let (a, b) = (self.local(a), self.local(b));
        let sign = if function == "min" { '<' } else { '>' };
        self.by_style(
            format!("({a} {sign} {b} and {a} or {b})"),
            format!("{function}({a}, {b})"),
        )
    }

    fn greater(&self, a: &str, b: &str) -> String {
        self.by_style(
            format!("({a} > {b})"),
            format!("min(max(({a} - {b}) * 1e200, 0), 1)"),
        )
    }

    fn differs(&self, a: &str, b: &str) -> String {
        self.by_style(
            format!("({a} ~= {b})"),
            format!("min(abs({a} - {b}) * 1e200, 1)"),
        )
    }

    fn not(&self, a: &str) -> String {
        self.by_style(format!("(not {a})"), format!("(1 - {a})"))
    }

    fn and(&self, a: &str, b: &str) -> String {
        self.by_style(format!("({a} and {b})"), format!("({a} * {b})"))
    }

    fn or(&self, a: &str, b: &str) -> String {
        self.by_style(format!("({a} or {b})"), format!("max({a}, {b})"))
    }

    fn xor(&self, a: &str, b: &str) -> String {
        self.by_style(format!("({a} ~= {b})"), format!("abs({a} - {b})"))
    }

    fn one_if(&self, truth: &str) -> String {
        self.by_style(format!("({truth} and 1 or 0)"), truth.into())
    }

    fn choose(&mut self, when: String, then: &str, otherwise: &str) -> String {
        if self.style == Style::Bytecode {
            return format!("({when} and {then} or {otherwise})");
        }
        let when = self.local(when);
        format!("({when} * {then} + (1 - {when}) * {otherwise})")
    }

    fn unless(&mut self, reset: &OutputFormula, value: String) -> String {
        if is_never(reset) {
            return value;
        }
        let reset = self.truth(reset);
        self.by_style(
            format!("({reset} and 0 or {value})"),
            format!("((1 - {reset}) * {value})"),
        )
    }

    fn edge(&mut self, truth: String, is_rising: bool) -> String {
        let slot = self.truth_slot();
        let was = self.local(slot.clone());
        let is = self.keep(&slot, truth);
        let (high, low) = if is_rising { (is, was) } else { (was, is) };
        self.and(&high, &self.not(&low))
    }

    fn rising(&mut self, formula: &OutputFormula) -> String {
        let truth = self.truth(formula);
        self.edge(truth, true)
    }

    fn action(&mut self, action: &Action) {
        let is_high = self.truth(&action.when);
        let fires = match action.fire {
            FireMode::While => {
                let slot = self.slot("0");
                let fires = self.local(self.and(&is_high, &self.greater("tick + 1", &slot)));
                let next = self.choose(
                    fires.clone(),
                    &format!("(tick + {})", action.cooldown),
                    &slot,
                );
                self.keep(&slot, next);
                fires
            }
            mode => self.edge(is_high, mode == FireMode::Rising),
        };
        let [Effect::Send { value, .. }] = &action.effects[..] else {
            unimplemented!("any effect but one `Send`");
        };
        let value = self.number(value);
        self.line(self.by_style(
            format!("if {fires} then n = n + 1 sent[n] = {value} end"),
            format!("sent[n + 1] = {value} n = n + {fires}"),
        ));
    }

    fn truth(&mut self, formula: &OutputFormula) -> String {
        self.condition(formula).unwrap_or_else(|| {
            let value = self.number(formula);
            self.greater(&value, "0")
        })
    }

    /// The truth of a formula that gives only 0 or 1.
    fn condition(&mut self, formula: &OutputFormula) -> Option<String> {
        use {LogicKind::*, OutputFormula as F};
        Some(match formula {
            F::Logic(Sum | Sub | Mul | Div | Rem | Min | Max, ..) => return None,
            F::Logic(kind @ (And | Or | Xor), a, b) => {
                let (a, b) = (self.truth(a), self.truth(b));
                match kind {
                    And => self.and(&a, &b),
                    Or => self.or(&a, &b),
                    _ => self.xor(&a, &b),
                }
            }
            F::Logic(kind, a, b) => {
                let (a, b) = (self.number(a), self.number(b));
                match kind {
                    Greater => self.greater(&a, &b),
                    Less => self.greater(&b, &a),
                    LessOrEqual => self.not(&self.greater(&a, &b)),
                    GreaterOrEqual => self.not(&self.greater(&b, &a)),
                    Equal => self.not(&self.differs(&a, &b)),
                    _ => self.differs(&a, &b),
                }
            }
            F::Not(value) => {
                let value = self.truth(value);
                self.not(&value)
            }
            F::Rising(value) => self.rising(value),
            F::Falling(value) => {
                let value = self.truth(value);
                self.edge(value, false)
            }
            F::Latch { set, reset } => {
                let (set, reset, slot) = (self.truth(set), self.truth(reset), self.truth_slot());
                self.keep(&slot, self.and(&self.or(&slot, &set), &self.not(&reset)))
            }
            F::Toggle { flip, reset } if is_never(reset) => {
                let (flips, slot) = (self.rising(flip), self.truth_slot());
                self.keep(&slot, self.xor(&slot, &flips))
            }
            F::Timer {
                start,
                ticks,
                reset,
            } if is_never(reset) => {
                let (start, slot) = (self.truth(start), self.slot("0"));
                let end = self.choose(start, &format!("(tick + {ticks})"), &slot);
                let end = self.keep(&slot, end);
                self.greater(&end, "tick")
            }
            _ => return None,
        })
    }

    fn number(&mut self, formula: &OutputFormula) -> String {
        use OutputFormula as F;
        if let Some(truth) = self.condition(formula) {
            return self.one_if(&truth);
        }
        match formula {
            F::Constant(value) => literal(*value),
            F::Input(name) => {
                let value = self.local(self.inputs[name].clone());
                self.inputs.insert(name.clone(), value.clone());
                value
            }
            F::Logic(kind, a, b) => self.arithmetic(*kind, a, b),
            F::Abs(value) => format!("abs( {})", self.number(value)),
            F::Floor(value) => format!("floor( {})", self.number(value)),
            F::Clamp { value, min, max } => {
                let [value, min, max] = [value, min, max].map(|operand| self.number(operand));
                let value = self.extreme("max", value, min);
                self.extreme("min", value, max)
            }
            F::Select {
                when,
                then,
                otherwise,
            } => {
                let (when, then, otherwise) =
                    (self.truth(when), self.number(then), self.number(otherwise));
                self.choose(when, &then, &otherwise)
            }
            F::SineWave {
                amplitude,
                frequency,
                phase,
            } => {
                let (amplitude, phase) = (literal(*amplitude), literal(*phase));
                let sine = self.rounded(format!(
                    "sin({TAU} * ({frequency} * tick % 60 / 60) + {phase})"
                ));
                self.rounded(format!("{amplitude} * {sine}"))
            }
            F::Hold {
                value,
                write,
                reset,
            } => {
                let (value, write, slot) = (self.number(value), self.truth(write), self.slot("0"));
                let held = self.choose(write, &value, &slot);
                let held = self.unless(reset, held);
                self.keep(&slot, held)
            }
            F::Counter { up, down, reset } if is_never(down) => {
                let (up, slot) = (self.rising(up), self.slot("0"));
                let count = self.unless(reset, format!("({slot} + {})", self.one_if(&up)));
                self.keep(&slot, count)
            }
            F::Total { add, reset } => {
                let (add, slot) = (self.number(add), self.slot("0"));
                let sum = self.rounded(format!("{slot} + {add}"));
                let sum = self.unless(reset, sum);
                self.keep(&slot, sum)
            }
            F::Delay { value, ticks } => {
                let (value, first) = (self.number(value), self.memory.len() + 1);
                self.memory.extend((0..*ticks).map(|_| "0"));
                let index = self.local(format!("{first} + tick % {ticks}"));
                let due = self.local(format!("m[{index}]"));
                self.keep(&format!("m[{index}]"), value);
                due
            }
            _ => unimplemented!("{formula:?}"),
        }
    }

    fn arithmetic(&mut self, kind: LogicKind, a: &OutputFormula, b: &OutputFormula) -> String {
        let a = self.number(a);
        // A product with 0 or 1 needs no rounding.
        if kind == LogicKind::Mul
            && let Some(b) = self.condition(b)
        {
            return format!("({a} * {})", self.one_if(&b));
        }
        let b = self.number(b);
        match kind {
            LogicKind::Min => self.extreme("min", a, b),
            LogicKind::Max => self.extreme("max", a, b),
            LogicKind::Sum => self.rounded(format!("{a} + {b}")),
            LogicKind::Sub => self.rounded(format!("{a} - {b}")),
            LogicKind::Mul => self.rounded(format!("{a} * {b}")),
            LogicKind::Div => self.rounded(format!("{a} / {b}")),
            // Twice, since a tiny negative number rounds up to the divisor itself.
            _ => format!("({} % {b})", self.rounded(format!("{a} % {b}"))),
        }
    }
}
