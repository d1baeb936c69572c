use bevy::{
    ecs::schedule::{NodeId, ScheduleLabel, graph::Direction},
    prelude::*,
};
use bevy_rapier3d::prelude::PhysicsSet;
use bevy_sluice::prelude::*;

use crate::yard::calm_app;

/// The pairs of systems on the tick that share data and have no order, apart from those that are both Rapier's.
fn ambiguities(mut app: App) -> Vec<String> {
    app.world_mut()
        .schedule_scope(FixedUpdate.intern(), |world, schedule| {
            let logged =
                bevy_sluice::core::testing::warnings(|| _ = schedule.initialize(world).unwrap());
            assert_eq!(logged, [""; 0]);
            let graph = schedule.graph();
            let sets = [
                PhysicsSet::SyncBackend,
                PhysicsSet::StepSimulation,
                PhysicsSet::Writeback,
            ];
            let is_rapiers = |system| {
                sets.iter()
                    .any(|set| graph.systems_in_set(set.intern()).unwrap().contains(system))
            };
            // Systems have no names without Bevy's `debug` feature, so they go by the order that they were added in.
            let describe = |system| {
                let sets = graph
                    .hierarchy()
                    .graph()
                    .neighbors_directed(NodeId::System(system), Direction::Incoming);
                let named = sets
                    .map(|set| graph.get_node_name(&set))
                    .filter(|name| !name.contains("Type"));
                format!("{system:?} in {:?}", named.collect::<Vec<_>>())
            };
            let ours = graph
                .conflicting_systems()
                .iter()
                .filter(|(one, other, _)| !(is_rapiers(one) && is_rapiers(other)));
            ours.map(|&(one, other, _)| format!("{} and {}", describe(one), describe(other)))
                .collect()
        })
}

#[test]
fn no_two_systems_on_the_tick_share_data_without_an_order() {
    let found = ambiguities(calm_app());
    assert!(found.is_empty(), "{}", found.join("\n"));

    let mut careless = calm_app();
    careless.add_systems(FixedUpdate, |_: ResMut<WaterWind>| {});
    assert!(!ambiguities(careless).is_empty());
}
