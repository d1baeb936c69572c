//! The formulas that are written with brackets, in an expression and in the long form alike.

use crate::{LogicKind, OutputFormula, constant};

/// What a field takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slot {
    Formula,
    /// A formula that is 0 if left out.
    OptionalFormula,
    Number,
    /// A number that is 0 if left out.
    OptionalNumber,
    Ticks,
}

impl Slot {
    pub fn is_optional(self) -> bool {
        matches!(self, Self::OptionalFormula | Self::OptionalNumber)
    }
}

/// The values of a function's fields, in order. Numbers and ticks are constants.
pub(crate) type Arguments = [OutputFormula; 3];

pub(crate) struct Function {
    pub name: &'static str,
    /// Its name in the long form. `min` and `max` have none, since they are kinds of `Logic` there.
    pub variant: Option<&'static str>,
    pub fields: &'static [&'static str],
    pub slots: &'static [Slot],
    pub build: fn(Arguments) -> OutputFormula,
}

fn number(argument: OutputFormula) -> f32 {
    match argument {
        OutputFormula::Constant(value) => value,
        _ => 0.0,
    }
}

macro_rules! argument {
    (Formula $value:expr) => {
        Box::new($value)
    };
    (OptionalFormula $value:expr) => {
        Box::new($value)
    };
    (Number $value:expr) => {
        number($value)
    };
    (OptionalNumber $value:expr) => {
        number($value)
    };
    (Ticks $value:expr) => {
        number($value) as u32
    };
}

macro_rules! function {
    ($name:literal, $variant:ident { $($field:ident: $slot:ident),+ }) => {
        Function {
            name: $name,
            variant: Some(stringify!($variant)),
            fields: &[$(stringify!($field)),+],
            slots: &[$(Slot::$slot),+],
            build: |[$($field,)+ ..]| OutputFormula::$variant { $($field: argument!($slot $field)),+ },
        }
    };
    ($name:literal, $variant:ident($slot:ident)) => {
        Function {
            name: $name,
            variant: Some(stringify!($variant)),
            fields: &["value"],
            slots: &[Slot::$slot],
            build: |[value, ..]| OutputFormula::$variant(argument!($slot value)),
        }
    };
    ($name:literal, LogicKind::$kind:ident) => {
        Function {
            name: $name,
            variant: None,
            fields: &["left", "right"],
            slots: &[Slot::Formula, Slot::Formula],
            build: |[left, right, _]| left.logic(LogicKind::$kind, right),
        }
    };
}

pub(crate) static FUNCTIONS: [Function; 21] = [
    function!("min", LogicKind::Min),
    function!("max", LogicKind::Max),
    function!("abs", Abs(Formula)),
    function!("floor", Floor(Formula)),
    function!("not", Not(Formula)),
    function!(
        "clamp",
        Clamp {
            value: Formula,
            min: Formula,
            max: Formula
        }
    ),
    function!(
        "select",
        Select {
            when: Formula,
            then: Formula,
            otherwise: Formula
        }
    ),
    function!(
        "sine_wave",
        SineWave {
            amplitude: Number,
            frequency: Number,
            phase: OptionalNumber
        }
    ),
    function!("on_collide", OnCollide(Number)),
    function!("on_interact", OnInteract(Number)),
    function!(
        "on_death",
        OnDeath {
            value: Number,
            radius: Number
        }
    ),
    function!("rising", Rising(Formula)),
    function!("falling", Falling(Formula)),
    function!(
        "latch",
        Latch {
            set: Formula,
            reset: OptionalFormula
        }
    ),
    function!(
        "toggle",
        Toggle {
            flip: Formula,
            reset: OptionalFormula
        }
    ),
    function!(
        "counter",
        Counter {
            up: Formula,
            down: OptionalFormula,
            reset: OptionalFormula
        }
    ),
    function!(
        "total",
        Total {
            add: Formula,
            reset: OptionalFormula
        }
    ),
    function!(
        "delay",
        Delay {
            value: Formula,
            ticks: Ticks
        }
    ),
    function!(
        "timer",
        Timer {
            start: Formula,
            ticks: Ticks,
            reset: OptionalFormula
        }
    ),
    function!(
        "hold",
        Hold {
            value: Formula,
            write: Formula,
            reset: OptionalFormula
        }
    ),
    function!(
        "random",
        Random {
            seed: Formula,
            roll: Formula
        }
    ),
];

impl Function {
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    /// Its fields before any is given.
    pub fn blank() -> Arguments {
        [constant(0.0), constant(0.0), constant(0.0)]
    }

    /// How it is called, such as `latch(set, reset)`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.fields.join(", "))
    }
}
