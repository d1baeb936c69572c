//! The same circuits as Lua, on LuaJIT.
//!
//! Lua is given every advantage that keeps the outputs equal. Each formula is written out as straight-line code,
//! with its constants and the indices of its sources in place. There is no Transport, since a formula reads the
//! last tick's outputs. Nothing checks for overflow or a divisor of 0, which these circuits never have. It
//! has no ECS to look for edits in, and sends a value by putting it in a table.

mod source;

use std::time::{Duration, Instant};

use mlua::{Function, Lua, Table};

use crate::{
    Runner,
    circuits::{CIRCUIT, Element},
};

/// The fastest way to write for each half of LuaJIT.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Booleans and branches, with the compiler off. With it on, each branch that flips starts another trace.
    Bytecode,
    /// Truth as 0 or 1 and no branch at all, so that each function compiles to one trace that it never leaves.
    Traces,
}

pub const STYLES: [Style; 2] = [Style::Bytecode, Style::Traces];

pub struct Script {
    /// The functions belong to it.
    _lua: Lua,
    driver: Table,
    tick: Function,
}

impl Script {
    pub fn new(design: &[Element], style: Style) -> Self {
        let lua = Lua::new();
        let driver = lua.load(include_str!("driver.lua"));
        let driver: Table = driver.call(style == Style::Traces).unwrap();
        let add: Function = driver.get("add").unwrap();
        for circuit in design.chunks(CIRCUIT) {
            let chunk = lua.load(source::of_circuit(circuit, style));
            add.call::<()>(chunk.eval::<Table>().unwrap()).unwrap();
        }
        lua.gc_collect().unwrap();
        Self {
            _lua: lua,
            tick: driver.get("tick").unwrap(),
            driver,
        }
    }

    fn list(&self, name: &str) -> Vec<f32> {
        let list: Vec<f32> = self.driver.get::<Function>(name).unwrap().call(()).unwrap();
        // Circuits have no −0.
        list.into_iter().map(|value| value + 0.0).collect()
    }
}

impl Runner for Script {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        self.tick.call::<()>(()).unwrap();
        started.elapsed()
    }

    fn outputs(&mut self) -> Vec<f32> {
        self.list("outputs")
    }

    fn sent(&mut self) -> Vec<f32> {
        self.list("sent")
    }
}
