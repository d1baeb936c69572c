//! The files that are being edited, each with its history and what the disk last held.

use std::{
    collections::BTreeMap,
    io,
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::prelude::*;
use bevy_sluice_core::file::{FileError, RonDocument, RonFile};

pub(crate) const SETTINGS: &str = "sluice.ron";
pub(crate) const CIRCUIT: &str = "circuit.ron";

/// For a game that follows no settings file. It is in the working folder.
const NEW_SETTINGS: &str = "tuned.sluice.ron";

/// Seconds between looks at the disk.
const POLL_INTERVAL: f64 = 0.5;

/// The history of a large file is cut short, so that it takes no more than this many bytes.
const MAX_HISTORY: usize = 256 << 20;

pub(crate) struct OpenFile {
    pub file: RonFile,
    /// It is an error while the disk has something that is not RON.
    pub text: Result<RonDocument, String>,
    /// Changes whenever `text` does.
    pub revision: u64,
    /// Why the game refuses the text, and the revision that was tried.
    fault: (Option<FileError>, Option<u64>),
    /// What the disk held when it was last read or written. A new file has nothing.
    saved: Option<Vec<u8>>,
    /// What it held at the last look.
    seen: Option<Vec<u8>>,
    undo: Vec<Vec<u8>>,
    redo: Vec<Vec<u8>>,
    /// Edits of one gesture, such as the drag of a slider, are one step of the history.
    gesture: Option<u64>,
    /// The game reloads a file that has changed on disk, so unsaved edits are put in force again after this many polls.
    polls_to_reapply: u8,
}

impl OpenFile {
    fn new(file: RonFile, is_new: bool) -> Self {
        let mut open = Self {
            text: RonDocument::new(file.path().to_string(), Vec::new())
                .map_err(|error| error.to_string()),
            file,
            revision: 0,
            fault: (None, None),
            saved: None,
            seen: None,
            undo: Vec::new(),
            redo: Vec::new(),
            gesture: None,
            polls_to_reapply: 0,
        };
        if !is_new {
            open.take_from_disk();
            open.undo.clear();
        }
        open
    }

    fn document(&self, bytes: Vec<u8>) -> Result<RonDocument, FileError> {
        RonDocument::new(self.file.path().to_string(), bytes)
    }

    pub fn is_unsaved(&self) -> bool {
        self.text
            .as_ref()
            .is_ok_and(|text| text.bytes() != self.saved.as_deref().unwrap_or_default())
    }

    /// Only a text that came from the disk can have one.
    pub fn fault(&mut self, world: &mut World) -> Option<&FileError> {
        if let Ok(text) = &self.text
            && self.fault.1 != Some(self.revision)
        {
            let is_tried = self.is_unsaved() || self.saved.is_none();
            self.fault = (
                if is_tried {
                    None
                } else {
                    self.file.apply(world, text).err()
                },
                Some(self.revision),
            );
        }
        self.fault.0.as_ref()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Returns the bytes that it had.
    fn replace(&mut self, text: Result<RonDocument, String>) -> Option<Vec<u8>> {
        // Counted across all files, so that one which is opened again does not repeat a number.
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        std::mem::replace(&mut self.text, text)
            .ok()
            .map(|old| old.bytes().to_vec())
    }

    /// Puts an edit in force. One that the game refuses changes nothing.
    pub fn commit(
        &mut self,
        world: &mut World,
        text: RonDocument,
        gesture: Option<u64>,
    ) -> Result<(), FileError> {
        if self
            .text
            .as_ref()
            .is_ok_and(|old| old.bytes() == text.bytes())
        {
            return Ok(());
        }
        self.file.apply(world, &text)?;
        let most = (MAX_HISTORY / text.bytes().len().max(1)).max(1);
        let old = self.replace(Ok(text));
        if std::mem::replace(&mut self.gesture, gesture) != gesture || gesture.is_none() {
            self.undo.extend(old);
            self.undo.drain(..self.undo.len().saturating_sub(most));
        }
        self.redo.clear();
        Ok(())
    }

    /// Goes one step back or forward in the history.
    pub fn travel(&mut self, world: &mut World, is_back: bool) -> Result<(), FileError> {
        let Some(bytes) = (if is_back {
            &mut self.undo
        } else {
            &mut self.redo
        })
        .pop() else {
            return Ok(());
        };
        let text = self.document(bytes)?;
        let outcome = self.file.apply(world, &text);
        let old = self.replace(Ok(text));
        if is_back {
            &mut self.redo
        } else {
            &mut self.undo
        }
        .extend(old);
        self.gesture = None;
        outcome
    }

    /// Undo brings back what this replaces.
    fn take_from_disk(&mut self) {
        let bytes = self.file.read();
        self.saved = bytes.as_ref().ok().cloned();
        self.seen = self.saved.clone();
        let text = match bytes {
            Ok(bytes) => self.document(bytes).map_err(|error| error.to_string()),
            Err(error) => Err(format!("{}: {error}", self.file.path())),
        };
        let old = self.replace(text);
        self.undo.extend(old);
        self.gesture = None;
    }

    /// Drops the unsaved edits.
    pub fn revert(&mut self, world: &mut World) -> Result<(), FileError> {
        if self.saved.is_none() && self.file.read().is_err() {
            return self.commit(world, self.document(Vec::new())?, None);
        }
        self.take_from_disk();
        self.text
            .as_ref()
            .map_or(Ok(()), |text| self.file.apply(world, text))
    }

    /// Whether saving would overwrite what another program has written.
    pub fn has_conflict(&self) -> bool {
        self.file.read().is_ok_and(|now| Some(now) != self.saved)
    }

    pub fn save(&mut self) -> io::Result<()> {
        if let Ok(text) = &self.text {
            self.file.save(text)?;
            self.saved = Some(text.bytes().to_vec());
            (self.seen, self.gesture, self.polls_to_reapply) = (self.saved.clone(), None, 2);
        }
        Ok(())
    }

    fn poll(&mut self, world: &mut World) {
        let now = self.file.read().ok();
        let is_new = self.saved.is_none() && self.text.is_ok();
        if now != self.seen && now.is_some() && !is_new {
            if self.is_unsaved() {
                (self.seen, self.polls_to_reapply) = (now, 2);
            } else {
                self.take_from_disk();
            }
        } else if self.polls_to_reapply > 0 {
            self.polls_to_reapply -= 1;
            if let (Ok(text), true) = (&self.text, self.is_unsaved()) {
                // It was accepted before.
                _ = self.file.apply(world, text);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Files {
    /// Those that the game has loaded, by their paths.
    pub listed: BTreeMap<String, RonFile>,
    open: BTreeMap<String, OpenFile>,
    polled_at: Option<f64>,
}

impl Files {
    /// Follows what other programs write. `now` is in seconds.
    pub fn poll(&mut self, world: &mut World, now: f64) {
        if self
            .polled_at
            .is_some_and(|last| (0.0..POLL_INTERVAL).contains(&(now - last)))
        {
            return;
        }
        self.polled_at = Some(now);
        self.open.values_mut().for_each(|file| file.poll(world));
    }

    /// Follows what the game loads.
    pub fn list(&mut self, world: &World) {
        let mut files = RonFile::all(world);
        if files.iter().all(|file| file.ending() != SETTINGS) {
            files.push(RonFile::new_settings(Path::new(NEW_SETTINGS)));
        }
        // A level that is unloaded must not take its unsaved edits with it.
        self.open.retain(|_, open| {
            open.is_unsaved() || files.iter().any(|file| file.path() == open.file.path())
        });
        files.extend(self.open.values().map(|open| open.file.clone()));
        self.listed = files
            .into_iter()
            .map(|file| (file.path().to_string(), file))
            .collect();
    }

    /// Reads the file if this is its first use.
    pub fn open(&mut self, path: &str) -> Option<&mut OpenFile> {
        let file = self.listed.get(path)?;
        Some(
            self.open
                .entry(path.to_owned())
                .or_insert_with(|| OpenFile::new(file.clone(), path == NEW_SETTINGS)),
        )
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.open
            .iter()
            .filter(|(_, file)| file.is_unsaved())
            .map(|(path, _)| path.as_str())
    }
}
