//! Seats elements in batches, knows which are awake, and runs those singly or by their batch's plan.
//!
//! A plan runs sleeping elements too, which changes nothing: an element sleeps only once another tick would
//! leave it as it is. An edited element drops out of the plan and runs singly. The plan is made again only when
//! a fair share of it is out of date, so that over time an edit costs in proportion to its own code.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    evaluate::Machine,
    op::Op,
    plan::{MOST_OPS, Plan, Planner},
    seats::{SEATS, Seats},
    slab::put,
    worklist::Worklist,
};

/// A batch with so many steps takes no more elements, and an element with more is in no plan.
const FULL: usize = MOST_OPS / 2;

/// A step that runs singly costs about as much as this many in a plan.
const SINGLE_COST: usize = 16;

/// A plan is made again when one step in so many has come or gone.
const STALE_SHARE: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Stage {
    Compute,
    Dispatch,
}

const STAGES: [Stage; 2] = [Stage::Compute, Stage::Dispatch];

/// An element's place.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Seat(u32);

impl Seat {
    /// It is in no batch, so waking it does nothing.
    pub const NONE: Self = Self(u32::MAX);

    fn split(self) -> (usize, usize) {
        (self.0 as usize / SEATS, self.0 as usize % SEATS)
    }
}

/// An element's code: that of its outputs, and then that of its actions.
#[derive(Clone, Default)]
pub(super) struct Code {
    ops: Option<Arc<[Op]>>,
    first_action: usize,
}

impl Code {
    pub fn new(ops: &[Op], first_action: usize) -> Self {
        Self {
            ops: Some(ops.into()),
            first_action,
        }
    }

    #[inline]
    pub fn all(&self) -> &[Op] {
        self.ops.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn of(&self, stage: Stage) -> &[Op] {
        match stage {
            Stage::Compute => &self.all()[..self.first_action],
            Stage::Dispatch => &self.all()[self.first_action..],
        }
    }

    /// The steps that it would add to a plan.
    fn planned_len(&self) -> usize {
        let len = self.all().len();
        if len <= FULL { len } else { 0 }
    }
}

#[derive(Clone, Default)]
struct Batch {
    stages: [BatchStage; 2],
    /// By seat, as far as the last that has been taken.
    code: Vec<Code>,
    taken: Seats,
    /// The elements that are paused or disabled.
    frozen: Seats,
    /// The elements that the plans have as they are now.
    planned: Seats,
    ops: usize,
    /// The steps that the plans lack, and those that they have of elements which are gone.
    stale_ops: usize,
}

#[derive(Clone, Default)]
struct BatchStage {
    awake: Seats,
    /// The elements that have code for this stage, and are not frozen.
    able: Seats,
    plan: Plan,
}

#[derive(Clone, Default)]
pub(super) struct Batches {
    batches: Vec<Batch>,
    with_room: BTreeSet<usize>,
    /// The batches that have an element awake, for each stage.
    awake: [Worklist; 2],
    edited: Worklist,
    /// The steps of all elements.
    pub ops: usize,
}

impl Batches {
    /// The element stands still until it is told whether it is frozen.
    pub fn take_seat(&mut self, code: Code) -> Seat {
        let id = self.with_room.first().copied().unwrap_or_else(|| {
            self.with_room.insert(self.batches.len());
            self.batches.push(Batch::default());
            self.batches.len() - 1
        });
        let batch = &mut self.batches[id];
        let seat = batch.taken.first_absent().expect("the batch has room");
        self.ops += code.all().len();
        batch.ops += code.all().len();
        batch.stale_ops += code.planned_len();
        batch.taken.set(seat, true);
        put(&mut batch.code, seat as u32, code);
        if !batch.has_room() {
            self.with_room.remove(&id);
        }
        self.edited.add(id as u32);
        Seat((id * SEATS + seat) as u32)
    }

    pub fn leave_seat(&mut self, seat: Seat) -> Code {
        self.set_frozen(seat, true);
        let (id, seat) = seat.split();
        let batch = &mut self.batches[id];
        let code = std::mem::take(&mut batch.code[seat]);
        self.ops -= code.all().len();
        batch.ops -= code.all().len();
        if batch.planned.contains(seat) {
            batch.stale_ops += code.planned_len();
        } else {
            batch.stale_ops -= code.planned_len();
        }
        batch.taken.set(seat, false);
        batch.planned.set(seat, false);
        if batch.has_room() {
            self.with_room.insert(id);
        }
        self.edited.add(id as u32);
        code
    }

    pub fn code(&self, seat: Seat) -> &Code {
        let (id, seat) = seat.split();
        &self.batches[id].code[seat]
    }

    pub fn set_frozen(&mut self, place: Seat, is_frozen: bool) {
        let (id, seat) = place.split();
        let batch = &mut self.batches[id];
        batch.frozen.set(seat, is_frozen);
        for stage in STAGES {
            let is_able = !is_frozen && !batch.code[seat].of(stage).is_empty();
            batch.stages[stage as usize].able.set(seat, is_able);
        }
        self.wake(place);
    }

    pub fn is_frozen(&self, seat: Seat) -> bool {
        let (id, seat) = seat.split();
        (self.batches.get(id)).is_some_and(|batch| batch.frozen.contains(seat))
    }

    #[inline]
    pub fn wake(&mut self, seat: Seat) {
        let (id, seat) = seat.split();
        let Some(batch) = self.batches.get_mut(id) else {
            return;
        };
        for (stage, awake) in batch.stages.iter_mut().zip(&mut self.awake) {
            if stage.able.contains(seat) {
                stage.awake.insert_if(seat, true);
                awake.add(id as u32);
            }
        }
    }

    pub fn wake_all(&mut self) {
        for (id, batch) in (0..).zip(&mut self.batches) {
            for (stage, awake) in batch.stages.iter_mut().zip(&mut self.awake) {
                if !stage.able.is_empty() {
                    stage.awake = stage.able;
                    awake.add(id);
                }
            }
        }
    }

    /// Call it after a tick's edits.
    pub fn update_plans(&mut self, planner: &mut Planner) {
        while let Some(id) = self.edited.pop() {
            let batch = &mut self.batches[id as usize];
            if batch.stale_ops * STALE_SHARE > batch.ops {
                batch.plan(planner);
            }
        }
    }

    pub fn run(&mut self, stage: Stage, machine: &mut Machine) {
        self.awake[stage as usize].retain(|id| self.batches[id as usize].run(stage, machine));
    }

    /// Which elements are awake, for a checkpoint.
    pub fn awake(&self) -> Vec<[Seats; 2]> {
        let of_batch = |batch: &Batch| batch.stages.each_ref().map(|stage| stage.awake);
        self.batches.iter().map(of_batch).collect()
    }

    pub fn set_awake(&mut self, awake: &[[Seats; 2]]) {
        for ((id, batch), seats) in (0..).zip(&mut self.batches).zip(awake) {
            for ((stage, awake), seats) in batch.stages.iter_mut().zip(&mut self.awake).zip(seats) {
                stage.awake = *seats;
                awake.add(id);
            }
        }
    }
}

impl Batch {
    fn has_room(&self) -> bool {
        self.ops < FULL && self.taken.first_absent().is_some()
    }

    fn plan(&mut self, planner: &mut Planner) {
        for (seat, code) in self.code.iter().enumerate() {
            self.planned.set(seat, code.planned_len() > 0);
        }
        for stage in STAGES {
            let code = self
                .planned
                .iter()
                .map(|seat| (seat, self.code[seat].of(stage)));
            planner.plan(code, &mut self.stages[stage as usize].plan);
        }
        self.stale_ops = 0;
    }

    /// Returns whether any element stays awake.
    #[inline]
    fn run(&mut self, stage: Stage, machine: &mut Machine) -> bool {
        let BatchStage { awake, able, plan } = &mut self.stages[stage as usize];
        let mut due = std::mem::take(awake) & *able;
        let mut single_cost = 0;
        let is_plan_cheaper = (due & self.planned).iter().any(|seat| {
            single_cost += self.code[seat].of(stage).len() * SINGLE_COST;
            single_cost > plan.cost
        });
        if is_plan_cheaper {
            *awake = machine.run_plan(plan, *able & self.planned);
            due = due - self.planned;
        }
        for seat in due.iter() {
            awake.insert_if(seat, machine.run(self.code[seat].of(stage)));
        }
        !awake.is_empty()
    }
}
