//! What the panels share: colours, and a line of text that is checked as it is typed.

use std::ops::Range;

use bevy_egui::egui::{
    self, Color32, FontId, Id, Key, RichText, Stroke, TextEdit, TextFormat, Ui, text::LayoutJob,
};
use bevy_sluice_core::file::FileError;

pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
pub(crate) const WARNING: Color32 = Color32::from_rgb(240, 195, 90);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(90, 185, 235);

/// Why a typed text cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub message: String,
    /// The bytes to underline.
    pub span: Range<usize>,
}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self {
            message: message.to_owned(),
            span: 0..0,
        }
    }
}

impl From<FileError> for Fault {
    fn from(error: FileError) -> Self {
        in_one_line(&error).as_str().into()
    }
}

pub(crate) fn in_one_line(error: &FileError) -> String {
    match error.hint() {
        Some(hint) => format!("{}: {hint}", error.cause()),
        None => error.cause().to_owned(),
    }
}

#[derive(Clone)]
struct Draft {
    text: String,
    /// The value that it started from. If that changes, as by an undo, the draft is dropped.
    from: String,
    fault: Option<Fault>,
    /// The characters to select once it can have the keyboard. The click that starts it would take that away.
    starts_at: Option<Range<usize>>,
}

/// A line of text. Enter or a click elsewhere takes it, and Escape drops it. A wrong text stays, with its error under it.
pub(crate) struct Line<'a> {
    id: Id,
    value: &'a str,
    hint: &'a str,
    width: f32,
}

impl<'a> Line<'a> {
    pub fn new(id: Id, value: &'a str) -> Self {
        Self {
            id,
            value,
            hint: "",
            width: f32::INFINITY,
        }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Gives a line the keyboard, with these characters selected.
    pub fn focus(context: &egui::Context, id: Id, selected: Range<usize>) {
        use egui::text::{CCursor, CCursorRange};
        let mut state = TextEdit::load_state(context, id).unwrap_or_default();
        let range = CCursorRange::two(CCursor::new(selected.start), CCursor::new(selected.end));
        state.cursor.set_char_range(Some(range));
        state.store(context, id);
        context.memory_mut(|memory| memory.request_focus(id));
    }

    /// Types a text into a line whose value is `from`, and leaves it to the user to finish.
    pub fn start(
        context: &egui::Context,
        id: Id,
        from: &str,
        text: String,
        selected: Range<usize>,
    ) {
        let draft = Draft {
            text,
            from: from.to_owned(),
            fault: None,
            starts_at: Some(selected),
        };
        context.data_mut(|data| data.insert_temp(id, draft));
    }

    pub fn has_draft(context: &egui::Context, id: Id) -> bool {
        context.data(|data| data.get_temp::<Draft>(id).is_some())
    }

    /// Returns what `check` makes of the text, in the frame that it is taken.
    pub fn show<T>(self, ui: &mut Ui, check: impl Fn(&str) -> Result<T, Fault>) -> Option<T> {
        let kept = ui
            .data(|data| data.get_temp::<Draft>(self.id))
            .filter(|draft| draft.from == self.value);
        let mut draft = kept.unwrap_or_else(|| Draft {
            text: self.value.to_owned(),
            from: self.value.to_owned(),
            fault: None,
            starts_at: None,
        });
        let marked = draft
            .fault
            .as_ref()
            .map_or(0..0, |fault| fault.span.clone());
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
            ui.fonts_mut(|fonts| {
                fonts.layout_job(underlined(ui, text.as_str(), marked.clone(), width))
            })
        };
        if let Some(selected) = draft
            .starts_at
            .take_if(|_| !ui.input(|input| input.pointer.any_click()))
        {
            Self::focus(ui.ctx(), self.id, selected);
        }
        let mut taken = None;
        ui.vertical(|ui| {
            let had_focus = ui.memory(|memory| memory.had_focus_last_frame(self.id));
            // It wraps like a paragraph, since a formula is often wider than the panel.
            let edit = TextEdit::multiline(&mut draft.text)
                .id(self.id)
                .desired_rows(1)
                .return_key(None);
            let response = ui.add(
                edit.hint_text(self.hint)
                    .font(font())
                    .desired_width(self.width)
                    .layouter(&mut layouter),
            );
            if response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                response.surrender_focus();
            }
            if had_focus && ui.input(|input| input.key_pressed(Key::Escape)) {
                draft.text = self.value.to_owned();
            }
            let has_focus =
                draft.starts_at.is_some() || ui.memory(|memory| memory.has_focus(self.id));
            if draft.text == self.value {
                draft.fault = None;
            } else if response.changed() || (!has_focus && draft.fault.is_none()) {
                match check(draft.text.trim()) {
                    Ok(value) => (draft.fault, taken) = (None, Some(value).filter(|_| !has_focus)),
                    Err(fault) => draft.fault = Some(fault),
                }
            }
            if let Some(fault) = &draft.fault {
                ui.add(egui::Label::new(RichText::new(&fault.message).color(ERROR)).wrap());
            }
        });
        ui.data_mut(|data| match taken.is_some() || draft.text == self.value {
            true => data.remove::<Draft>(self.id),
            false => _ = data.insert_temp(self.id, draft),
        });
        taken
    }
}

fn font() -> FontId {
    FontId::monospace(12.5)
}

fn underlined(ui: &Ui, text: &str, marked: Range<usize>, width: f32) -> LayoutJob {
    let plain = TextFormat::simple(font(), ui.visuals().strong_text_color());
    let wrong = TextFormat {
        color: ERROR,
        underline: Stroke::new(1.5, ERROR),
        ..plain.clone()
    };
    // The check saw the text without its leading blanks, and as it was a frame ago.
    let place = |at: usize| text.floor_char_boundary(at + text.len() - text.trim_start().len());
    let (start, end) = (place(marked.start), place(marked.end));
    let mut job = LayoutJob::default();
    job.append(&text[..start], 0.0, plain.clone());
    job.append(&text[start..end], 0.0, wrong);
    job.append(&text[end..], 0.0, plain);
    job.wrap.max_width = width;
    job
}

/// A small button that removes something.
pub(crate) fn remove_button(ui: &mut Ui, what: &str) -> bool {
    ui.small_button("🗑").on_hover_text(what).clicked()
}

/// A name that none of `taken` has: `stem`, or else `stem2`, `stem3` and so on.
pub(crate) fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = (1..).map(|number| {
        if number == 1 {
            stem.to_owned()
        } else {
            format!("{stem}{number}")
        }
    });
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// A number in four significant digits, which is all that a slider means.
pub(crate) fn rounded(value: f32) -> String {
    format!("{value:.3e}")
        .parse::<f32>()
        .unwrap_or(value)
        .to_string()
}

/// Builds a path into a file from keys and places.
macro_rules! steps {
    ($base:expr; $($step:expr),*) => {
        [&$base[..], &[$(bevy_sluice_core::file::Step::from($step)),*]].concat()
    };
    ($($step:expr),*) => {
        Vec::from([$(bevy_sluice_core::file::Step::from($step)),*])
    };
}
pub(crate) use steps as path;
