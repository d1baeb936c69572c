//! Writing a file so that it is never half there.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

/// Writes a file beside `path` and then renames it, so that `path` is always whole, old or new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A browser has no files, and panics when asked for the process's id.
    if cfg!(target_arch = "wasm32") {
        let cause = "a browser cannot write to a path: store the bytes another way";
        return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
    }
    let permissions = fs::metadata(path).map(|old| old.permissions()).ok();
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let write = || {
        let mut file = fs::File::create(&draft)?;
        file.write_all(bytes)?;
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| _ = fs::remove_file(&draft))
}
