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
    fn new(
        owner: Arc<dyn Any + Send + Sync>,
        steps: impl Future<Output = ()> + Send + 'static,
    ) -> Self {
        Self {
            owner: Arc::downgrade(&owner),
            steps: SyncCell::new(Box::pin(steps)),
        }
    }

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
        let mut work = Work::new(owner.clone(), steps);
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

#[cfg(test)]
mod tests {
    use std::sync::OnceLock;

    use bevy::prelude::*;

    use super::*;
    use crate::model::{Layout, Request, Resolution, steps::pause};

    #[test]
    fn a_slice_ends_before_long_work_does_and_drops_work_that_nobody_waits_for() {
        let (endless, is_done) = (Arc::new(()), Arc::new(OnceLock::new()));
        let mut background = Background::default();
        let mark = is_done.clone();
        background.queue.extend([
            Work::new(endless.clone(), async {
                loop {
                    pause().await;
                }
            }),
            Work::new(is_done.clone(), async move { _ = mark.set(()) }),
        ]);
        background.run_slice();
        assert_eq!(is_done.get(), None);

        drop(endless);
        while !background.queue.is_empty() {
            background.run_slice();
        }
        assert_eq!(is_done.get(), Some(&()));
    }

    #[test]
    fn a_layout_pauses_in_proportion_to_its_triangles_and_to_its_texels() {
        let steps = |rings: u32, texels_per_metre: u32| {
            let mesh = Sphere::new(0.5).mesh().uv(2 * rings, rings);
            let request = Request::new(
                Resolution::TexelsPerKilometre(1000 * texels_per_metre),
                Vec3::ONE,
            );
            let mut layout = Box::pin(Layout::build(&mesh, request));
            std::iter::repeat_with(|| step(layout.as_mut()))
                .take_while(Option::is_none)
                .count()
        };
        // 90,000 triangles, and then 785,000 texels.
        assert!(steps(150, 20) > steps(8, 20) + 90_000 / 1000);
        assert!(steps(8, 500) > steps(8, 20) + 785_000 / 20_000);
    }
}
