//! Messages that a replayed tick does not send twice.

use std::hash::{BuildHasher, Hash};

use bevy::{
    ecs::system::SystemParam,
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};

use super::{SluiceTick, Timeline};

/// A message that the tick sends.
pub trait TickMessage: Message + Clone {
    /// What makes two messages of one tick the same event. It leaves out figures, which a corrected input changes a little.
    fn subject(&self) -> impl Hash;
}

#[derive(Resource)]
pub(crate) struct MessageLog<M: Message> {
    /// The messages of the latest run that had any, each with whether it was held back.
    latest: Vec<(M, bool)>,
    latest_run: u64,
    /// What has been sent, by era, tick and subject.
    sent: HashMap<[u64; 3], Tally>,
}

#[derive(Default)]
struct Tally {
    sent: u32,
    /// How many of them the run `run` has come to.
    reached: u32,
    run: u64,
}

impl<M: Message> Default for MessageLog<M> {
    fn default() -> Self {
        Self {
            latest: Vec::new(),
            latest_run: 0,
            sent: default(),
        }
    }
}

/// Every message of one kind that this tick has had so far, also on a replay.
///
/// A `MessageReader` does not get an event again when a rollback replays its tick, which suits sounds and sparks.
/// Game logic that is rolled back needs it each time, and reads it here after the stage that sends it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// # #[derive(Message)] struct Impact;
/// # #[derive(Resource)] struct Health(usize);
/// fn hurt(impacts: TickMessages<Impact>, mut health: ResMut<Health>) {
///     health.0 = health.0.saturating_sub(impacts.iter().count());
/// }
/// ```
#[derive(SystemParam)]
pub struct TickMessages<'w, M: Message> {
    log: Res<'w, MessageLog<M>>,
    timeline: Res<'w, Timeline>,
}

impl<M: Message> TickMessages<'_, M> {
    /// The messages, in the order that they came.
    pub fn iter(&self) -> impl Iterator<Item = &M> {
        self.entries().map(|(message, _)| message)
    }

    /// Those that no `MessageReader` gets.
    #[doc(hidden)]
    pub fn held_back(&self) -> impl Iterator<Item = &M> {
        self.entries()
            .filter_map(|(message, is_held_back)| is_held_back.then_some(message))
    }

    fn entries(&self) -> impl Iterator<Item = &(M, bool)> {
        let is_current = self.log.latest_run == self.timeline.runs;
        self.log.latest.iter().take_while(move |_| is_current)
    }
}

/// A `MessageWriter` that holds back what an earlier run of this tick has sent.
#[derive(SystemParam)]
pub struct TickWriter<'w, M: Message> {
    writer: MessageWriter<'w, M>,
    log: ResMut<'w, MessageLog<M>>,
    timeline: Res<'w, Timeline>,
    tick: Res<'w, SluiceTick>,
}

impl<M: TickMessage> TickWriter<'_, M> {
    /// Sends one message.
    pub fn write(&mut self, message: M) {
        let (log, timeline, tick) = (&mut *self.log, &*self.timeline, self.tick.0);
        if std::mem::replace(&mut log.latest_run, timeline.runs) != timeline.runs {
            log.latest.clear();
            if log.sent.len() * 2 > log.sent.capacity() {
                log.sent.retain(|&[era, then, _], _| {
                    era == timeline.era && then.abs_diff(tick) <= Timeline::LONGEST_REPLAY
                });
                // With room to spare, the next sweep is as far off as this one was dear.
                log.sent.reserve(3 * log.sent.len());
            }
        }

        let mut is_held_back = false;
        if timeline.has_checkpoints {
            let subject = FixedHasher.hash_one(message.subject());
            let tally = log.sent.entry([timeline.era, tick, subject]).or_default();
            if std::mem::replace(&mut tally.run, timeline.runs) != timeline.runs {
                tally.reached = 0;
            }
            tally.reached += 1;
            is_held_back = timeline.is_replay() && tally.reached <= tally.sent;
            tally.sent = tally.sent.max(tally.reached);
        }
        if !is_held_back {
            self.writer.write(message.clone());
        }
        log.latest.push((message, is_held_back));
    }

    /// Sends several.
    pub fn write_batch(&mut self, messages: impl IntoIterator<Item = M>) {
        messages.into_iter().for_each(|message| self.write(message));
    }
}
