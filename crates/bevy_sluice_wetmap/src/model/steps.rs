//! Long work in short steps. It is written as a future that pauses often and waits for nothing, so whoever runs it
//! can stop between two steps: for good, or until the next frame.

use std::{
    pin::{Pin, pin},
    task::{Context, Poll, Waker},
};

pub(crate) use bevy::tasks::futures_lite::future::yield_now as pause;

/// Pauses before one in `period` of a loop's turns.
pub(crate) async fn pause_every(period: usize, turn: usize) {
    if turn.is_multiple_of(period) {
        pause().await;
    }
}

/// Runs up to the next pause, and gives the result if that is the end.
pub(crate) fn step<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Runs all the steps now.
pub(crate) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = step(work.as_mut()) {
            return result;
        }
    }
}
