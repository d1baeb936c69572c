//! Each texel's place in its liquid's table.

use fearless_simd::{mask16x32, u8x32, u16x32};

use super::Drying;
use crate::model::{Grid, frame::STRIP, simd::*, strips::ones};

/// The entries of one strip. Each has the stage in its high byte, and the amount in its low one.
///
/// Those of many strips are made before any is read, since reading parts of a vector that was just written is slow.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::model) struct Entries([u64; STRIP / 4]);

impl Entries {
    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> u16 {
        (self.0[lane / 4] >> (16 * (lane % 4))) as u16
    }
}

impl Grid {
    #[inline(always)]
    pub(in crate::model) fn entries<S: Simd>(
        &self,
        simd: S,
        strip: usize,
        liquids: &[Drying],
    ) -> Entries {
        let ages = u16x32::from_slice(simd, &self.age[span(strip, STRIP)]);
        let mut stages = ages;
        if let [only] = liquids {
            stages = only.stages(ages);
        } else {
            let mut left = StripMask::MAX;
            while left != 0 {
                let (liquid, lanes) = self.first_liquid(simd, strip, left);
                let is_own = mask16x32::from_bitmask(simd, lanes.into());
                stages = is_own.select(liquids[liquid].stages(ages), stages);
                left ^= lanes;
            }
        }
        let (low, high) = u8x32::from_slice(simd, &self.wet[span(strip, STRIP)]).widen();
        Entries(bytemuck::cast((stages | low.combine(high)).to_array()))
    }

    /// The first liquid among some lanes, and those that hold it. Bare lanes go with it, since an amount of 0 is
    /// bare in every table.
    #[inline(always)]
    pub(super) fn first_liquid<S: Simd>(
        &self,
        simd: S,
        strip: usize,
        lanes: StripMask,
    ) -> (usize, StripMask) {
        let (wet, liquids) = (
            &self.wet[span(strip, STRIP)],
            &self.liquid[span(strip, STRIP)],
        );
        let bare = u8x32::from_slice(simd, wet).simd_eq(0).to_bitmask() as StripMask;
        let Some(lane) = ones((lanes & !bare).into()).next() else {
            return (0, lanes);
        };
        let same = u8x32::from_slice(simd, liquids).simd_eq(liquids[lane]);
        (
            liquids[lane].into(),
            lanes & (bare | same.to_bitmask() as StripMask),
        )
    }
}
