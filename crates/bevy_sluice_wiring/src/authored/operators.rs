//! Builds formulas in Rust.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Not, Rem, Sub};

use super::{LogicKind, OutputFormula, Parameters};

/// The formula that reads the input `name`.
pub fn input(name: impl Into<String>) -> OutputFormula {
    OutputFormula::Input(name.into())
}

/// The formula that is always `value`.
pub fn constant(value: f32) -> OutputFormula {
    OutputFormula::Constant(value)
}

/// The formula that reads a sensor which the game has added: `sensor("Height", "(above: 2)")`.
pub fn sensor(name: impl Into<String>, parameters: impl Into<Parameters>) -> OutputFormula {
    OutputFormula::Sensor(name.into(), parameters.into())
}

fn boxed(formula: impl Into<OutputFormula>) -> Box<OutputFormula> {
    Box::new(formula.into())
}

/// Each method makes the variant of its name, with `self` as the first field. Pass `0.0` for no reset.
impl OutputFormula {
    /// Any [`LogicKind`], such as a comparison, with this on the left.
    pub fn logic(self, kind: LogicKind, right: impl Into<Self>) -> Self {
        Self::Logic(kind, boxed(self), boxed(right))
    }

    /// The smaller of this and `other`.
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.logic(LogicKind::Min, other)
    }

    /// The larger of this and `other`.
    pub fn max(self, other: impl Into<Self>) -> Self {
        self.logic(LogicKind::Max, other)
    }

    /// This without its sign.
    pub fn abs(self) -> Self {
        Self::Abs(boxed(self))
    }

    /// This rounded down.
    pub fn floor(self) -> Self {
        Self::Floor(boxed(self))
    }

    /// This kept from `min` to `max`.
    pub fn clamp(self, min: impl Into<Self>, max: impl Into<Self>) -> Self {
        Self::Clamp {
            value: boxed(self),
            min: boxed(min),
            max: boxed(max),
        }
    }

    /// `then` while this is true, else `otherwise`.
    pub fn select(self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        Self::Select {
            when: boxed(self),
            then: boxed(then),
            otherwise: boxed(otherwise),
        }
    }

    /// 1 on the tick that this turns true.
    pub fn rising(self) -> Self {
        Self::Rising(boxed(self))
    }

    /// 1 on the tick that this stops being true.
    pub fn falling(self) -> Self {
        Self::Falling(boxed(self))
    }

    /// A latch that this sets.
    pub fn latch(self, reset: impl Into<Self>) -> Self {
        Self::Latch {
            set: boxed(self),
            reset: boxed(reset),
        }
    }

    /// A toggle that this flips.
    pub fn toggle(self, reset: impl Into<Self>) -> Self {
        Self::Toggle {
            flip: boxed(self),
            reset: boxed(reset),
        }
    }

    /// A counter that this counts up.
    pub fn counter(self, down: impl Into<Self>, reset: impl Into<Self>) -> Self {
        Self::Counter {
            up: boxed(self),
            down: boxed(down),
            reset: boxed(reset),
        }
    }

    /// The running sum of this.
    pub fn total(self, reset: impl Into<Self>) -> Self {
        Self::Total {
            add: boxed(self),
            reset: boxed(reset),
        }
    }

    /// This as it was `ticks` ago.
    pub fn delay(self, ticks: u32) -> Self {
        Self::Delay {
            value: boxed(self),
            ticks,
        }
    }

    /// A timer that this starts.
    pub fn timer(self, ticks: u32, reset: impl Into<Self>) -> Self {
        Self::Timer {
            start: boxed(self),
            ticks,
            reset: boxed(reset),
        }
    }

    /// This as it was when `write` was last true.
    pub fn hold(self, write: impl Into<Self>, reset: impl Into<Self>) -> Self {
        Self::Hold {
            value: boxed(self),
            write: boxed(write),
            reset: boxed(reset),
        }
    }

    /// Random numbers with this as their seed.
    pub fn random(self, roll: impl Into<Self>) -> Self {
        Self::Random {
            seed: boxed(self),
            roll: boxed(roll),
        }
    }
}

impl From<f32> for OutputFormula {
    fn from(value: f32) -> Self {
        Self::Constant(value)
    }
}

impl Not for OutputFormula {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(boxed(self))
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $kind:ident) => {
        impl<Right: Into<OutputFormula>> $name<Right> for OutputFormula {
            type Output = Self;

            fn $method(self, right: Right) -> Self {
                self.logic(LogicKind::$kind, right)
            }
        }
    };
}

operator!(Add, add, Sum);
operator!(Sub, sub, Sub);
operator!(Mul, mul, Mul);
operator!(Div, div, Div);
operator!(Rem, rem, Rem);
operator!(BitAnd, bitand, And);
operator!(BitOr, bitor, Or);
operator!(BitXor, bitxor, Xor);
