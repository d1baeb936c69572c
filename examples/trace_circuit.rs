//! Runs a circuit file through the real plugin, and prints every output on every tick as CSV.
//!
//! `cargo run --example trace_circuit -- assets/lamp.circuit.ron --ticks 10`

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use bevy::{
    asset::{AssetPath, UnapprovedPathMode},
    ecs::system::{RunSystemOnce, SystemState},
    log::{Level, LogPlugin},
    platform::collections::HashMap,
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_sluice::{
    core::file::Problem,
    prelude::*,
    wiring::{CircuitFile, WiringPlugin, graphviz},
};
use clap::Parser;

/// Prints the header `tick` and every `element.output`, then what Compute gave on each tick.
#[derive(Parser)]
struct Flags {
    /// A circuit file, anywhere on disk
    file: PathBuf,
    /// How many ticks to run, from tick 0
    #[arg(long, value_name = "N", default_value_t = 120)]
    ticks: u64,
    /// An interaction that this tick takes in. May be given many times
    #[arg(long, value_name = "ELEMENT@TICK", value_parser = parse_interaction)]
    interact: Vec<(String, u64)>,
    /// Print only the first row, and those in which a value has changed
    #[arg(long, conflicts_with = "graphviz")]
    changes: bool,
    /// Print only these columns, in this order: each an `element.output`, or an element for all of its own. May be given many times
    #[arg(long, value_name = "NAME,NAME", conflicts_with = "graphviz")]
    columns: Vec<String>,
    /// Print a Graphviz graph, with the values of the last tick, in place of the CSV
    #[arg(long)]
    graphviz: bool,
}

fn parse_interaction(text: &str) -> Result<(String, u64), &'static str> {
    let parsed = text
        .rsplit_once('@')
        .and_then(|(element, tick)| Some((element.to_owned(), tick.parse().ok()?)));
    parsed.ok_or("expected an element's name, an @ and a tick")
}

fn main() -> ExitCode {
    match trace(&Flags::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as `head` does.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {}", error.to_string().trim_start_matches("error: "));
            ExitCode::FAILURE
        }
    }
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn trace(flags: &Flags) -> Outcome<()> {
    let (mut app, root) = load(flags)?;
    let world = app.world_mut();
    let mut elements = HashMap::new();
    let mut columns = Vec::new();
    for (entity, name, wiring) in world.query::<(Entity, &Name, &Wiring)>().iter(world) {
        elements.insert(name.to_string(), entity);
        columns.extend(
            wiring
                .outputs
                .keys()
                .map(|output| (format!("{name}.{output}"), entity, output.clone())),
        );
    }
    columns.sort();
    let columns = chosen(columns, &flags.columns)?;
    if let Some((name, _)) = flags
        .interact
        .iter()
        .find(|(name, _)| !elements.contains_key(name))
    {
        return Err(format!(
            "--interact: {}",
            Problem::unknown("element", name, elements.keys().map(String::as_str))
        )
        .into());
    }

    let mut out: Box<dyn Write> = if flags.graphviz {
        Box::new(io::sink())
    } else {
        Box::new(io::BufWriter::new(io::stdout().lock()))
    };
    write!(out, "tick")?;
    columns
        .iter()
        .try_for_each(|(header, ..)| write!(out, ",{}", as_text(header)))?;
    writeln!(out)?;
    let mut signals = SystemState::<Signals>::new(world);
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let mut last = None;
    for tick in 0..flags.ticks {
        for (name, _) in flags.interact.iter().filter(|(_, due)| *due == tick) {
            app.world_mut().trigger(Interact::with(elements[name]));
        }
        app.update();
        let signals = signals.get(app.world())?;
        let row: Vec<_> = (columns.iter())
            .map(|(_, entity, output)| signals.output(*entity, output))
            .collect();
        if flags.changes && last.as_ref() == Some(&row) {
            continue;
        }
        write!(out, "{tick}")?;
        row.iter().try_for_each(|value| write!(out, ",{value}"))?;
        writeln!(out)?;
        last = Some(row);
    }
    if flags.graphviz {
        write!(io::stdout(), "{}", graphviz(app.world(), root))?;
    }
    Ok(out.flush()?)
}

/// A header, its element and its output.
type Column = (String, Entity, String);

fn chosen(all: Vec<Column>, lists: &[String]) -> Outcome<Vec<Column>> {
    if lists.is_empty() {
        return Ok(all);
    }
    let named = |name: &str| -> Vec<Column> {
        let is_named =
            |(header, _, output): &&Column| header == name || *header == format!("{name}.{output}");
        all.iter().filter(is_named).cloned().collect()
    };
    let mut columns = Vec::new();
    for list in lists {
        // A name may have a comma of its own.
        let names = if named(list).is_empty() {
            list.split(',').map(str::trim).collect()
        } else {
            vec![list.as_str()]
        };
        for name in names {
            let found = named(name);
            if found.is_empty() {
                let headers = all.iter().map(|(header, ..)| header.as_str());
                return Err(
                    format!("--columns: {}", Problem::unknown("column", name, headers)).into(),
                );
            }
            columns.extend(found);
        }
    }
    Ok(columns)
}

fn load(flags: &Flags) -> Outcome<(App, Entity)> {
    let path = AssetPath::from_path_buf(std::path::absolute(&flags.file)?);
    let assets = AssetPlugin {
        unapproved_path_mode: UnapprovedPathMode::Allow,
        watch_for_changes_override: Some(false),
        ..default()
    };
    // The asset server and the binding would log a bad file's error a second time.
    let log = LogPlugin {
        level: Level::WARN,
        filter: "bevy_asset=off,bevy_sluice_wiring::file::bind=off".to_owned(),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, log, WiringPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(0))
        // There is no level here, so every element gets a light for `SetLight` to find.
        .add_observer(|added: On<Add, Wiring>, mut commands: Commands| {
            _ = commands.entity(added.entity).insert(PointLight::default())
        });
    app.finish();
    app.cleanup();
    let file: Handle<CircuitFile> = app.world().resource::<AssetServer>().load(path);
    let root = app.world_mut().spawn(CircuitSource(file.clone())).id();
    loop {
        app.update();
        if let Some(error) = app
            .world_mut()
            .resource_mut::<Messages<FileError>>()
            .drain()
            .next()
        {
            return Err(error.into());
        }
        let has_loaded = app
            .world()
            .resource::<Assets<CircuitFile>>()
            .contains(&file);
        if has_loaded && matches!(app.world_mut().run_system_once(sluice_ready), Ok(true)) {
            return Ok((app, root));
        }
        std::thread::yield_now();
    }
}

/// A CSV cell that a spreadsheet reads as text, and never as a formula.
///
/// One that splits at semicolons or tabs ignores these quotes, so whatever follows such a mark may start a cell too.
fn as_text(name: &str) -> String {
    let mut text = String::new();
    for (index, piece) in name.split_inclusive([';', '\t', '\n', '\r']).enumerate() {
        let start = piece.trim_start_matches(|mark: char| mark.is_whitespace() || mark == '"');
        if start.starts_with(['=', '+', '-', '@'])
            || (index == 0 && piece.starts_with(['\t', '\r']))
        {
            text.push('\'');
        }
        text += piece;
    }
    if text.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
