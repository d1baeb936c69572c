//! Reads every shader for what a software driver forgives, and other devices do not.

use std::path::Path;

fn shaders_in(folder: &Path) -> Vec<(String, String)> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| match path.extension() {
            _ if path.is_dir() => shaders_in(&path),
            Some(ending) if ending == "wgsl" => vec![(
                path.display().to_string(),
                std::fs::read_to_string(path).unwrap(),
            )],
            _ => Vec::new(),
        })
        .collect()
}

/// Each call whose edges are numbers in the wrong order, or whose operand is not held above 0.
fn undefined_calls(source: &str) -> Vec<&str> {
    let after = |call: &'static str| {
        source
            .split(call)
            .skip(1)
            .filter_map(|rest| rest.lines().next())
    };
    let is_reversed = |operands: &&str| {
        let mut edges = operands.split(',').map(|edge| edge.trim().parse::<f32>());
        matches!((edges.next(), edges.next()), (Some(Ok(low)), Some(Ok(high))) if low >= high)
    };
    let is_unguarded = |operands: &&str| !operands.starts_with("max(");
    after("smoothstep(")
        .filter(is_reversed)
        .chain(
            ["pow(", "log(", "log2("]
                .into_iter()
                .flat_map(after)
                .filter(is_unguarded),
        )
        .collect()
}

#[test]
fn no_shader_reverses_a_smoothstep_or_takes_the_power_or_logarithm_of_zero() {
    assert_eq!(
        undefined_calls(
            "smoothstep(0.9, 0.2, a)\npow(a, 2.0)\nsmoothstep(0.2, 0.9, a)\nlog2(max(a, 1.0))"
        )
        .len(),
        2
    );
    let shaders =
        shaders_in(&Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../crates"));
    assert!(shaders.len() > 20);
    for (path, source) in shaders {
        assert_eq!(undefined_calls(&source), [""; 0], "{path}");
    }
}

#[test]
fn no_shader_that_webgl2_draws_calls_what_it_lacks() {
    const LACKED: [&str; 9] = [
        "countLeadingZeros",
        "countOneBits",
        "countTrailingZeros",
        "extractBits",
        "firstLeadingBit",
        "firstTrailingBit",
        "insertBits",
        "textureGather",
        "textureNumLevels",
    ];
    let crates = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../crates");
    let folders = [
        "water/src/render/shared",
        "water/src/render/classic",
        "wetmap/src/render",
    ];
    for folder in folders.map(|folder| crates.join(format!("bevy_sluice_{folder}"))) {
        // Only levels import the tiles.
        for (path, source) in shaders_in(&folder)
            .into_iter()
            .filter(|shader| !shader.0.ends_with("tiles.wgsl"))
        {
            assert_eq!(
                LACKED.iter().find(|&call| source.contains(call)),
                None,
                "{path}"
            );
        }
    }
}
