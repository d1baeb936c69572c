//! The liquid on one layout.

use super::{
    frame::{Frame, STRIP},
    ledger::Ledger,
    simd::StripMask,
    strips::StripSet,
    texel::Texel,
    unshared::Unshared,
};
use crate::Liquid;

/// A coat of this amount hides the dry liquid under it.
const COVERING_COAT: u16 = 24;

/// One plane for each field of a texel. They are empty until the first paint.
///
/// Where a layer's amount is 0, its age is 0 and its liquid means nothing.
#[derive(Clone, Default)]
pub(crate) struct Grid {
    pub(super) wet: Vec<u8>,
    pub(super) liquid: Vec<u8>,
    pub(super) age: Vec<u16>,
    pub(super) dry: Vec<u16>,
    pub(super) dry_liquid: Vec<u8>,
    /// A bit for each texel that is drawn as the head of a run, by strip.
    pub(super) heads: Vec<StripMask>,
    /// What the numbers in the liquid planes stand for.
    pub(super) palette: Vec<Liquid>,
    pub(super) ledger: Ledger,
    /// Counts the ticks with anything wet, and paces whatever happens on only some of them.
    pub(super) clock: u32,
    pub(super) wet_strips: StripSet,
    /// It may also hold strips that were washed clean.
    pub(super) dry_strips: StripSet,
    pub(super) unshaded: StripSet,
    /// Whether some pictures show this very grid.
    pub(super) is_shown: Unshared<bool>,
    /// The last copy that it was made into or restored from.
    pub(super) last_copy: Unshared<std::sync::Weak<super::SheetCopy>>,
}

impl Grid {
    pub fn ledger(&self) -> Ledger {
        self.ledger
    }

    pub fn palette(&self) -> &[Liquid] {
        &self.palette
    }

    pub fn is_untouched(&self) -> bool {
        self.dry.is_empty()
    }

    pub fn is_shown(&self) -> bool {
        *self.is_shown
    }

    pub fn needs_shading(&self) -> bool {
        !self.unshaded.is_empty()
    }

    /// A measure of what a tick costs.
    pub fn wet_strip_count(&self) -> usize {
        self.wet_strips.count()
    }

    /// A measure of what shading costs.
    pub fn unshaded_strip_count(&self) -> usize {
        self.unshaded.count()
    }

    pub(super) fn allocate(&mut self, frame: Frame) {
        let texels = frame.plane_len();
        if self.wet.is_empty() {
            (self.wet, self.liquid, self.age) = (vec![0; texels], vec![0; texels], vec![0; texels]);
        }
        if self.dry.is_empty() {
            (self.dry, self.dry_liquid) = (vec![0; texels], vec![0; texels]);
            self.heads = vec![0; frame.strip_count()];
            for set in [
                &mut self.wet_strips,
                &mut self.dry_strips,
                &mut self.unshaded,
            ] {
                set.fit(frame.strip_count());
            }
        }
    }

    /// Gives back the planes of the wet layer, which must be blank. [`Self::allocate`] brings them again.
    pub(super) fn shed_wet_layer(&mut self) {
        (self.wet, self.liquid, self.age) = Default::default();
        self.wet_strips.clear();
    }

    /// The number for a liquid, or `None` if 256 others lie on the grid.
    pub(super) fn number_of(&mut self, liquid: Liquid) -> Option<u8> {
        if let Some(known) = self.palette.iter().position(|&known| known == liquid) {
            return Some(known as u8);
        }
        if let Ok(next) = u8::try_from(self.palette.len()) {
            self.palette.push(liquid);
            return Some(next);
        }
        let mut is_used = [false; 256];
        for index in (self.wet_strips.iter().chain(self.dry_strips.iter()))
            .flat_map(|strip| strip..strip + STRIP)
        {
            is_used[usize::from(self.liquid[index])] |= self.wet[index] > 0;
            is_used[usize::from(self.dry_liquid[index])] |= self.dry[index] > 0;
        }
        let free = is_used.iter().position(|is_used| !is_used)?;
        self.palette[free] = liquid;
        Some(free as u8)
    }

    /// Accounts for paint that cannot land.
    pub(super) fn refuse(&mut self, amount: u8) {
        self.ledger.painted += u64::from(amount);
        self.ledger.refused += u64::from(amount);
    }

    /// The wet amount, also where that layer has no planes.
    #[inline]
    pub(super) fn wet_at(&self, index: usize) -> u8 {
        self.wet.get(index).copied().unwrap_or(0)
    }

    pub(super) fn texel(&self, index: usize) -> Texel {
        if self.is_untouched() {
            return Texel::default();
        }
        let (wet, dry) = (self.wet_at(index), self.dry[index]);
        let name = |numbers: &[u8]| self.palette[usize::from(numbers[index])];
        Texel {
            wet,
            liquid: (wet > 0).then(|| name(&self.liquid)),
            age: if wet > 0 { self.age[index] } else { 0 },
            dry,
            dry_liquid: (dry > 0).then(|| name(&self.dry_liquid)),
        }
    }

    /// Adds liquid to a texel of the surface.
    pub(super) fn pour(&mut self, index: usize, liquid: u8, amount: u8, age: u16) {
        let taken = amount.min(u8::MAX - self.wet[index]);
        self.join(index, taken, liquid, age);
        self.ledger.painted += u64::from(amount);
        self.ledger.wet += u64::from(taken);
        self.ledger.refused += u64::from(amount - taken);
    }

    /// Washes off as much as is about to be poured, or all that is wet.
    pub(super) fn rinse(&mut self, index: usize, amount: u8, is_all: bool) {
        let washed = if is_all {
            self.wet[index]
        } else {
            amount.min(self.wet[index])
        };
        self.take(index, washed);
        self.ledger.wet -= u64::from(washed);
        self.ledger.washed += u64::from(washed);
    }

    /// The age becomes the weighted mean, and the larger amount names the liquid. The caller sees to the room.
    pub(super) fn join(&mut self, index: usize, amount: u8, liquid: u8, age: u16) {
        if amount == 0 {
            return;
        }
        let (held, total) = (self.wet[index], u32::from(self.wet[index] + amount));
        let age_mass =
            u32::from(held) * u32::from(self.age[index]) + u32::from(amount) * u32::from(age);
        self.wet[index] += amount;
        self.age[index] = ((age_mass + total / 2) / total) as u16;
        if amount > held {
            self.liquid[index] = liquid;
        }
        self.wet_strips.insert(index);
        self.unshaded.insert(index);
    }

    /// Takes liquid off a texel, for the caller to account for.
    pub(super) fn take(&mut self, index: usize, amount: u8) {
        self.wet[index] -= amount;
        if self.wet[index] == 0 {
            self.age[index] = 0;
            if self.dry[index] == 0 {
                self.take_head(index);
            }
        }
        self.unshaded.insert(index);
    }

    pub(super) fn take_head(&mut self, index: usize) -> bool {
        let (heads, bit) = (&mut self.heads[index / STRIP], 1 << (index % STRIP));
        let was_head = std::mem::replace(heads, *heads & !bit) & bit != 0;
        if was_head {
            self.unshaded.insert(index);
        }
        was_head
    }

    /// Adds to the dry layer. After some 250 coats that is full, and the rest counts as soaked.
    pub(super) fn coat(&mut self, index: usize, liquid: u8, amount: u8) {
        let coat = u16::from(amount).min(u16::MAX - self.dry[index]);
        if u16::from(amount) >= self.dry[index].min(COVERING_COAT) {
            self.dry_liquid[index] = liquid;
        }
        self.dry[index] += coat;
        self.dry_strips.insert(index);
        self.unshaded.insert(index);
        self.ledger.dried += u64::from(coat);
        self.ledger.soaked += u64::from(u16::from(amount) - coat);
    }

    /// Washes up to so much out of the dry layer.
    pub(super) fn wash_dry(&mut self, index: usize, most: u16) {
        let washed = most.min(self.dry[index]);
        if washed > 0 {
            self.dry[index] -= washed;
            self.ledger.dried -= u64::from(washed);
            self.ledger.washed += u64::from(washed);
            self.unshaded.insert(index);
        }
    }

    /// Washes up to so much out of the dry layer. What is wet goes eight times as fast.
    pub(super) fn wash(&mut self, index: usize, amount: u8) {
        self.wash_dry(index, amount.into());
        if amount > 0 && self.wet_at(index) > 0 {
            self.rinse(index, amount.saturating_mul(8), false);
        }
    }

    /// Takes a share of both layers off a texel. The dry layer loses as much as a film of that share would hold, or more.
    pub(super) fn clean(&mut self, index: usize, amount: u8) {
        let share_of = |held: u32| (held * u32::from(amount)).div_ceil(255);
        self.wash_dry(index, share_of(self.dry[index].max(255).into()) as u16);
        self.rinse(index, share_of(self.wet[index].into()) as u8, false);
    }

    /// Marks the head of a run, which swallows any that it comes near.
    pub(super) fn put_head(&mut self, index: usize, frame: Frame) {
        for row in (0..5).map(|row| index + row * frame.stride - 2 * frame.stride) {
            self.take_heads(row.saturating_sub(2), 5);
        }
        self.heads[index / STRIP] |= 1 << (index % STRIP);
    }

    /// Removes the heads from a few texels of a row.
    fn take_heads(&mut self, first: usize, count: usize) {
        let lanes = ((1_u64 << count) - 1) << (first % STRIP);
        for (strip, lanes) in [
            (first, lanes as StripMask),
            (first + STRIP, (lanes >> STRIP) as StripMask),
        ] {
            if self.heads[strip / STRIP] & lanes != 0 {
                self.heads[strip / STRIP] &= !lanes;
                self.unshaded.insert(strip);
            }
        }
    }

    pub fn clear(&mut self) {
        self.mark_stains_unshaded();
        self.wet_strips.drain(|strip| {
            self.wet[strip..strip + STRIP].fill(0);
            self.age[strip..strip + STRIP].fill(0);
            self.heads[strip / STRIP] = 0;
        });
        self.dry_strips.drain(|strip| {
            self.dry[strip..strip + STRIP].fill(0);
            self.heads[strip / STRIP] = 0;
        });
        self.ledger = self.ledger.after_clearing();
    }

    /// Has every stain shaded again, for new images or a new look.
    pub fn mark_stains_unshaded(&mut self) {
        self.unshaded.insert_all(&self.wet_strips);
        self.unshaded.insert_all(&self.dry_strips);
    }
}
