//! Reads a formula, which is a number, an expression in quotes, or the long form.

use bevy_sluice_core::file::{FileError, MAX_VALUES, Problem, Value};

use super::{Outcome, element::variant, or_default};
use crate::{
    OutputFormula, constant,
    expression::{self, FUNCTIONS, Function, Reference, Slot},
    input,
};

/// The long forms that are no function of an expression.
const OTHER_VARIANTS: [&str; 4] = ["Constant", "Input", "Logic", "Sensor"];

/// The reader of one file's formulas, and what it has found in them.
pub(super) struct Formulas<'a> {
    rate: f64,
    steps: usize,
    /// Each with the expression that has it.
    pub references: Vec<(Reference, Value<'a>)>,
    pub has_seconds: bool,
    pub has_extensions: bool,
}

/// The items of a tuple, of which the first `required` must be there.
pub(super) fn tuple<const N: usize>(
    value: Value<'_>,
    required: usize,
) -> Outcome<[Option<Value<'_>>; N]> {
    let (mut items, mut count) = ([None; N], 0);
    for part in value.parts(')')? {
        let too_many = || {
            part.error(Problem::new(format!(
                "`{}` takes no further value",
                value.word()
            )))
        };
        *items.get_mut(count).ok_or_else(too_many)? = Some(part.without_key()?);
        count += 1;
    }
    if count < required {
        let cause = format!(
            "`{}` needs {required} values, and has {count}",
            value.word()
        );
        return Err(value.error(Problem::new(cause)));
    }
    Ok(items)
}

/// The items of a tuple that must have them all.
pub(super) fn whole_tuple<const N: usize>(value: Value<'_>) -> Outcome<[Value<'_>; N]> {
    Ok(tuple::<N>(value, N)?.map(|item| item.unwrap_or(value)))
}

impl<'a> Formulas<'a> {
    pub fn new(rate: f64) -> Self {
        Self {
            rate,
            steps: 0,
            references: Vec::new(),
            has_seconds: false,
            has_extensions: false,
        }
    }

    pub fn read(&mut self, value: Value<'a>) -> Outcome<OutputFormula> {
        self.read_at(value, 0)
    }

    /// A whole number, or a time in quotes such as `"0.5s"`.
    pub fn ticks(&mut self, value: Value<'a>) -> Outcome<u32> {
        if value.text().starts_with(|c: char| c.is_ascii_digit()) && value.text().ends_with('s') {
            let hint = format!("write `\"{:.80}\"`", value.text());
            return Err(
                value.error(Problem::new("a time in seconds goes in quotes").with_hint(hint))
            );
        }
        if !value.is_string() {
            return value.text().parse().or_else(|_| value.parse());
        }
        match self.expression(value, 0)? {
            OutputFormula::Constant(ticks) if ticks >= 0.0 && ticks.fract() == 0.0 => {
                Ok(ticks as u32)
            }
            _ => Err(value.error(Problem::new("expected a time, such as `30` or `\"0.5s\"`"))),
        }
    }

    fn read_at(&mut self, value: Value<'a>, depth: usize) -> Outcome<OutputFormula> {
        if depth >= OutputFormula::MAX_DEPTH {
            return Err(value.error(OutputFormula::too_deep()));
        }
        if value.is_string() {
            return self.expression(value, depth);
        }
        match value.word() {
            "Constant" => whole_tuple(value)
                .and_then(|[number]| number.number())
                .map(constant),
            "Input" => whole_tuple(value)
                .and_then(|[name]| name.string())
                .map(input),
            "Logic" => {
                let [kind, left, right] = whole_tuple(value)?;
                let (kind, left) = (variant(kind)?, self.read_at(left, depth + 1)?);
                Ok(left.logic(kind, self.read_at(right, depth + 1)?))
            }
            "Sensor" => {
                let [name, parameters] = tuple(value, 1)?;
                self.has_extensions = true;
                Ok(OutputFormula::Sensor(
                    or_default(name)?,
                    or_default(parameters)?,
                ))
            }
            word if !word.starts_with(char::is_alphabetic) && !word.is_empty() => {
                value.number().map(constant)
            }
            word => match FUNCTIONS
                .iter()
                .find(|function| function.variant == Some(word))
            {
                Some(function) => self.call(function, value, depth),
                None => Err(unknown(value)),
            },
        }
    }

    fn call(
        &mut self,
        function: &Function,
        value: Value<'a>,
        depth: usize,
    ) -> Outcome<OutputFormula> {
        let given = match function.fields {
            [_] => [tuple::<1>(value, 1)?[0], None, None],
            names => value.fields(names)?,
        };
        let mut arguments = Function::blank();
        for (place, &slot) in function.slots.iter().enumerate() {
            arguments[place] = match (given[place], slot) {
                (None, _) if slot.is_optional() => continue,
                (None, _) => return Err(value.missing(function.fields[place])),
                (Some(part), Slot::Formula | Slot::OptionalFormula) => {
                    self.read_at(part, depth + 1)?
                }
                (Some(part), Slot::Number | Slot::OptionalNumber) => constant(part.number()?),
                (Some(part), Slot::Ticks) => constant(self.ticks(part)? as f32),
            };
        }
        let formula = (function.build)(arguments);
        formula
            .check()
            .map_err(|problem| value.error_within(problem))?;
        Ok(formula)
    }

    fn expression(&mut self, value: Value<'a>, depth: usize) -> Outcome<OutputFormula> {
        let parsed = expression::parse(&value.string()?, self.rate)
            .map_err(|error| value.error_in_string(error.span(), error.into_problem()))?;
        if depth + parsed.depth > OutputFormula::MAX_DEPTH {
            return Err(value.error(OutputFormula::too_deep()));
        }
        self.steps += parsed.steps;
        if self.steps > MAX_VALUES {
            let cause =
                format!("the file's expressions hold more than the limit of {MAX_VALUES} values");
            return Err(value.error(Problem::new(cause)));
        }
        self.has_seconds |= parsed.has_seconds;
        self.has_extensions |= parsed.has_sensors;
        self.references.extend(
            parsed
                .references
                .into_iter()
                .map(|reference| (reference, value)),
        );
        Ok(parsed.formula)
    }
}

fn unknown(value: Value) -> FileError {
    let word = value.word();
    if word.is_empty() {
        return value.error(Problem::new(
            "expected a formula: a number, or an expression in quotes",
        ));
    }
    if matches!(word, "true" | "false") {
        return value.error(Problem::new("true is written `1`, and false `0`"));
    }
    let variants = FUNCTIONS
        .iter()
        .filter_map(|function| function.variant)
        .chain(OTHER_VARIANTS);
    let problem = Problem::unknown("name", word, variants);
    let is_expression =
        word.starts_with(char::is_lowercase) && value.text().parse::<OutputFormula>().is_ok();
    let is_variant = OTHER_VARIANTS
        .iter()
        .any(|variant| variant.eq_ignore_ascii_case(word));
    value.error_in_word(match is_expression && !is_variant {
        true => problem.with_hint(format!(
            "an expression goes in quotes: `\"{:.80}\"`",
            value.text()
        )),
        false => problem,
    })
}
