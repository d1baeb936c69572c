//! A sheet's stains as a checkpoint keeps them. Only strips with a stain are copied, and what has not changed since
//! the last copy is shared with it.

use std::{array, sync::Arc};

use super::{Grid, Ledger, Sheet, frame::STRIP, simd::StripMask, strips::StripSet};
use crate::Liquid;

/// The texels of a block, which is what two copies share or do not.
const BLOCK: usize = 64 * STRIP;

pub(crate) struct SheetCopy {
    pub id: u64,
    fingerprint: u64,
    is_untouched: bool,
    /// Each block's stained strips, in rising order. None is empty.
    blocks: Vec<Arc<[StripCopy]>>,
    wet_strips: StripSet,
    dry_strips: StripSet,
    palette: Vec<Liquid>,
    ledger: Ledger,
    clock: u32,
}

#[derive(PartialEq, Default)]
struct StripCopy {
    first: usize,
    wet: [u8; STRIP],
    liquid: [u8; STRIP],
    age: [u16; STRIP],
    dry: [u16; STRIP],
    dry_liquid: [u8; STRIP],
    heads: StripMask,
}

impl StripCopy {
    fn of(grid: &Grid, first: usize) -> Self {
        fn lanes<T: Copy>(plane: &[T], first: usize) -> [T; STRIP] {
            let strip = &plane[first..first + STRIP];
            array::from_fn(|lane| strip[lane])
        }
        Self {
            first,
            wet: lanes(&grid.wet, first),
            liquid: lanes(&grid.liquid, first),
            age: lanes(&grid.age, first),
            dry: lanes(&grid.dry, first),
            dry_liquid: lanes(&grid.dry_liquid, first),
            heads: grid.heads[first / STRIP],
        }
    }

    fn put_in(&self, grid: &mut Grid) {
        if *self != Self::of(grid, self.first) {
            let strip = self.first..self.first + STRIP;
            grid.wet[strip.clone()].copy_from_slice(&self.wet);
            grid.liquid[strip.clone()].copy_from_slice(&self.liquid);
            grid.age[strip.clone()].copy_from_slice(&self.age);
            grid.dry[strip.clone()].copy_from_slice(&self.dry);
            grid.dry_liquid[strip].copy_from_slice(&self.dry_liquid);
            grid.heads[self.first / STRIP] = self.heads;
            grid.unshaded.insert(self.first);
        }
    }
}

impl Grid {
    pub(super) fn stained_strips(&self) -> StripSet {
        let mut stained = self.wet_strips.clone();
        stained.insert_all(&self.dry_strips);
        stained
    }
}

impl Sheet {
    /// The copy that it was last made into or restored from, if it has not changed since. Every change to a texel
    /// moves the ledger or the clock, and neither goes back.
    fn current_copy(&self) -> Option<Arc<SheetCopy>> {
        let grid = &self.grid;
        grid.last_copy.upgrade().filter(|copy| {
            (copy.id, copy.ledger, copy.clock, &copy.palette)
                == (self.id, grid.ledger, grid.clock, &grid.palette)
        })
    }

    pub fn copy(&mut self) -> Arc<SheetCopy> {
        if let Some(copy) = self.current_copy() {
            return copy;
        }
        let (grid, last) = (&self.grid, self.grid.last_copy.upgrade());
        let mut old = last.iter().flat_map(|last| &last.blocks).peekable();
        let stained: Vec<usize> = grid.stained_strips().iter().collect();
        let blocks = stained
            .chunk_by(|a, b| a / BLOCK == b / BLOCK)
            .map(|strips| {
                while old.next_if(|old| old[0].first < strips[0]).is_some() {}
                let now = || strips.iter().map(|&first| StripCopy::of(grid, first));
                match old.peek() {
                    Some(&old)
                        if old.len() == strips.len()
                            && now().zip(old.iter()).all(|(now, old)| now == *old) =>
                    {
                        old.clone()
                    }
                    _ => now().collect(),
                }
            });
        let copy = Arc::new(SheetCopy {
            id: self.id,
            fingerprint: self.layout.fingerprint,
            is_untouched: grid.is_untouched(),
            blocks: blocks.collect(),
            wet_strips: grid.wet_strips.clone(),
            dry_strips: grid.dry_strips.clone(),
            palette: grid.palette.clone(),
            ledger: grid.ledger,
            clock: grid.clock,
        });
        *self.grid.last_copy = Arc::downgrade(&copy);
        copy
    }

    /// Goes back to a copy, and has only what differs shaded again. With none that fits, it is left clean.
    pub fn restore(&mut self, copy: Option<&Arc<SheetCopy>>) {
        let Some(copy) = copy.filter(|copy| copy.fingerprint == self.layout.fingerprint) else {
            if !self.grid.is_untouched() {
                self.grid = Grid::default();
            }
            return;
        };
        if self
            .current_copy()
            .is_some_and(|current| Arc::ptr_eq(&current, copy))
        {
            return;
        }

        let grid = &mut self.grid;
        // Bare texels may still hold the number of a liquid that the copy does not know.
        if grid.palette != copy.palette || copy.is_untouched {
            *grid = Grid {
                palette: copy.palette.clone(),
                ..Grid::default()
            };
        }
        if !copy.is_untouched {
            grid.allocate(self.layout.frame());
            for first in grid.stained_strips().iter() {
                if !copy.wet_strips.contains(first) && !copy.dry_strips.contains(first) {
                    StripCopy {
                        first,
                        ..Default::default()
                    }
                    .put_in(grid);
                }
            }
            copy.blocks
                .iter()
                .flat_map(|block| block.iter())
                .for_each(|strip| strip.put_in(grid));
            grid.wet_strips.clone_from(&copy.wet_strips);
            grid.dry_strips.clone_from(&copy.dry_strips);
        }
        (grid.ledger, grid.clock) = (copy.ledger, copy.clock);
        *grid.last_copy = Arc::downgrade(copy);
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::{IVec2, UVec2};

    use super::*;
    use crate::model::Layout;

    fn pour(sheet: &mut Sheet, place: IVec2, liquid: Liquid) {
        let frame = sheet.layout.frame();
        sheet.grid.allocate(frame);
        let number = sheet.grid.number_of(liquid).unwrap();
        sheet
            .grid
            .pour(frame.checked_index(place).unwrap(), number, 100, 0);
    }

    #[test]
    fn copies_share_all_that_has_not_changed_and_each_comes_back_whole() {
        let mut sheet = Sheet::new(0, Arc::new(Layout::bare(UVec2::splat(256))));
        let places = [IVec2::new(3, 3), IVec2::new(200, 200), IVec2::new(9, 100)];
        let amounts = |sheet: &Sheet| places.map(|place| sheet.texel(place.as_uvec2()).wet);
        let clean = sheet.copy();
        pour(&mut sheet, places[0], Liquid::WATER);
        pour(&mut sheet, places[1], Liquid::WATER);
        let first = sheet.copy();
        assert!(Arc::ptr_eq(&first, &sheet.copy()));

        pour(&mut sheet, places[1], Liquid::WATER);
        let second = sheet.copy();
        assert!(
            Arc::ptr_eq(&first.blocks[0], &second.blocks[0])
                && !Arc::ptr_eq(&first.blocks[1], &second.blocks[1])
        );

        for liquid in [Liquid::WATER, Liquid::OIL] {
            for (copy, expected) in [
                (&first, [100, 100, 0]),
                (&clean, [0; 3]),
                (&second, [100, 200, 0]),
            ] {
                pour(&mut sheet, places[2], liquid);
                sheet.restore(Some(copy));
                assert_eq!(amounts(&sheet), expected);
                assert_eq!(
                    sheet.grid.ledger.wet,
                    expected.map(u64::from).iter().sum::<u64>()
                );
            }
        }
    }
}
