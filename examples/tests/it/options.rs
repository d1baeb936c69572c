//! The options panel's dials, and the file that it writes.

use bevy::prelude::*;
use bevy_sluice::{core::testing::*, prelude::*};
use sluice_examples::{Dial, OptionsPanel};

#[test]
fn every_dial_changes_its_own_setting_and_comes_back_from_the_written_file() {
    let dials = Dial::all();
    let read =
        |app: &App| -> Vec<_> { dials.iter().map(|dial| (dial.read)(app.world())).collect() };
    let mut tuned = app(SluicePlugins::default());
    for (index, dial) in dials.iter().enumerate() {
        let before = read(&tuned);
        (dial.press)(tuned.world_mut(), 0.71);
        let after = read(&tuned);
        let changed = (0..dials.len()).filter(|&other| before[other] != after[other]);
        assert_eq!(changed.collect::<Vec<_>>(), [index], "{}", dial.name);
    }
    let count = |group| dials.iter().filter(|dial| dial.group == group).count();
    assert_eq!(
        ["lanes", "bridges", "wetmap"].map(count),
        [WaterLane::ALL.len(), Bridge::ALL.len(), 6]
    );

    let folder = tempfile::tempdir().unwrap();
    OptionsPanel::write(tuned.world(), &folder.path().join("mine.ron")).unwrap();
    let plugins = SluicePlugins::default().with_settings("mine.ron");
    let mut fresh = app_with_assets(folder.path(), plugins);
    wait_for_files(&mut fresh);
    assert_eq!(fresh.world().resource::<FileErrors>().0, []);
    assert_eq!(read(&fresh), read(&tuned));
}
