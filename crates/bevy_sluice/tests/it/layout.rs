//! The rules that keep the source open to a second physics engine and to more things drawn.

use std::path::{Path, PathBuf};

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|entry| files_under(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

/// The libraries' Rust files whose code has this text, by their paths under `crates`.
fn sources_with(text: &str) -> Vec<String> {
    let crates = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap())
        .parent()
        .unwrap()
        .to_owned();
    let has_text = |path: &PathBuf| {
        let source = std::fs::read_to_string(path).unwrap();
        source
            .lines()
            .any(|line| line.contains(text) && !line.trim_start().starts_with("//"))
    };
    (crates.read_dir().unwrap())
        .flat_map(|entry| files_under(entry.unwrap().path().join("src")))
        .filter(|path| path.extension().is_some_and(|ending| ending == "rs"))
        .filter(has_text)
        .map(|path| {
            path.strip_prefix(&crates)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/")
        })
        .collect()
}

#[test]
fn only_files_with_an_engine_in_their_path_import_it_and_one_reads_rapier_s_contacts() {
    for (engine, imports) in [
        ("rapier", ["bevy_rapier3d", "physics::rapier::Rapier;"]),
        ("avian", ["avian3d", "physics::avian::Avian;"]),
    ] {
        let importers = imports.map(sources_with).concat();
        assert!(
            !importers.is_empty() && importers.iter().all(|path| path.contains(engine)),
            "{importers:?}"
        );
    }
    // A checkpoint copies the contacts, and does not read them.
    let mut readers = sources_with("narrow_phase");
    readers.retain(|path| !path.ends_with("rapier/context.rs"));
    assert_eq!(readers, ["bevy_sluice_core/src/physics/rapier/contacts.rs"]);
}

#[test]
fn what_the_tiers_share_imports_neither_of_them() {
    for (tier, folders) in [
        ("enhanced::", &["render/shared", "render/classic"][..]),
        ("classic::", &["render/shared"]),
    ] {
        let importers = sources_with(tier);
        let is_wrong = |path: &String| folders.iter().any(|folder| path.contains(folder));
        assert!(
            !importers.is_empty() && !importers.iter().any(is_wrong),
            "{importers:?}"
        );
    }
}
