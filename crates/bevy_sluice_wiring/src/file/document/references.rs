//! Rewrites the `element.output`s in expressions, and leaves the rest of each as it was typed.

use bevy_sluice_core::file::{FileError, RonDocument, Step};

use super::{CircuitDocument, Pin};
use crate::{
    OutputFormula,
    expression::{self, DEFAULT_RATE, Name},
};

impl CircuitDocument {
    /// `moved` gives each output that an element's expressions read its successor. One with none becomes a plain input.
    pub(super) fn rewrite_references<'a>(
        &'a self,
        text: &mut RonDocument,
        element: &str,
        moved: &dyn Fn(Pin<'a>) -> Option<Pin<'a>>,
    ) -> Result<(), FileError> {
        let sources: Vec<_> = self
            .implied()
            .filter(|[_, to]| to.0 == element)
            .map(|[from, _]| from)
            .collect();
        for path in self.expressions(element) {
            let old = self.text.string(&path).unwrap_or_default();
            let mut new = old.to_string();
            let parsed = expression::parse(&old, self.read.tick_rate.unwrap_or(DEFAULT_RATE));
            for reference in parsed.iter().flat_map(|parsed| &parsed.references).rev() {
                let named = (
                    reference.element.as_deref().unwrap_or(element),
                    reference.output.as_str(),
                );
                let Some(&pin) = sources.iter().find(|&&pin| pin == named) else {
                    continue;
                };
                let whole = reference.element_span.start..reference.output_span.end;
                let Some((owner, output)) = moved(pin) else {
                    new.replace_range(whole, &Name(pin.1).to_string());
                    continue;
                };
                if output != pin.1 {
                    new.replace_range(reference.output_span.clone(), &Name(output).to_string());
                }
                // `self` goes with an element that is renamed.
                let is_renamed_self = reference.element.is_none()
                    && self.wiring(owner).is_none()
                    && self.read.circuits.iter().all(|(name, _)| name != owner);
                if owner != pin.0 && !is_renamed_self {
                    new.replace_range(reference.element_span.clone(), &Name(owner).to_string());
                }
            }
            if new != old {
                text.set(&path, &RonDocument::quote(&new))?;
            }
        }
        Ok(())
    }

    /// The path of each expression of an element, those within a long form too.
    fn expressions(&self, element: &str) -> Vec<Vec<Step>> {
        let Some(wiring) = self.wiring(element) else {
            return Vec::new();
        };
        let from = |steps: &[Step]| [&["elements".into(), element.into()], steps].concat();
        let mut formulas: Vec<(Vec<Step>, &OutputFormula)> = Vec::new();
        formulas.extend(
            wiring
                .outputs
                .iter()
                .map(|(name, formula)| (from(&["outputs".into(), name.into()]), formula)),
        );
        for (index, action) in wiring.actions.iter().enumerate() {
            formulas.push((
                from(&["actions".into(), index.into(), "when".into()]),
                &action.when,
            ));
            for (place, effect) in action.effects.iter().enumerate() {
                for (value, formula) in effect.formulas() {
                    let mut path = from(&[
                        "actions".into(),
                        index.into(),
                        "effects".into(),
                        place.into(),
                    ]);
                    path.extend(effect.way_to(value).into_iter().map(Step::from));
                    formulas.push((path, formula));
                }
            }
        }
        let mut paths = Vec::new();
        while let Some((path, formula)) = formulas.pop() {
            if self.text.string(&path).is_some() {
                paths.push(path);
            } else {
                let within = formula.operands();
                formulas.extend(
                    within.map(|(step, operand)| ([&path[..], &[step.into()]].concat(), operand)),
                );
            }
        }
        paths
    }
}
