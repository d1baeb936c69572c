//! The circuit files that are open, as they were last read.

use std::{collections::HashMap, sync::Arc};

use bevy_sluice_core::file::FileError;
use bevy_sluice_wiring::CircuitDocument;

use super::nodes::sub_circuits;
use crate::files::Files;

type Read = Result<Arc<CircuitDocument>, FileError>;

#[derive(Default)]
pub(super) struct Documents {
    /// Each with the revision of its file.
    read: HashMap<String, (u64, Read)>,
    /// Counts the changes to any of them.
    pub revision: u64,
}

impl Documents {
    pub fn get(&self, path: &str) -> Option<&CircuitDocument> {
        self.read.get(path)?.1.as_deref().ok()
    }

    /// Reads a file again if it has changed.
    pub fn read(&mut self, path: &str, files: &mut Files) -> Option<Read> {
        let file = files.open(path)?;
        if self
            .read
            .get(path)
            .is_none_or(|(revision, _)| *revision != file.revision)
        {
            let read = CircuitDocument::new(file.text.clone().ok()?).map(Arc::new);
            self.read.insert(path.to_owned(), (file.revision, read));
            self.revision += 1;
        }
        self.read.get(path).map(|(_, read)| read.clone())
    }

    /// Reads the files of a circuit's sub-circuits, and of theirs.
    pub fn read_within(&mut self, circuit: &CircuitDocument, files: &mut Files) {
        let (mut seen, mut waiting) = (Vec::new(), sub_circuits(circuit));
        while let Some((_, path)) = waiting.pop() {
            if !seen.contains(&path) {
                waiting.extend(
                    self.read(&path, files)
                        .into_iter()
                        .flatten()
                        .flat_map(|inner| sub_circuits(&inner)),
                );
                seen.push(path);
            }
        }
    }
}
