//! A game's own sensor, written as a function. Its parameters are data, which only the game knows how to read.

use bevy_sluice_core::file::{Problem, RonDocument};

use super::{
    ExpressionError, FUNCTIONS,
    tokens::{Outcome, Tokens, Word, starts_name},
};
use crate::OutputFormula;

/// `water_level` gives `WaterLevel`.
pub(crate) fn pascal_case(name: &str) -> String {
    let word = |word: &str| {
        let mut letters = word.chars();
        letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect::<String>()
    };
    name.split('_').map(word).collect()
}

/// `WaterLevel` and `water level` give `water_level`, and `HP` gives `hp`.
pub(crate) fn snake_case(name: &str) -> String {
    let (mut snake, mut last) = (String::new(), '_');
    for c in name
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { '_' })
    {
        if c.is_uppercase() && (last.is_lowercase() || last.is_numeric()) {
            snake.push('_');
        }
        snake.extend(c.to_lowercase());
        last = c;
    }
    snake
}

/// What follows the opening bracket of a function that is not built in.
pub(super) fn parse_call(tokens: &mut Tokens, name: &Word) -> Outcome<OutputFormula> {
    if name.is_quoted {
        return Ok(OutputFormula::Sensor(
            name.text.to_string(),
            parameters(tokens)?.into(),
        ));
    }
    let unknown = || {
        if matches!(&*name.text, "sin" | "cos" | "sine") {
            let problem = Problem::new(format!("unknown function `{}`", name.text));
            return ExpressionError::new(
                name.span.clone(),
                problem.with_hint("for a wave in time, there is `sine_wave`"),
            );
        }
        let built_in = FUNCTIONS.iter().map(|function| function.name);
        ExpressionError::new(
            name.span.clone(),
            Problem::unknown("function", &name.text, built_in),
        )
    };
    let typed = snake_case(&name.text);
    let slips = FUNCTIONS.iter().map(|function| {
        strsim::osa_distance(&typed[..typed.floor_char_boundary(32)], function.name)
    });
    let slips = slips.min().unwrap_or(usize::MAX);
    // A short name that is one letter off, such as `gold`, is more likely a sensor than a slip.
    if slips <= usize::from(typed.len() > 6) {
        return Err(unknown());
    }
    match parameters(tokens) {
        Ok(text) => Ok(OutputFormula::Sensor(pascal_case(&name.text), text.into())),
        Err(_) if slips <= 2 => Err(unknown()),
        Err(error) => {
            let span = error.span();
            let hint = format!(
                "`{:.80}` is not a built-in function, so it is a sensor, which takes only plain values",
                name.text
            );
            Err(ExpressionError::new(
                span,
                error.into_problem().with_hint(hint),
            ))
        }
    }
}

/// The values up to the closing bracket, as RON. Text in backquotes is the RON itself.
fn parameters(tokens: &mut Tokens) -> Outcome<String> {
    if tokens.rest().starts_with('`') {
        let text = tokens.backquoted()?;
        return tokens.expect(')', "`)`").map(|()| text);
    }
    let opening = tokens.text[..tokens.at].trim_end().len() - 1;
    let (mut text, mut depth, mut is_several) = (String::new(), 0_usize, false);
    loop {
        let blanks = tokens.at;
        let next = tokens.rest().chars().next();
        text += &tokens.text[blanks..tokens.at];
        let start = tokens.at;
        match next {
            None => {
                let problem = Problem::new("this bracket is never closed");
                return Err(ExpressionError::new(opening..opening + 1, problem));
            }
            Some(')') if depth == 0 => break,
            Some(quote @ ('\'' | '"')) => text += &quoted(tokens, quote)?,
            Some(mark @ ('(' | '[' | '{' | ')' | ']' | '}' | ',' | ':' | '-')) => {
                is_several |= depth == 0 && matches!(mark, ',' | ':');
                depth += usize::from(matches!(mark, '(' | '[' | '{'));
                depth = depth.saturating_sub(usize::from(matches!(mark, ')' | ']' | '}')));
                tokens.at += 1;
                text.push(mark);
            }
            _ => match tokens.number()? {
                Some(ticks) if tokens.text[..tokens.at].ends_with('s') => {
                    text += &ticks.to_string()
                }
                Some(_) => text += &tokens.text[start..tokens.at],
                None => text += &plain_word(tokens)?,
            },
        }
    }
    tokens.at += 1;
    let text = text.trim_end();
    Ok(if is_several || text.is_empty() {
        format!("({text})")
    } else {
        text.to_owned()
    })
}

/// A field's name, a variant's, `true` or `false`. Any other would be an input, which a sensor cannot read.
fn plain_word(tokens: &mut Tokens) -> Outcome<String> {
    let Some(word) = tokens.word(starts_name)? else {
        return Err(tokens.unexpected("a value"));
    };
    let is_plain = word.text.starts_with(char::is_uppercase)
        || matches!(&*word.text, "true" | "false")
        || tokens.clone().eat(':');
    if word.is_quoted || !is_plain {
        let problem = Problem::new(format!("expected a value, found `{:.80}`", word.text));
        return Err(ExpressionError::new(word.span, problem));
    }
    Ok(word.text.into_owned())
}

/// Text in double quotes is RON already. Single quotes spare a file its escapes, and take none.
fn quoted(tokens: &mut Tokens, quote: char) -> Outcome<String> {
    let (start, mut is_escaped) = (tokens.at, false);
    let length = tokens.text[start + 1..].find(|c| {
        let is_end = c == quote && !is_escaped;
        is_escaped = quote == '"' && c == '\\' && !is_escaped;
        is_end
    });
    let unclosed =
        || ExpressionError::new(start..start + 1, Problem::new("this text is never closed"));
    tokens.at += length.ok_or_else(unclosed)? + 2;
    Ok(match quote {
        '"' => tokens.text[start..tokens.at].to_owned(),
        _ => RonDocument::quote(&tokens.text[start + 1..tokens.at - 1]),
    })
}
