//! A captured picture, and ways to measure it.

use std::path::Path;

use bevy::prelude::*;
use image::RgbImage;

/// An sRGB picture.
#[derive(Clone, PartialEq)]
pub struct Picture(pub(crate) RgbImage);

impl Picture {
    /// Reads a PNG.
    pub fn open(path: &Path) -> Result<Self, String> {
        image::open(path)
            .map(|image| Self(image.to_rgb8()))
            .map_err(|error| format!("{}: {error}", path.display()))
    }

    /// Writes a PNG, whatever the path's ending.
    pub fn save(&self, path: &Path) -> Result<(), String> {
        self.0
            .save_with_format(path, image::ImageFormat::Png)
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.0.dimensions().into()
    }

    /// One pixel in linear RGB.
    pub fn at(&self, pixel: UVec2) -> Vec3 {
        LinearRgba::from(Srgba::from_u8_array_no_alpha(self.0[(pixel.x, pixel.y)].0)).to_vec3()
    }

    /// The pixels of an area, which is given in shares of the width and height.
    pub fn pixels(&self, area: Rect) -> impl Iterator<Item = UVec2> + use<> {
        let [low, high] = [area.min, area.max].map(|corner| {
            (corner.clamp(Vec2::ZERO, Vec2::ONE) * self.size().as_vec2())
                .round()
                .as_uvec2()
        });
        assert!(low.cmplt(high).all(), "{area:?} holds no pixel");
        (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| UVec2::new(x, y)))
    }

    /// The mean of `measure` over an area's pixels.
    pub fn average(&self, area: Rect, measure: impl Fn(UVec2) -> f32) -> f32 {
        self.pixels(area).map(measure).sum::<f32>() / self.pixels(area).count() as f32
    }

    /// An area's mean colour in linear RGB.
    pub fn mean(&self, area: Rect) -> Vec3 {
        Vec3::from([0, 1, 2].map(|channel| self.average(area, |pixel| self.at(pixel)[channel])))
    }

    /// The share of an area whose linear colour passes `test`.
    pub fn share(&self, area: Rect, test: impl Fn(Vec3) -> bool) -> f32 {
        self.average(area, |pixel| f32::from(test(self.at(pixel))))
    }

    /// The standard deviation of an area's green.
    pub fn contrast(&self, area: Rect) -> f32 {
        let mean = self.mean(area).y;
        self.average(area, |pixel| {
            (self.at(pixel).y - mean) * (self.at(pixel).y - mean)
        })
        .sqrt()
    }

    /// The share of an area in which two pictures differ by more than two levels of 255.
    pub fn changed(&self, other: &Self, area: Rect) -> f32 {
        self.average(area, |pixel| {
            let [ours, theirs] = [self, other].map(|picture| picture.0[(pixel.x, pixel.y)].0);
            f32::from(ours.iter().zip(theirs).any(|(a, b)| a.abs_diff(b) > 2))
        })
    }
}
