//! Writing a file so that it is never half there.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

/// Writes a file beside `path` and then renames it, so that `path` is always whole, old or new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let write = || {
        let mut file = fs::File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| _ = fs::remove_file(&draft))
}
