use bevy_sluice_water::WaterHour;

use super::*;

const NAME: &str = "sluice.ron";
const FILE: &str =
    "\u{FEFF}// Ours.\r\n(\r\n\twater: (\r\n\t\thour: 9.50, // Morning.\r\n\t),\r\n)";

fn hour(desk: &Desk) -> f32 {
    desk.app.world().resource::<WaterHour>().0
}

fn set_hour(desk: &mut Desk, to: &str) {
    desk.click_at(
        desk.near(desk.at("hour"), |text| text == hour(desk).to_string()),
        PointerButton::Primary,
    );
    desk.enter(to);
}

/// Writes the file as another program would, and waits until the game and the editor have seen it.
fn write(desk: &mut Desk, text: &str) {
    std::fs::write(desk.folder.path().join(NAME), text).unwrap();
    wait_until(&mut desk.app, |world| {
        world.resource::<WaterHour>().0 == 3.0
    });
    desk.wait(35);
}

#[test]
fn a_file_is_saved_as_it_was_but_for_the_number_that_was_changed() {
    let mut desk = Desk::new(&[(NAME, FILE)], &[]);
    assert_eq!(desk.save(NAME), FILE);
    set_hour(&mut desk, "18");
    assert!(hour(&desk) == 18.0 && desk.shows("sluice.ron *"));
    assert_eq!(desk.save(NAME), FILE.replace("9.50", "18"));
    assert_eq!(desk.folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn it_follows_the_disk_until_it_has_edits_and_then_asks() {
    let theirs = FILE.replace("9.50", "3");
    let mut desk = Desk::new(&[(NAME, FILE)], &[]);
    write(&mut desk, &theirs.replace("Ours", "Theirs"));
    set_hour(&mut desk, "18");
    assert!(desk.save(NAME).contains("Theirs") && desk.on_disk(NAME).contains("18"));

    for (answer, expected) in [("Overwrite it", 20.0), ("Load it", 3.0), ("Cancel", 20.0)] {
        let mut desk = Desk::new(&[(NAME, FILE)], &[]);
        set_hour(&mut desk, "20");
        write(&mut desk, &theirs);
        assert_eq!(hour(&desk), 20.0);
        assert!(desk.save(NAME) == theirs && desk.shows("changed on disk"));
        desk.click(answer);
        assert_eq!(
            (hour(&desk), desk.on_disk(NAME) == theirs),
            (expected, answer != "Overwrite it")
        );
        if answer == "Load it" {
            desk.click("Undo");
            assert_eq!(hour(&desk), 20.0);
        }
    }
}

#[test]
fn a_save_that_fails_says_why_and_keeps_the_edits() {
    let mut desk = Desk::new(&[(NAME, FILE)], &[]);
    set_hour(&mut desk, "18");
    std::fs::remove_dir_all(desk.folder.path()).unwrap();
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(desk.shows("Cannot save sluice.ron"));
    std::fs::create_dir(desk.folder.path()).unwrap();
    assert_eq!(desk.save(NAME), FILE.replace("9.50", "18"));
}

#[test]
fn a_broken_file_shows_its_error_until_it_is_put_right() {
    for (text, error) in [
        ("(water: (hour: 9", "never closed"),
        ("(water: (quality: Low))", "sluice.ron:1:19"),
    ] {
        let mut desk = Desk::new(&[(NAME, text)], &[]);
        assert!(desk.shows(error) && !desk.shows("beaufort"));
        write(&mut desk, "(water: (hour: 3))");
        assert!(!desk.shows(error) && desk.shows("beaufort"));
    }
}

#[test]
fn copy_gives_the_text_with_its_unsaved_edits() {
    let mut desk = Desk::new(&[(NAME, FILE)], &[]);
    set_hour(&mut desk, "18");
    desk.click_at(desk.at("Copy"), PointerButton::Primary);
    assert!(
        desk.copied.contains("hour: 18, // Morning."),
        "{}",
        desk.copied
    );
    assert_eq!(desk.on_disk(NAME), FILE);
}
