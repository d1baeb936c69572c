//! What the program tells its page. `site/play.js` has the other side.

use bevy::prelude::*;
use sluice_examples::{Compiling, Failure, Loaded, Report};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    fn frame(stage: &str);
    fn fail(cause: &str);
    #[wasm_bindgen(js_name = wantsReport)]
    fn wants_report() -> bool;
    fn report(lines: &str);
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        Last,
        (
            tell_stage,
            (|world: &mut World| report(&Report::lines(world))).run_if(wants_report),
        ),
    );
}

fn tell_stage(
    (failure, compiling): (Res<Failure>, Res<Compiling>),
    loaded: Option<Res<Loaded>>,
    cameras: Query<&Camera>,
) {
    match failure.check() {
        Err(cause) => fail(&cause),
        _ if loaded.is_none() || !cameras.iter().any(|camera| camera.is_active) => frame("loading"),
        _ if compiling.get() => frame("compiling"),
        _ => frame("drawn"),
    }
}
