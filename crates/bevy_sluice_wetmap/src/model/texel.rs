//! What one texel holds, and how two amounts meet.

/// Which liquid a layer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Liquid(pub(super) u8);

impl Liquid {
    /// Blood, which darkens, dulls and cracks as it dries.
    pub const BLOOD: Self = Self(0);
}

/// One texel: a wet layer over a dry one. An amount of 255 is full coverage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texel {
    /// The amount in the wet layer.
    pub wet: u8,
    /// What the wet layer is.
    pub liquid: Liquid,
    /// The wet layer's age in ticks.
    pub age: u16,
    /// The amount in the dry layer, where coats add up.
    pub dry: u16,
}

/// Amounts that meet on one texel.
#[derive(Clone, Copy, Default)]
pub(super) struct Mixture {
    pub amount: u8,
    largest: u8,
    liquid: Liquid,
    /// The sum of amount times age.
    age_mass: u32,
}

impl Mixture {
    /// The caller keeps the sum within a byte. Of two equal parts the first names the liquid.
    pub fn add(&mut self, amount: u8, liquid: Liquid, age: u16) {
        self.amount += amount;
        self.age_mass += u32::from(amount) * u32::from(age);
        if amount > self.largest {
            (self.largest, self.liquid) = (amount, liquid);
        }
    }

    /// Joins this with what the texel already holds, which wins a tie.
    pub fn settle_on(mut self, texel: &mut Texel) {
        if self.largest == texel.wet {
            self.liquid = texel.liquid;
        }
        self.add(texel.wet, texel.liquid, texel.age);
        let amount = u32::from(self.amount);
        texel.wet = self.amount;
        texel.liquid = self.liquid;
        texel.age = (self.age_mass + amount / 2)
            .checked_div(amount)
            .unwrap_or(0) as u16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meet(held: (u8, u8, u16), arriving: (u8, u8, u16)) -> (u8, u8, u16) {
        let mut texel = Texel {
            wet: held.0,
            liquid: Liquid(held.1),
            age: held.2,
            dry: 0,
        };
        let mut mixture = Mixture::default();
        mixture.add(arriving.0, Liquid(arriving.1), arriving.2);
        mixture.settle_on(&mut texel);
        (texel.wet, texel.liquid.0, texel.age)
    }

    #[test]
    fn age_is_the_rounded_weighted_mean_and_the_larger_names_the_liquid() {
        assert_eq!(meet((100, 1, 1000), (50, 2, 0)), (150, 1, 667));
        assert_eq!(meet((50, 1, 1000), (100, 2, 0)), (150, 2, 333));
        assert_eq!(meet((50, 1, 10), (50, 2, 20)), (100, 1, 15));
        assert_eq!(meet((0, 1, 0), (1, 2, 900)), (1, 2, 900));
    }
}
