//! Runs long work without holding up a frame: on another thread, or in a browser for a part of each frame.

use std::{
    any::Any,
    collections::VecDeque,
    pin::Pin,
    sync::{Arc, Weak},
    time::Duration,
};

use bevy::{
    platform::{cell::SyncCell, time::Instant},
    tasks::AsyncComputeTaskPool,
};

use crate::model::steps::step;

/// In a browser, Bevy's background tasks run on the page's own thread.
pub(super) const IS_ON_MAIN_THREAD: bool = cfg!(target_family = "wasm");

/// The least time that a frame gives to the work.
const SLICE: Duration = Duration::from_millis(8);

/// A slow frame gives as long as it took, up to this, so that a slow machine does not wait for minutes.
const LONGEST_SLICE: Duration = Duration::from_millis(50);

struct Work {
    owner: Weak<dyn Any + Send + Sync>,
    steps: SyncCell<Pin<Box<dyn Future<Output = ()> + Send>>>,
}

impl Work {
    /// Takes a step, and says whether that was the last. Work whose owner is gone ends, so that no other waits for it.
    fn advance(&mut self) -> bool {
        self.owner.strong_count() == 0 || step(self.steps.get().as_mut()).is_some()
    }
}

#[derive(Default)]
pub(super) struct Background {
    queue: VecDeque<Work>,
    /// When the last slice ended, if it left work to do.
    paused_at: Option<Instant>,
}

impl Background {
    /// Starts work that is made of [steps](crate::model::steps).
    pub fn start(
        &mut self,
        owner: &Arc<impl Any + Send + Sync>,
        steps: impl Future<Output = ()> + Send + 'static,
    ) {
        let mut work = Work {
            owner: Arc::downgrade(&(owner.clone() as Arc<dyn Any + Send + Sync>)),
            steps: SyncCell::new(Box::pin(steps)),
        };
        if IS_ON_MAIN_THREAD {
            self.queue.push_back(work);
        } else {
            let task = async move { while !work.advance() {} };
            AsyncComputeTaskPool::get().spawn(task).detach();
        }
    }

    pub fn run_slice(&mut self) {
        let frame = self.paused_at.map_or(SLICE, |paused| paused.elapsed());
        let end = Instant::now() + frame.clamp(SLICE, LONGEST_SLICE);
        while Instant::now() < end
            && let Some(work) = self.queue.front_mut()
        {
            if work.advance() {
                self.queue.pop_front();
            }
        }
        self.paused_at = (!self.queue.is_empty()).then(Instant::now);
    }
}
