//! Takes the listings out of the manual's pages, for `manual.rs`.

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut rust, mut ron) = (String::new(), String::new());
    let mut steps = Vec::new();
    println!("cargo::rerun-if-changed=..");
    for file in fs::read_dir("..")? {
        let path = file?.path();
        if path.extension().is_none_or(|ending| ending != "md") {
            continue;
        }
        let page = path.file_stem().unwrap_or_default().display();
        let module = page.to_string().replace('-', "_");
        let text = fs::read_to_string(&path)?.replace("\r\n", "\n");
        for (number, listing) in text.split("\n```").skip(1).step_by(2).enumerate() {
            let (label, code) = listing.split_once('\n').unwrap_or_default();
            match label.split_once(' ').unwrap_or((label, "")) {
                ("rust", "step") => steps.push(code.to_owned()),
                ("rust", _) => writeln!(
                    rust,
                    "listing!({module}_{number}, |commands, assets, world, app, level, lever, floor, hull_points, hull_mesh, ship, triangles| {{\n{code}\n}});"
                )?,
                ("ron", "") => {
                    return Err(format!(
                        "a RON listing in {page}.md needs a file name after `ron`"
                    )
                    .into());
                }
                ("ron", name) => writeln!(ron, "(\"{page}\", {name:?}, {code:?}),")?,
                _ => {}
            }
        }
    }
    let out = env::var("OUT_DIR")?;
    // Each step of the tutorial sees those before it, and no later one. The last is played.
    let nest = |inner, step: &String| format!("{step}\nmod next {{ use super::*; {inner} }}");
    fs::write(
        Path::new(&out).join("tutorial.rs"),
        steps.iter().rfold("play_tutorial!();".to_owned(), nest),
    )?;
    fs::write(Path::new(&out).join("rust.rs"), rust)?;
    fs::write(Path::new(&out).join("ron.rs"), format!("&[{ron}]"))?;
    Ok(())
}
