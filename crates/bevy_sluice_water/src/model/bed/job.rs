//! Makes a bed a little at a time. Work is counted and never timed, so every run ends on the same tick.
//!
//! A unit of work is about 10 ns. The builder is an `async fn` only so that it can stop anywhere and go on later.

use std::{
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll, Waker},
};

use bevy::{platform::cell::SyncCell, tasks::futures_lite::future::yield_now};

use super::{Bed, Site, Survey, builder::Builder};
use crate::model::Area;

#[derive(Default)]
struct Exchange {
    budget: i64,
    /// A survey that waits for its triangles, and one that has them.
    asked: Option<Survey>,
    answered: Option<Survey>,
    /// What has changed since the job began.
    edits: Vec<Area>,
}

/// The builder's side of a job.
#[derive(Clone, Default)]
pub(super) struct Meter(Arc<Mutex<Exchange>>);

impl Meter {
    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops until the next tick if this has used up the budget.
    pub async fn spend(&self, work: usize) {
        self.exchange().budget -= work as i64;
        if self.exchange().budget <= 0 {
            yield_now().await;
        }
    }

    /// Takes over the edits that have come since the job began.
    pub fn take_edits(&self) -> Vec<Area> {
        std::mem::take(&mut self.exchange().edits)
    }

    /// Has the terrain's triangles added to a survey.
    pub async fn fill(&self, survey: Survey) -> Survey {
        self.exchange().asked = Some(survey);
        yield_now().await;
        self.exchange()
            .answered
            .take()
            .expect("a job goes on only once its survey is filled")
    }
}

pub(crate) struct BedJob {
    meter: Meter,
    builder: SyncCell<Pin<Box<dyn Future<Output = Bed> + Send>>>,
}

impl BedJob {
    /// Measures the `edits` of `old` anew. With `is_relaid`, all breakers and shelter are laid out anew too.
    pub fn new(old: Arc<Bed>, site: Site, edits: Vec<Area>, is_relaid: bool) -> Self {
        let meter = Meter::default();
        let builder = Builder {
            site,
            meter: meter.clone(),
        };
        Self {
            meter,
            builder: SyncCell::new(Box::pin(builder.build(old, edits, is_relaid))),
        }
    }

    /// Works while there is budget. `fill` adds some of the terrain to a survey, and says whether that was the last.
    /// The job may take over `edits`.
    pub fn run(
        &mut self,
        budget: &mut i64,
        edits: &mut Vec<Area>,
        mut fill: impl FnMut(&mut Survey, &mut i64) -> bool,
    ) -> Option<Bed> {
        while *budget > 0 {
            let mut exchange = self.meter.exchange();
            if let Some(survey) = &mut exchange.asked {
                if fill(survey, budget) {
                    exchange.answered = exchange.asked.take();
                }
                continue;
            }
            (exchange.budget, exchange.edits) = (*budget, std::mem::take(edits));
            drop(exchange);
            let state = self
                .builder
                .get()
                .as_mut()
                .poll(&mut Context::from_waker(Waker::noop()));
            *budget = self.meter.exchange().budget;
            *edits = self.meter.take_edits();
            if let Poll::Ready(bed) = state {
                return Some(bed);
            }
        }
        None
    }
}
