//! Where the water's passes go among Bevy's.

use bevy::{
    core_pipeline::{
        core_3d::{main_opaque_pass_3d, main_transparent_pass_3d},
        schedule::{Core3d, Core3dSystems},
    },
    ecs::schedule::{InternedSystemSet, NodeId},
    prelude::*,
};

use super::passes::{AFTER_GLASS, WITH_DRY_LENS, WITH_WET_LENS, draw_water};

/// Seen from the air, water comes before the atmosphere, which then hazes it, and before glass. With a wet lens it
/// comes after, or the atmosphere would paint sky over the deep.
pub(super) fn add_passes(render_app: &mut SubApp) {
    let (mut dry, mut wet) = (
        draw_water::<WITH_DRY_LENS>.into_configs(),
        draw_water::<WITH_WET_LENS>.into_configs(),
    );
    for pass in render_app
        .get_schedule(Core3d)
        .map(passes_between)
        .unwrap_or_default()
    {
        (dry, wet) = (dry.before(pass), wet.after(pass));
    }
    render_app.add_systems(
        Core3d,
        (dry, wet)
            .chain()
            .after(main_opaque_pass_3d)
            .before(main_transparent_pass_3d)
            .in_set(Core3dSystems::MainPass),
    );
    render_app.add_systems(
        Core3d,
        draw_water::<AFTER_GLASS>
            .after(main_transparent_pass_3d)
            .in_set(Core3dSystems::MainPass),
    );
}

/// The passes between the opaque and the transparent one. The atmosphere's is private, so it can only be found this way.
fn passes_between(schedule: &Schedule) -> Vec<InternedSystemSet> {
    let graph = schedule.graph();
    let ends = [
        main_opaque_pass_3d.into_system_set().intern(),
        main_transparent_pass_3d.into_system_set().intern(),
    ];
    let [Some(opaque), Some(transparent)] =
        ends.map(|set| graph.system_sets.get_key(set).map(NodeId::Set))
    else {
        return Vec::new();
    };
    let order = graph.dependency().graph();
    (graph.systems.iter())
        .filter(|&(key, ..)| {
            order.contains_edge(opaque, NodeId::System(key))
                && order.contains_edge(NodeId::System(key), transparent)
        })
        .flat_map(|(_, system, _)| system.default_system_sets())
        .collect()
}
