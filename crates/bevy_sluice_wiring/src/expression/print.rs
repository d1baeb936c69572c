//! A formula to text that parses back to it.

use std::fmt::{self, Display, Formatter};

use super::{
    Function,
    operators::{CHOICE, OPERATORS, PREFIX},
    snake_case,
    tokens::{is_in_name, starts_name},
};
use crate::{LogicKind, OutputFormula, constant};

/// Writes an expression that parses back to this formula, if its numbers are finite and it is within the limits.
impl Display for OutputFormula {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        Operand(self, CHOICE, 0).fmt(formatter)
    }
}

/// A name, in backquotes if it needs them.
pub(crate) struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        if self.0.starts_with(starts_name) && self.0.chars().all(is_in_name) && self.0 != "self" {
            formatter.write_str(self.0)
        } else {
            formatter.write_str(&backquoted(self.0))
        }
    }
}

fn backquoted(text: &str) -> String {
    format!("`{}`", text.replace('`', "``"))
}

/// A formula, the least power that needs no brackets in its place, and its depth.
struct Operand<'a>(&'a OutputFormula, u8, usize);

fn is_zero(formula: &OutputFormula) -> bool {
    matches!(formula, OutputFormula::Constant(value) if value.to_bits() == 0)
}

impl Display for Operand<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        use OutputFormula::*;
        let Self(formula, least, depth) = *self;
        // Code can build a tree that would overflow the stack.
        if depth > OutputFormula::MAX_DEPTH {
            return formatter.write_str("…");
        }
        let part = |formula, least| Operand(formula, least, depth + 1);
        let mut bracketed = |power: u8, text: fmt::Arguments| match power < least {
            true => write!(formatter, "({text})"),
            false => formatter.write_fmt(text),
        };
        match formula {
            Constant(value) if *value != 0.0 && !(1e-5..1e9).contains(&value.abs()) => {
                write!(formatter, "{value:e}")
            }
            Constant(value) => write!(formatter, "{value}"),
            Input(name) => Name(name).fmt(formatter),
            Sensor(name, parameters) => {
                formatter.write_str(&sensor(formula, name, parameters.as_str()))
            }
            Not(value) => write!(formatter, "!{}", part(value, PREFIX)),
            Logic(LogicKind::Sub, left, right)
                if is_zero(left) && !matches!(**right, Constant(_)) =>
            {
                write!(formatter, "-{}", part(right, PREFIX))
            }
            Logic(kind, left, right)
                if let Some(&(mark, _, power)) =
                    OPERATORS.iter().find(|operator| operator.1 == *kind) =>
            {
                let (left, right) = (part(left, power), part(right, power + 1));
                bracketed(power, format_args!("{left} {mark} {right}"))
            }
            Select {
                when,
                then,
                otherwise,
            } => {
                let (when, then) = (part(when, CHOICE + 1), part(then, CHOICE));
                bracketed(
                    CHOICE,
                    format_args!("{when} ? {then} : {}", part(otherwise, CHOICE)),
                )
            }
            _ => call(formula, depth, formatter),
        }
    }
}

fn call(formula: &OutputFormula, depth: usize, formatter: &mut Formatter<'_>) -> fmt::Result {
    use OutputFormula::*;
    let mut write = |name, arguments: &[&OutputFormula]| {
        let function = Function::named(name).ok_or(fmt::Error)?;
        write!(formatter, "{name}(")?;
        for (place, argument) in arguments.iter().enumerate() {
            let (gap, operand) = (
                if place == 0 { "" } else { ", " },
                Operand(argument, CHOICE, depth + 1),
            );
            match function.slots[place].is_optional() {
                true if is_zero(argument) => {}
                true => write!(formatter, "{gap}{}: {operand}", function.fields[place])?,
                false => write!(formatter, "{gap}{operand}")?,
            }
        }
        formatter.write_str(")")
    };
    let number = |value: &f32| constant(*value);
    match formula {
        Logic(LogicKind::Min, left, right) => write("min", &[left, right]),
        Logic(_, left, right) => write("max", &[left, right]),
        Abs(value) => write("abs", &[value]),
        Floor(value) => write("floor", &[value]),
        Clamp { value, min, max } => write("clamp", &[value, min, max]),
        SineWave {
            amplitude,
            frequency,
            phase,
        } => write(
            "sine_wave",
            &[&number(amplitude), &number(frequency), &number(phase)],
        ),
        OnCollide(value) => write("on_collide", &[&number(value)]),
        OnInteract(value) => write("on_interact", &[&number(value)]),
        OnDeath { value, radius } => write("on_death", &[&number(value), &number(radius)]),
        Rising(value) => write("rising", &[value]),
        Falling(value) => write("falling", &[value]),
        Latch { set, reset } => write("latch", &[set, reset]),
        Toggle { flip, reset } => write("toggle", &[flip, reset]),
        Counter { up, down, reset } => write("counter", &[up, down, reset]),
        Total { add, reset } => write("total", &[add, reset]),
        Delay { value, ticks } => write("delay", &[value, &constant(*ticks as f32)]),
        Timer {
            start,
            ticks,
            reset,
        } => write("timer", &[start, &constant(*ticks as f32), reset]),
        Hold {
            value,
            write: when,
            reset,
        } => write("hold", &[value, when, reset]),
        Random { seed, roll } => write("random", &[seed, roll]),
        Constant(_) | Input(_) | Sensor(..) | Not(_) | Select { .. } => {
            Operand(formula, CHOICE, depth).fmt(formatter)
        }
    }
}

/// The plainest way to write a sensor that gives back the same name and the same text.
fn sensor(formula: &OutputFormula, name: &str, parameters: &str) -> String {
    let inner = parameters
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let plain = inner.into_iter().chain([parameters]);
    let lists = plain
        .flat_map(|list| [list.replace('"', "'"), list.to_owned()])
        .chain([backquoted(parameters)]);
    let mut calls = lists.flat_map(|list| {
        [snake_case(name), backquoted(name)].map(|name| format!("{name}({list})"))
    });
    let exact = || format!("{}({})", backquoted(name), backquoted(parameters));
    calls
        .find(|call| call.parse().as_ref() == Ok(formula))
        .unwrap_or_else(exact)
}
