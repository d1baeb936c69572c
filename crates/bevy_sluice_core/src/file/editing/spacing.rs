//! Adds and removes items between brackets, in the layout that their neighbours have.

use std::ops::Range;

use crate::file::scanner::Scanner;

type Edit = (Range<usize>, String);

const SPACES: [char; 2] = [' ', '\t'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind(LINE_ENDS).map_or(0, |end| end + 1)
}

fn indent(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches(SPACES).len()]
}

fn starts_line(text: &str, at: usize) -> bool {
    text[line_start(text, at)..at]
        .trim_matches(SPACES)
        .is_empty()
}

fn after_spaces(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(SPACES).len()
}

/// Just past the comma that follows an item, if one does.
fn after_comma(text: &str, at: usize) -> Option<usize> {
    let mut scanner = Scanner { text, at };
    scanner.skip_blanks().ok()?;
    scanner.eat(b',').then_some(scanner.at)
}

/// Adds `item` after the `items` of `group`, which lies `depth` brackets deep.
pub(super) fn append(
    text: &str,
    group: Range<usize>,
    items: &[Range<usize>],
    item: &str,
    depth: usize,
) -> Vec<Edit> {
    let closer = group.end - 1;
    let at = |place: usize, text: String| (place..place, text);
    let indented =
        |indent: &str| format!("{indent}{},\n", item.replace('\n', &format!("\n{indent}")));
    let outer = indent(text, closer);
    let inner = match items.iter().rfind(|item| starts_line(text, item.start)) {
        Some(item) => indent(text, item.start).to_owned(),
        None => format!(
            "{outer}{}",
            if outer.contains('\t') { "\t" } else { "    " }
        ),
    };
    let last = items
        .last()
        .map(|last| (last.end, after_comma(text, last.end)));
    if starts_line(text, closer) {
        let comma = last.filter(|(_, comma)| comma.is_none());
        let comma = comma.map(|(end, _)| at(end, ",".to_owned()));
        let line = at(line_start(text, closer), indented(&inner));
        return comma.into_iter().chain([line]).collect();
    }
    vec![match last {
        Some((_, Some(comma))) => at(comma, format!(" {item},")),
        Some((end, None)) => at(end, format!(", {item}")),
        // The outermost lists grow long, so each of their items gets a line.
        None if depth == 0 || (depth == 1 && !text[group].ends_with(')')) => {
            at(closer, format!("\n{}{outer}", indented(&inner)))
        }
        None => at(closer, item.to_owned()),
    }]
}

/// Takes an item out with its comma, and its lines if it has them to itself.
pub(super) fn remove(text: &str, item: Range<usize>) -> Edit {
    let comma = after_comma(text, item.end);
    let end = after_spaces(text, comma.unwrap_or(item.end));
    let rest = &text[end..];
    let ends_line = rest.starts_with(LINE_ENDS) || rest.starts_with("//");
    let before = text[..item.start].trim_end_matches(SPACES);
    let span = if ends_line && starts_line(text, item.start) {
        let line_end = rest.find(LINE_ENDS).map_or(text.len(), |at| {
            end + at + if rest[at..].starts_with("\r\n") { 2 } else { 1 }
        });
        before.len()..line_end
    } else if let (None, Some(before)) = (comma, before.strip_suffix(',')) {
        before.len()..item.end
    } else if ends_line || rest.starts_with([')', ']', '}']) {
        before.len()..comma.unwrap_or(item.end)
    } else {
        item.start..end
    };
    (span, String::new())
}
