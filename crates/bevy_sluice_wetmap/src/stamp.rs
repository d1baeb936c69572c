//! A picture to paint with.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// A picture of amounts for [`Paint::stamp`](crate::Paint::stamp). Its clones share the picture.
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(opaque, Clone, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_sluice_wetmap"]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Stamp {
    size: UVec2,
    amounts: Arc<[u8]>,
}

impl Stamp {
    /// The most pixels along one side.
    pub const MAX_SIDE: u32 = 1024;

    /// Makes a stamp from amounts row by row, top first, 255 being full coverage.
    pub fn new(width: u32, amounts: Vec<u8>) -> Result<Self, Problem> {
        let (count, row) = (amounts.len(), width as usize);
        if !count.is_multiple_of(row) {
            return Err(Problem::new(format!(
                "{count} amounts do not make whole rows of {width}"
            )));
        }
        let size = checked_size(UVec2::new(
            width,
            (count / row.max(1)).try_into().unwrap_or(u32::MAX),
        ))?;
        Ok(Self {
            size,
            amounts: amounts.into(),
        })
    }

    /// Makes a stamp from an image's alpha, or from its brightness if it is opaque all over.
    pub fn from_image(image: &Image) -> Result<Self, Problem> {
        let size = checked_size(image.size())?;
        let pixels = (0..size.element_product()).map(|index| {
            image
                .get_color_at(index % size.x, index / size.x)
                .map(Srgba::from)
        });
        let pixels: Vec<Srgba> = pixels.collect::<Result<_, _>>().map_err(|cause| {
            Problem::new(format!(
                "a stamp's image must be uncompressed and on the CPU: {cause}"
            ))
        })?;
        let is_opaque = pixels.iter().all(|pixel| pixel.alpha >= 1.0);
        let share = |pixel: &Srgba| {
            if is_opaque {
                pixel.to_vec3().max_element()
            } else {
                pixel.alpha
            }
        };
        Ok(Self {
            size,
            amounts: pixels
                .iter()
                .map(|pixel| (255.0 * share(pixel)).round() as u8)
                .collect(),
        })
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    pub(crate) fn amounts(&self) -> &[u8] {
        &self.amounts
    }
}

fn checked_size(size: UVec2) -> Result<UVec2, Problem> {
    if size.min_element() == 0 || size.max_element() > Stamp::MAX_SIDE {
        return Err(Problem::new(format!(
            "a stamp's sides are from 1 to {} pixels, and this one is {}x{}",
            Stamp::MAX_SIDE,
            size.x,
            size.y
        )));
    }
    Ok(size)
}

#[derive(Serialize, Deserialize)]
struct Stored {
    width: u32,
    amounts: Vec<u8>,
}

impl TryFrom<Stored> for Stamp {
    type Error = Problem;

    fn try_from(stored: Stored) -> Result<Self, Problem> {
        Self::new(stored.width, stored.amounts)
    }
}

impl From<Stamp> for Stored {
    fn from(stamp: Stamp) -> Self {
        Self {
            width: stamp.size.x,
            amounts: stamp.amounts.to_vec(),
        }
    }
}
