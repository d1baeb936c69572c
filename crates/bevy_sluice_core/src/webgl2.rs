//! The one message about what WebGL2 cannot draw.

use bevy::prelude::*;

/// A plugin calls this when it leaves something undrawn because the device has no storage buffers.
pub fn warn_of_webgl2() {
    warn_once!(
        "on WebGL2, water is drawn as Classic, and rain and the stains of levels are not drawn. The simulation is the same. \
         To draw everything, turn on Bevy's `webgpu` feature"
    );
}
