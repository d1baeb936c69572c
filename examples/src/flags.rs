//! The flags that every scene takes.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_sluice::prelude::WaterQuality;
use clap::Parser;

use crate::pacing::Pacing;

/// WebGPU's default limit on a texture's side.
const MAX_SIDE: u32 = 8192;

/// Opens a window: hold the right mouse button to look, move with WASD, and press F1 for the editor.
#[derive(Parser, Resource, Clone, Debug)]
pub struct Flags {
    /// No window: run the ticks, draw, write this picture and exit
    #[arg(long, value_name = "FILE.png")]
    pub capture: Option<PathBuf>,
    /// Ticks to run before a capture
    #[arg(long, value_name = "N", default_value_t = 120)]
    pub ticks: u32,
    /// On the way to a capture, draw these ticks too, each to FILE-N.png
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "capture")]
    pub also_at: Vec<u32>,

    /// The size of the picture or window
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
    /// One of the example's scenes
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,
    /// The water's quality
    #[arg(long, value_name = "classic|enhanced|high")]
    pub tier: Option<WaterQuality>,
    /// A settings file, which is followed as it is edited
    #[arg(long, value_name = "FILE.ron", value_parser = existing_file)]
    pub settings: Option<PathBuf>,
    /// A .glb or .gltf that replaces the scene's main object, scaled to fit
    #[arg(long, value_name = "FILE.glb", value_parser = model_file)]
    pub model: Option<PathBuf>,
    /// At the end, print the scene's figures as name=value lines
    #[arg(long)]
    pub report: bool,
    #[command(flatten)]
    pub(crate) pacing: Pacing,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|side| (1..=MAX_SIDE).contains(side))
    };
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("expected a size such as 1280x720, each side from 1 to {MAX_SIDE}"))
}

fn existing_file(text: &str) -> Result<PathBuf, String> {
    let path = std::path::absolute(text).map_err(|error| error.to_string())?;
    if path.is_file() {
        Ok(path)
    } else {
        Err("there is no such file".to_owned())
    }
}

fn model_file(text: &str) -> Result<PathBuf, String> {
    let path = existing_file(text)?;
    let is_gltf = path.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("glb") || ending.eq_ignore_ascii_case("gltf")
    });
    if is_gltf {
        Ok(path)
    } else {
        Err("expected a .glb or .gltf file".to_owned())
    }
}
