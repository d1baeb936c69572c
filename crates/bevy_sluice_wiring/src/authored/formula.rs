//! Formulas.

use bevy::prelude::*;
use bevy_sluice_core::file::{Problem, Step};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::Parameters;

/// How a value is worked out. A step whose result is not finite gives 0.
///
/// True is anything above 0, and is given as 1. Every part of a formula is worked out on every tick, so
/// memory runs on in the branch that a `Select` leaves aside. Reset beats everything else.
///
/// ```
/// # use bevy_sluice_wiring::input;
/// let level = (input("in") * input("gain") - 0.1).max(0.0);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(opaque, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub enum OutputFormula {
    /// This value.
    Constant(f32),
    /// The element's input of this name.
    Input(String),
    /// Two formulas combined.
    Logic(LogicKind, Box<OutputFormula>, Box<OutputFormula>),
    /// `amplitude × sin(2π × frequency × t + phase)`, where `t` is the tick over the tick rate.
    SineWave {
        /// The largest value.
        amplitude: f32,
        /// Cycles per second.
        frequency: f32,
        /// Radians at tick 0.
        #[serde(default)]
        phase: f32,
    },
    /// This value while anything touches the entity or is inside its sensor collider, else 0.
    OnCollide(f32),
    /// This value on the tick that takes in an [`Interact`](crate::Interact) with the entity, else 0.
    OnInteract(f32),
    /// `value` times the [`Death`](crate::Death)s that this tick takes in nearby.
    OnDeath {
        /// What each death adds.
        value: f32,
        /// Metres from the entity, the boundary included.
        radius: f32,
    },
    /// A sensor that the game has added, by its name and with its parameters. An unknown one gives 0.
    Sensor(String, #[serde(default)] Parameters),
    /// The value without its sign.
    Abs(Box<OutputFormula>),
    /// The largest whole number that is not above the value.
    Floor(Box<OutputFormula>),
    /// 1 unless the value is true.
    Not(Box<OutputFormula>),
    /// A value kept within bounds. If they cross, `max` wins.
    Clamp {
        /// What is bounded.
        value: Box<OutputFormula>,
        /// The least.
        min: Box<OutputFormula>,
        /// The most.
        max: Box<OutputFormula>,
    },
    /// One of two values.
    Select {
        /// Which.
        when: Box<OutputFormula>,
        /// The value while `when` is true.
        then: Box<OutputFormula>,
        /// The value while it is not.
        otherwise: Box<OutputFormula>,
    },
    /// 1 on the tick that the value turns true.
    Rising(Box<OutputFormula>),
    /// 1 on the tick that the value stops being true.
    Falling(Box<OutputFormula>),
    /// 1 from `set` until `reset`.
    Latch {
        /// Turns it on.
        set: Box<OutputFormula>,
        /// Turns it off.
        #[serde(default)]
        reset: Box<OutputFormula>,
    },
    /// Changes between 0 and 1.
    Toggle {
        /// Changes it, each time that this turns true.
        flip: Box<OutputFormula>,
        /// Turns it off.
        #[serde(default)]
        reset: Box<OutputFormula>,
    },
    /// Counts pulses, however long each lasts.
    Counter {
        /// Adds 1, each time that this turns true.
        up: Box<OutputFormula>,
        /// Takes 1 away, each time that this turns true.
        #[serde(default)]
        down: Box<OutputFormula>,
        /// Holds it at 0.
        #[serde(default)]
        reset: Box<OutputFormula>,
    },
    /// A running sum.
    Total {
        /// Added on every tick.
        add: Box<OutputFormula>,
        /// Holds it at 0.
        #[serde(default)]
        reset: Box<OutputFormula>,
    },
    /// A value as it was some ticks ago, and 0 before that.
    Delay {
        /// What is delayed.
        value: Box<OutputFormula>,
        /// The delay in ticks, up to [`MAX_TICKS`](Self::MAX_TICKS).
        ticks: u32,
    },
    /// 1 for some ticks, counting from the last on which `start` was true.
    Timer {
        /// Starts it, or starts it over.
        start: Box<OutputFormula>,
        /// How long it runs, up to [`MAX_TICKS`](Self::MAX_TICKS).
        ticks: u32,
        /// Stops it.
        #[serde(default)]
        reset: Box<OutputFormula>,
    },
    /// Sample and hold: a value as it was when last written.
    Hold {
        /// What is stored.
        value: Box<OutputFormula>,
        /// Stores it, on every tick that this is true.
        write: Box<OutputFormula>,
        /// Stores 0.
        #[serde(default)]
        reset: Box<OutputFormula>,
    },
    /// A number from 0 up to but not including 1. It is 0 until first rolled.
    Random {
        /// The same seed gives the same run of numbers, on any machine.
        seed: Box<OutputFormula>,
        /// Draws the next, on every tick that this is true.
        roll: Box<OutputFormula>,
    },
}

/// How [`OutputFormula::Logic`] combines its left and right.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub enum LogicKind {
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// Left minus right.
    Sub,
    /// Their sum.
    Sum,
    /// Their product.
    Mul,
    /// Left divided by right.
    Div,
    /// What that division leaves, never below 0: −1 by 4 leaves 3.
    Rem,
    /// Left < right.
    Less,
    /// Left ≤ right.
    LessOrEqual,
    /// Left = right, exactly.
    Equal,
    /// Left ≠ right.
    NotEqual,
    /// Left ≥ right.
    GreaterOrEqual,
    /// Left > right.
    Greater,
    /// Both are true.
    And,
    /// Either is true.
    Or,
    /// One is true and the other not.
    Xor,
}

/// Where a formula lies within another, or within an effect.
#[derive(Clone, Copy)]
pub(crate) enum Within<'a> {
    Field(&'a str),
    Index(usize),
}

impl From<Within<'_>> for Step {
    fn from(within: Within) -> Self {
        match within {
            Within::Field(name) => name.into(),
            Within::Index(index) => index.into(),
        }
    }
}

/// One list for both shared and mutable references.
macro_rules! operands {
    ($formula:expr) => {
        match $formula {
            Self::Logic(_, left, right) => smallvec![(Within::Index(1), left), (Within::Index(2), right)],
            Self::Abs(value) | Self::Floor(value) | Self::Not(value) => smallvec![(Within::Index(0), value)],
            Self::Rising(value) | Self::Falling(value) => smallvec![(Within::Index(0), value)],
            Self::Clamp { value, min, max } => operands!(fields value, min, max),
            Self::Select { when, then, otherwise } => operands!(fields when, then, otherwise),
            Self::Latch { set, reset } => operands!(fields set, reset),
            Self::Toggle { flip, reset } => operands!(fields flip, reset),
            Self::Counter { up, down, reset } => operands!(fields up, down, reset),
            Self::Total { add, reset } => operands!(fields add, reset),
            Self::Delay { value, .. } => operands!(fields value),
            Self::Timer { start, reset, .. } => operands!(fields start, reset),
            Self::Hold { value, write, reset } => operands!(fields value, write, reset),
            Self::Random { seed, roll } => operands!(fields seed, roll),
            Self::Constant(_) | Self::Input(_) | Self::SineWave { .. } | Self::Sensor(..) => smallvec![],
            Self::OnCollide(_) | Self::OnInteract(_) | Self::OnDeath { .. } => smallvec![],
        }
    };
    (fields $($field:ident),+) => {
        smallvec![$((Within::Field(stringify!($field)), $field)),+]
    };
}

impl OutputFormula {
    /// How deep a formula may nest.
    // Short of a file's limit, so that there is room for the brackets around it in a circuit or a save.
    pub const MAX_DEPTH: usize = 100;

    /// The longest delay or timer, in ticks: over four hours at 60 a second.
    pub const MAX_TICKS: u32 = 1_000_000;

    pub(crate) fn operands(&self) -> impl Iterator<Item = (Within<'static>, &Self)> {
        let operands: SmallVec<[(Within, &Box<Self>); 3]> = operands!(self);
        operands
            .into_iter()
            .map(|(within, operand)| (within, &**operand))
    }

    /// Visits this and every formula within it until one is at fault, or lies too deep.
    ///
    /// Whatever else walks a formula may recurse once this has passed.
    pub(crate) fn try_visit<'a>(
        &'a self,
        depth: usize,
        visit: &mut impl FnMut(&'a Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if depth >= Self::MAX_DEPTH {
            return Err(Self::too_deep());
        }
        visit(self)?;
        self.operands().try_for_each(|(within, operand)| {
            operand
                .try_visit(depth + 1, visit)
                .map_err(|problem| problem.within(within))
        })
    }

    pub(crate) fn too_deep() -> Problem {
        let limit = Self::MAX_DEPTH;
        Problem::new(format!("a formula nests deeper than the limit of {limit}"))
    }

    /// Leaves the operands out.
    pub(crate) fn check(&self) -> Result<(), Problem> {
        match *self {
            Self::OnDeath { radius, .. } if radius.is_nan() || radius < 0.0 => Err(Problem::new(
                format!("`radius` is {radius}, but must be 0 or more"),
            )
            .within("radius")),
            Self::Delay { ticks, .. } | Self::Timer { ticks, .. } => {
                Problem::check_range("ticks", ticks, 0..=Self::MAX_TICKS)
            }
            _ => Ok(()),
        }
    }

    /// Leaves the operands out.
    pub(crate) fn is_finite(&self) -> bool {
        match *self {
            Self::SineWave {
                amplitude,
                frequency,
                phase,
            } => vec3(amplitude, frequency, phase).is_finite(),
            Self::Constant(value)
            | Self::OnCollide(value)
            | Self::OnInteract(value)
            | Self::OnDeath { value, .. } => value.is_finite(),
            _ => true,
        }
    }

    fn detach_branches(&mut self, branches: &mut Vec<Self>) {
        let operands: SmallVec<[(Within, &mut Box<Self>); 3]> = operands!(self);
        let nested = operands
            .into_iter()
            .filter(|(_, operand)| operand.operands().next().is_some());
        branches.extend(nested.map(|(_, operand)| std::mem::take(&mut **operand)));
    }
}

/// Without recursion, so that dropping a formula that was refused as too deep is safe.
impl Drop for OutputFormula {
    fn drop(&mut self) {
        if matches!(self, Self::Constant(_) | Self::Input(_)) {
            return;
        }
        let mut branches = Vec::new();
        self.detach_branches(&mut branches);
        while let Some(mut branch) = branches.pop() {
            branch.detach_branches(&mut branches);
        }
    }
}

impl Default for OutputFormula {
    fn default() -> Self {
        Self::Constant(0.0)
    }
}
