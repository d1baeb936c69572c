//! Moves or drops the ends of wires and ports, wherever a file names them.

use std::collections::BTreeSet;

use bevy_sluice_core::file::{FileError, RonDocument, Step};

use super::{CircuitDocument, Pin};
use crate::file::read::{split_end, split_wire};

/// Where an end goes, given whether it is a source. `None` drops it.
type Moved<'a, 'f> = &'f dyn Fn(Pin<'a>, bool) -> Option<Pin<'a>>;

fn quoted((owner, name): Pin) -> String {
    RonDocument::quote(&format!("{owner}.{name}"))
}

/// A wire as one string, unless its names would be misread there.
pub(super) fn written([from, to]: [Pin; 2]) -> String {
    let ends = [from, to].map(|(owner, name)| format!("{owner}.{name}"));
    let short = ends.join(" -> ");
    match split_wire(&short).is_some_and(|read| read == ends) {
        true => RonDocument::quote(&short),
        false => format!("(from: {}, to: {})", quoted(from), quoted(to)),
    }
}

impl CircuitDocument {
    /// Moves ends and cuts a wire, and then lets `finish` edit the elements themselves.
    pub(super) fn rewire<'a>(
        &'a self,
        moved: Moved<'a, '_>,
        cut: Option<[Pin<'a>; 2]>,
        finish: &dyn Fn(&mut RonDocument) -> Result<(), FileError>,
    ) -> Result<Self, FileError> {
        let outcome = |wire: [Pin<'a>; 2]| {
            Some([moved(wire[0], true)?, moved(wire[1], false)?]).filter(|_| Some(wire) != cut)
        };
        let attempt = |keeps_patterns| {
            let mut text = self.text.clone();
            self.rewrite_wires(&mut text, &outcome, keeps_patterns)?;
            self.rewrite_ports(&mut text, moved)?;
            let changed = self.implied().filter(|&wire| outcome(wire) != Some(wire));
            for element in changed.map(|[_, to]| to.0).collect::<BTreeSet<_>>() {
                let is_cut = |pin| {
                    self.implied()
                        .any(|wire| Some(wire) == cut && wire[0] == pin && wire[1].0 == element)
                };
                self.rewrite_references(&mut text, element, &|pin| {
                    moved(pin, true).filter(|_| !is_cut(pin))
                })?;
            }
            finish(&mut text)?;
            Self::new(text)
        };
        // A pattern stays as it is, if it still gives the right wires.
        let wanted: BTreeSet<_> = self
            .listed()
            .filter_map(|(_, wire)| outcome(wire))
            .collect();
        match attempt(true) {
            Ok(edited)
                if edited
                    .listed()
                    .map(|(_, wire)| wire)
                    .collect::<BTreeSet<_>>()
                    == wanted =>
            {
                Ok(edited)
            }
            _ => attempt(false),
        }
    }

    fn listed(&self) -> impl Iterator<Item = (usize, [Pin<'_>; 2])> {
        let wires = self.read.wires.iter();
        wires.filter_map(|wire| {
            Some((
                wire.listed? as usize,
                [self.pin(&wire.from), self.pin(&wire.to)],
            ))
        })
    }

    fn rewrite_wires<'a>(
        &'a self,
        text: &mut RonDocument,
        outcome: &dyn Fn([Pin<'a>; 2]) -> Option<[Pin<'a>; 2]>,
        keeps_patterns: bool,
    ) -> Result<(), FileError> {
        let listed: Vec<_> = self.listed().collect();
        // From the last, so that a removal moves no place that is still to come.
        for item in listed.chunk_by(|a, b| a.0 == b.0).rev() {
            if item.iter().all(|&(_, wire)| outcome(wire) == Some(wire)) {
                continue;
            }
            let path = ["wires".into(), Step::Index(item[0].0)];
            let field = |name: &str| [path[0].clone(), path[1].clone(), name.into()];
            let short = self.text.string(&path);
            let long =
                ["from", "to"].map(|name| self.text.string(&field(name)).unwrap_or_default());
            let ends = short
                .as_deref()
                .and_then(split_wire)
                .unwrap_or([&long[0], &long[1]])
                .map(split_end);
            let mut wires: Vec<[Pin; 2]> =
                item.iter().filter_map(|&(_, wire)| outcome(wire)).collect();
            if keeps_patterns && !wires.is_empty() {
                let is_pattern = |side: usize| ends[side] != item[0].1[side];
                wires = vec![[0, 1].map(|side| {
                    if is_pattern(side) {
                        ends[side]
                    } else {
                        wires[0][side]
                    }
                })];
            }
            match wires[..] {
                [] => text.remove(&path)?,
                [wire] if wire == ends => {}
                [[from, to]] if short.is_none() => {
                    text.set(&field("from"), &quoted(from))?;
                    text.set(&field("to"), &quoted(to))?;
                }
                _ => text.set(
                    &path,
                    &wires
                        .into_iter()
                        .map(written)
                        .collect::<Vec<_>>()
                        .join(", "),
                )?,
            }
        }
        Ok(())
    }

    fn rewrite_ports<'a>(
        &'a self,
        text: &mut RonDocument,
        moved: Moved<'a, '_>,
    ) -> Result<(), FileError> {
        for (is_output, port, pin) in self.ports() {
            let new = moved(pin, is_output);
            if new == Some(pin) {
                continue;
            }
            let mut path = vec![
                Step::from(if is_output { "outputs" } else { "inputs" }),
                port.into(),
            ];
            if !is_output {
                let at = |place: &Step| [&path[..], std::slice::from_ref(place)].concat();
                let is_it = |place: &Step| {
                    text.string(&at(place))
                        .is_some_and(|end| split_end(&end) == pin)
                };
                // An end that a pattern gives has no text of its own.
                let Some(place) = text.parts(&path).into_iter().find(is_it) else {
                    continue;
                };
                path.push(place);
            }
            match new {
                Some(new) => text.set(&path, &quoted(new))?,
                None => text.remove(&path)?,
            }
        }
        Ok(())
    }
}
