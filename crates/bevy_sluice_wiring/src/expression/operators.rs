//! The binary operators, for the parser and the printer alike.

use crate::LogicKind::{self, *};

/// How tightly `c ? a : b` binds. Each operator has a higher power.
pub(super) const CHOICE: u8 = 0;
pub(super) const PREFIX: u8 = 8;

/// Each mark, its meaning and its power. A mark comes before any that it starts with.
pub(super) const OPERATORS: [(&str, LogicKind, u8); 14] = [
    ("||", Or, 1),
    ("^", Xor, 2),
    ("&&", And, 3),
    ("==", Equal, 4),
    ("!=", NotEqual, 4),
    ("<=", LessOrEqual, 5),
    (">=", GreaterOrEqual, 5),
    ("<", Less, 5),
    (">", Greater, 5),
    ("+", Sum, 6),
    ("-", Sub, 6),
    ("*", Mul, 7),
    ("/", Div, 7),
    ("%", Rem, 7),
];
