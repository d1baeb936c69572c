//! Text to a formula, by precedence climbing.

use std::ops::Range;

use bevy_sluice_core::file::{MAX_DEPTH, Problem};

use super::{
    ExpressionError, Function, Slot,
    operators::{CHOICE, OPERATORS},
    sensors,
    tokens::{Outcome, Tokens, Word, is_in_name, starts_name},
};
use crate::{OutputFormula, constant, input};

/// The longest expression, in bytes.
const MAX_LENGTH: usize = 100_000;

/// An `element.output`, which is read through the input of that whole name.
pub(crate) struct Reference {
    /// It is `None` for `self`.
    pub element: Option<String>,
    pub output: String,
    pub input: String,
    pub element_span: Range<usize>,
    pub output_span: Range<usize>,
}

pub(crate) struct Parsed {
    pub formula: OutputFormula,
    pub references: Vec<Reference>,
    /// How many steps the formula has.
    pub steps: usize,
    pub depth: usize,
    /// Whether it has one of a game's own.
    pub has_sensors: bool,
    /// Whether it depends on the tick rate.
    pub has_seconds: bool,
}

pub(crate) fn parse(text: &str, rate: f64) -> Outcome<Parsed> {
    if text.len() > MAX_LENGTH {
        let cause = format!("an expression is over the limit of {MAX_LENGTH} bytes");
        return Err(ExpressionError::new(0..0, Problem::new(cause)));
    }
    let mut parser = Parser {
        tokens: Tokens {
            text,
            at: 0,
            rate,
            has_seconds: false,
        },
        references: Vec::new(),
        steps: 0,
        nesting: 0,
        has_sensors: false,
    };
    let tree = parser.choice()?;
    if !parser.tokens.rest().is_empty() {
        return Err(parser.tokens.unexpected("an operator"));
    }
    Ok(Parsed {
        formula: tree.formula,
        references: parser.references,
        steps: parser.steps,
        depth: tree.depth,
        has_sensors: parser.has_sensors,
        has_seconds: parser.tokens.has_seconds,
    })
}

struct Tree {
    formula: OutputFormula,
    /// A leaf has 1.
    depth: usize,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    references: Vec<Reference>,
    steps: usize,
    nesting: usize,
    has_sensors: bool,
}

impl Parser<'_> {
    /// A formula whose deepest operand has the depth `below`.
    fn tree(&mut self, formula: OutputFormula, below: usize, span: Range<usize>) -> Outcome<Tree> {
        self.steps += 1;
        match below < OutputFormula::MAX_DEPTH {
            true => Ok(Tree {
                formula,
                depth: below + 1,
            }),
            false => Err(ExpressionError::new(span, OutputFormula::too_deep())),
        }
    }

    /// Brackets add nothing to a tree's depth, but do to the stack.
    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<Tree>) -> Outcome<Tree> {
        if self.nesting >= MAX_DEPTH {
            let cause = format!("an expression nests deeper than the limit of {MAX_DEPTH}");
            return Err(ExpressionError::new(
                self.tokens.at..self.tokens.at,
                Problem::new(cause),
            ));
        }
        self.nesting += 1;
        let tree = parse(self);
        self.nesting -= 1;
        tree
    }

    fn choice(&mut self) -> Outcome<Tree> {
        let when = self.binary(CHOICE)?;
        if !self.tokens.eat('?') {
            return Ok(when);
        }
        let mark = self.tokens.at - 1..self.tokens.at;
        let then = self.nested(Self::choice)?;
        self.tokens.expect(':', "`:`, as in `c ? a : b`")?;
        let otherwise = self.nested(Self::choice)?;
        let below = when.depth.max(then.depth).max(otherwise.depth);
        self.tree(
            when.formula.select(then.formula, otherwise.formula),
            below,
            mark,
        )
    }

    /// Takes the operators that bind more tightly than `outer`.
    fn binary(&mut self, outer: u8) -> Outcome<Tree> {
        let mut left = self.operand()?;
        loop {
            let rest = self.tokens.rest();
            let next = OPERATORS.iter().find(|(mark, ..)| rest.starts_with(mark));
            let Some(&(mark, kind, power)) = next.filter(|(.., power)| *power > outer) else {
                return Ok(left);
            };
            let span = self.tokens.at..self.tokens.at + mark.len();
            self.tokens.at = span.end;
            let right = self.binary(power)?;
            let below = left.depth.max(right.depth);
            left = self.tree(left.formula.logic(kind, right.formula), below, span)?;
        }
    }

    fn operand(&mut self) -> Outcome<Tree> {
        self.tokens.rest();
        let mark = self.tokens.at..self.tokens.at + 1;
        if self.tokens.eat('(') {
            let tree = self.nested(Self::choice)?;
            self.close(mark, "`)`")?;
            Ok(tree)
        } else if self.tokens.eat('!') {
            let tree = self.nested(Self::operand)?;
            self.tree(!tree.formula, tree.depth, mark)
        } else if self.tokens.eat('-') {
            if let Some(number) = self.tokens.number()? {
                return self.tree(constant(-number), 0, mark);
            }
            let tree = self.nested(Self::operand)?;
            self.tree(constant(0.0) - tree.formula, tree.depth, mark)
        } else if let Some(number) = self.tokens.number()? {
            self.tree(constant(number), 0, mark)
        } else if let Some(word) = self.tokens.word(starts_name)? {
            self.after_name(word)
        } else {
            Err(self.tokens.unexpected("a number, a name or `(`"))
        }
    }

    fn close(&mut self, opening: Range<usize>, expected: &str) -> Outcome<()> {
        match self.tokens.rest() {
            "" => Err(ExpressionError::new(
                opening,
                Problem::new("this bracket is never closed"),
            )),
            _ => self.tokens.expect(')', expected),
        }
    }

    fn after_name(&mut self, word: Word) -> Outcome<Tree> {
        let formula = if self.tokens.eat('(') {
            match Function::named(&word.text).filter(|_| !word.is_quoted) {
                Some(function) => return self.nested(|parser| parser.call(function, word.span)),
                None => self.has_sensors = true,
            }
            sensors::parse_call(&mut self.tokens, &word)?
        } else if self.tokens.eat('.') {
            self.reference(&word)?
        } else {
            input(word.text)
        };
        self.tree(formula, 0, word.span)
    }

    fn reference(&mut self, element: &Word) -> Outcome<OutputFormula> {
        let Some(output) = self.tokens.word(is_in_name)? else {
            return Err(self.tokens.unexpected("the name of an output"));
        };
        if self.tokens.rest().starts_with('.') {
            let problem =
                Problem::new("a name with a dot in it goes in backquotes").with_hint(format!(
                    "write `{}.{}` before the last dot",
                    element.text, output.text
                ));
            return Err(ExpressionError::new(
                element.span.start..output.span.end,
                problem,
            ));
        }
        let name = format!("{}.{}", element.text, output.text);
        let is_own = element.text == "self" && !element.is_quoted;
        self.references.push(Reference {
            element: (!is_own).then(|| element.text.to_string()),
            output: output.text.into_owned(),
            input: name.clone(),
            element_span: element.span.clone(),
            output_span: output.span,
        });
        Ok(input(name))
    }

    /// What follows a function's opening bracket.
    fn call(&mut self, function: &Function, name: Range<usize>) -> Outcome<Tree> {
        let opening = self.tokens.at - 1..self.tokens.at;
        let fault = |span, cause: String| {
            let hint = format!("it is `{}`", function.signature());
            ExpressionError::new(span, Problem::new(cause).with_hint(hint))
        };
        let (mut arguments, mut is_given) = (Function::blank(), [false; 3]);
        let (mut next, mut below) = (0, 0);
        while !matches!(self.tokens.rest().bytes().next(), None | Some(b')')) {
            let start = self.tokens.at;
            let place = self.field_name(function)?.unwrap_or(next);
            let value_start = self.tokens.text.len() - self.tokens.rest().len();
            let tree = self.choice()?;
            let end = self.tokens.text[..self.tokens.at].trim_end().len();
            let Some((&field, &slot)) = function.fields.get(place).zip(function.slots.get(place))
            else {
                return Err(fault(
                    start..end,
                    format!("`{}` has no further field", function.name),
                ));
            };
            if std::mem::replace(&mut is_given[place], true) {
                return Err(fault(start..end, format!("`{field}` is given twice")));
            }
            check_slot(field, slot, &tree.formula)
                .map_err(|problem| ExpressionError::new(value_start..end, problem))?;
            if matches!(slot, Slot::Formula | Slot::OptionalFormula) {
                below = below.max(tree.depth);
            }
            (arguments[place], next) = (tree.formula, place + 1);
            if !self.tokens.eat(',') {
                break;
            }
        }
        self.close(opening, "`,` or `)`")?;
        let whole = name.start..self.tokens.at;
        let mut fields = function.fields.iter().zip(function.slots).zip(is_given);
        if let Some(((field, _), _)) =
            fields.find(|((_, slot), is_given)| !is_given && !slot.is_optional())
        {
            return Err(fault(whole, format!("the field `{field}` is missing")));
        }
        let formula = (function.build)(arguments);
        formula
            .check()
            .map_err(|problem| ExpressionError::new(whole, problem))?;
        self.tree(formula, below, name)
    }

    /// The place of the field that a `name:` stands for, if one comes next.
    fn field_name(&mut self, function: &Function) -> Outcome<Option<usize>> {
        let mut ahead = self.tokens.clone();
        let Some(word) = ahead.word(starts_name)?.filter(|_| ahead.eat(':')) else {
            return Ok(None);
        };
        self.tokens = ahead;
        match function.fields.iter().position(|&field| field == word.text) {
            None => {
                let problem =
                    Problem::unknown("field", &word.text, function.fields.iter().copied());
                Err(ExpressionError::new(word.span, problem))
            }
            place => Ok(place),
        }
    }
}

fn check_slot(field: &str, slot: Slot, formula: &OutputFormula) -> Result<(), Problem> {
    match (slot, formula) {
        (Slot::Formula | Slot::OptionalFormula, _) => Ok(()),
        (Slot::Ticks, &OutputFormula::Constant(ticks)) if ticks.fract() != 0.0 => {
            Err(Problem::new("expected a whole number of ticks")
                .with_hint(format!("for seconds, write `{ticks}s`")))
        }
        (Slot::Ticks, &OutputFormula::Constant(ticks)) => {
            Problem::check_range(field, ticks, 0.0..=OutputFormula::MAX_TICKS as f32)
        }
        (_, OutputFormula::Constant(_)) => Ok(()),
        _ => Err(Problem::new(format!("`{field}` must be a plain number"))),
    }
}
